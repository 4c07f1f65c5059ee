#include "analyzer/model/relations/story.h"

static const char *const tone_names[] = {[TONE_PLAIN] = "info", [TONE_WARNING] = "warning", [TONE_ERROR] = "error"};

#define ROW event_row
const relation event_relation = {
    "events",
    "Something that happened, as `timeline` tells it before folding",
    sizeof(ROW),
    (const column[]){
        NUMBER_COLUMN("time", when),
        NUMBER_COLUMN("end_time", until),
        TEXT_COLUMN("component", component),
        TEXT_COLUMN("kind", kind),
        TEXT_COLUMN("text", text),
        ENUM_COLUMN("level", tone, tone_names),
        NUMBER_COLUMN("count", count),
        NUMBER_COLUMN("job_id", job_id),
        LOCATION_COLUMNS(at),
        {0},
    },
};
#undef ROW

const relation *const story_relations[] = {&event_relation, NULL};

const char *event_tone_name(event_tone tone)
{
    return tone_names[tone];
}

void story_add(case_model *c, event_row event, const char *format, ...)
{
    buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    event.text = case_excerpt(c, buf_slice(&text));
    event.count = MAX_OF(event.count, 1U);
    *event_add(c) = event;
    buf_free(&text);
}

static int compare_times(const void *a, const void *b)
{
    const event_row *left = *(const event_row *const *)a;
    const event_row *right = *(const event_row *const *)b;
    if (left->when != right->when)
        return COMPARE((uint64_t)left->when - 1, (uint64_t)right->when - 1);
    return COMPARE(left, right);
}

/*
 * The line that `event` repeats: the last of its lane, if no other lane has said much since.
 * Warnings and errors fold only when they say the same, since each may name another job.
 */
static event_row *line_repeated_by(const story *told, const event_row *event)
{
    enum { LINES_LOOKED_BACK = 4 };
    for (size_t back = 1; back <= MIN_OF(told->count, (size_t)LINES_LOOKED_BACK); back++) {
        event_row *line = &told->items[told->count - back];
        if (!text_equal(line->component, event->component))
            continue;
        bool is_alike = text_equal(line->kind, event->kind) && line->tone == event->tone;
        return is_alike && (event->tone == TONE_PLAIN || text_equal(line->text, event->text)) ? line : NULL;
    }
    return NULL;
}

story story_in_order(const case_model *c)
{
    VEC(const event_row *) sorted = {0};
    FOR_EACH(event, event_rows(c))
        *vec_push(&sorted) = event;
    vec_sort(&sorted, compare_times);

    story told = {0};
    FOR_EACH(next, sorted) {
        const event_row *event = *next;
        event_row *line = line_repeated_by(&told, event);
        if (line) {
            line->count += event->count;
            line->folded++;
            line->until = MAX_OF(line->until, MAX_OF(event->when, event->until));
        } else {
            *vec_push(&told) = *event;
        }
    }
    vec_free(&sorted);
    return told;
}

/* The timeline: a lane for each component, and under it the story line by line. */
#include "analyzer/report/html/sections.h"
#include "analyzer/report/markup.h"
#include "analyzer/report/wording.h"

enum { MOST_LINES = 1000 };

/* A quiet stretch is drawn no longer than this, or one old event would squeeze the incident into a dot. */
#define LONGEST_DRAWN_GAP (30 * MICROS_PER_SECOND)

typedef struct {
    moment when;
    int64_t position;
} axis_point;

typedef VEC(axis_point) time_axis;

/* Of a long story, the warnings and errors stay, and then the latest of the rest. */
static size_t shorten(story *told)
{
    size_t notable = 0;
    FOR_EACH(event, *told)
        notable += event->tone != TONE_PLAIN;
    size_t plain_kept = MOST_LINES - MIN_OF(notable, (size_t)MOST_LINES);
    size_t plain_left = told->count - notable;

    size_t kept = 0;
    FOR_EACH(event, *told)
        if ((event->tone != TONE_PLAIN || plain_left-- <= plain_kept) && kept < MOST_LINES)
            told->items[kept++] = *event;
    size_t dropped = told->count - kept;
    told->count = kept;
    return dropped;
}

static int compare_points(const void *a, const void *b)
{
    return COMPARE(((const axis_point *)a)->when, ((const axis_point *)b)->when);
}

static time_axis make_axis(const story *told)
{
    time_axis axis = {0};
    FOR_EACH(event, *told)
        if (event->when) {
            vec_push(&axis)->when = event->when;
            vec_push(&axis)->when = MAX_OF(event->when, event->until);
        }
    vec_sort(&axis, compare_points);
    for (size_t i = 1; i < axis.count; i++) {
        const axis_point *before = &axis.items[i - 1];
        axis.items[i].position = before->position + MIN_OF(axis.items[i].when - before->when, LONGEST_DRAWN_GAP);
    }
    return axis;
}

static double percent_at(const time_axis *axis, moment when)
{
    const axis_point *point = bsearch(&(axis_point){when}, axis->items, axis->count, sizeof *point, compare_points);
    int64_t length = axis->items[axis->count - 1].position;
    return length ? 100.0 * (double)point->position / (double)length : 50;
}

static void put_lane(FILE *file, const story *told, const time_axis *axis, const char *component, buf *scratch)
{
    markup(file, "<div class=\"lane\"><b>%s</b><div>\n", component);
    FOR_EACH(event, *told) {
        if (!event->when || !text_equal(event->component, component))
            continue;
        double start = percent_at(axis, event->when);
        double length = percent_at(axis, MAX_OF(event->when, event->until)) - start;
        markup(file, "<a class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\" href=\"#event-%zu\" title=\"%s\"></a>\n",
               event_tone_name(event->tone), start, length, (size_t)(event - told->items), event_line(scratch, event));
    }
    fputs("</div></div>\n", file);
}

static void put_lanes(FILE *file, const story *told, buf *scratch)
{
    time_axis axis = make_axis(told);
    if (axis.count == 0)
        return;

    VEC(const char *) drawn = {0};
    fputs("<figure>\n", file);
    FOR_EACH(event, *told) {
        bool is_drawn = !event->when;
        FOR_EACH(component, drawn)
            is_drawn = is_drawn || text_equal(*component, event->component);
        if (!is_drawn) {
            *vec_push(&drawn) = event->component;
            put_lane(file, told, &axis, event->component, scratch);
        }
    }
    axis_point first = axis.items[0];
    axis_point last = axis.items[axis.count - 1];
    markup(file, "<figcaption class=\"axis\"><span>%s</span><span>%s%s</span><span>%s</span></figcaption>\n</figure>\n",
           moment_text(first.when).text, human_duration(last.when - first.when).text,
           last.position < last.when - first.when ? "; quiet stretches are shortened" : "",
           moment_text(last.when).text);
    vec_free(&drawn);
    vec_free(&axis);
}

void html_timeline(const case_model *c, FILE *file)
{
    story told = story_in_order(c);
    if (told.count == 0)
        return;
    size_t dropped = shorten(&told);
    buf scratch = {0};
    fputs("<h2>Timeline</h2>\n", file);
    put_lanes(file, &told, &scratch);

    fputs("<table class=\"story\">\n", file);
    FOR_EACH(event, told) {
        markup(file, "<tr id=\"event-%zu\" class=\"%s\"><td class=\"short\">%s</td><th>%s</th><td>%s ",
               (size_t)(event - told.items), event_tone_name(event->tone),
               event->when ? moment_iso(event->when).text : "", event->component, event_line(&scratch, event));
        markup(file, "<cite>%s</cite></td></tr>\n", place_text(&scratch, c, event->at));
    }
    fputs("</table>\n", file);
    if (dropped)
        markup(file, "<p>%s left out here; <code>brlint timeline</code> prints all.</p>\n",
               human_count(dropped, "more line").text);
    buf_free(&scratch);
    vec_free(&told);
}

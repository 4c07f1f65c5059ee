/* The ordered story, as text and JSON. */
#include "analyzer/model/relations/story.h"
#include "analyzer/report/report.h"
#include "analyzer/report/wording.h"

enum { LANE_COLUMN = 16, TEXT_COLUMN_START = 25 };

static void put_event(page *p, const event_row *event, buf *scratch)
{
    static const text_style styles[] = {
        [TONE_PLAIN] = STYLE_PLAIN, [TONE_WARNING] = STYLE_WARNING, [TONE_ERROR] = STYLE_ERROR};
    civil_time t = moment_to_civil(event->when);
    if (event->when)
        page_put(p, STYLE_DIM, "  %02d:%02d:%02d.%03d", t.hour, t.minute, t.second, t.microsecond / 1000);
    page_pad_to(p, LANE_COLUMN);
    page_put(p, STYLE_PLAIN, "%s ", event->component);
    page_wrap(p, TEXT_COLUMN_START, styles[event->tone], "%s%s%s",
              event->tone == TONE_PLAIN ? "" : event_tone_name(event->tone), event->tone == TONE_PLAIN ? "" : ": ",
              event_line(scratch, event));
}

void timeline_text(const case_model *c, page *p)
{
    story told = story_in_order(c);
    buf scratch = {0};
    short_text shown_day = {0};
    FOR_EACH(event, told) {
        short_text day = event->when ? moment_text(event->when) : (short_text){"No time"};
        day.text[strlen("YYYY-MM-DD")] = '\0';
        if (!text_equal(day.text, shown_day.text))
            page_line(p, 0, STYLE_BOLD, "%s%s", day.text, event->when ? " (UTC)" : " known");
        shown_day = day;
        put_event(p, event, &scratch);
    }
    if (told.count == 0)
        page_line(p, 0, STYLE_PLAIN,
                  "Nothing to tell: the inputs hold no log or DDL history with events that brlint knows.");
    FOR_EACH(problem, input_problem_rows(c))
        page_wrap(p, 0, STYLE_WARNING, "Incomplete: %s: %s", place_text(&scratch, c, problem->at), problem->cause);
    buf_free(&scratch);
    vec_free(&told);
}

static void put_moment(json_writer *w, const char *key, moment when)
{
    json_put_text(w, key, when ? moment_iso(when).text : NULL);
}

void timeline_json(const case_model *c, FILE *file)
{
    json_writer w = {.file = file};
    json_begin_object(&w, NULL);
    json_put_int(&w, "report_version", REPORT_VERSION);
    json_put_inputs(&w, c);

    story told = story_in_order(c);
    json_begin_array(&w, "events");
    FOR_EACH(event, told) {
        json_begin_object(&w, NULL);
        json_on_one_line(&w);
        put_moment(&w, "time", event->when);
        put_moment(&w, "end_time", event->until);
        json_put_text(&w, "component", event->component);
        json_put_text(&w, "kind", event->kind);
        json_put_text(&w, "level", event_tone_name(event->tone));
        json_put_text(&w, "text", event->text);
        json_put_int(&w, "count", event->count);
        json_put_known_int(&w, "job", event->job_id);
        json_put_location(&w, c, event->at);
        json_end_object(&w);
    }
    json_end_array(&w);
    json_put_bool(&w, "incomplete", input_problem_rows(c).count > 0);
    json_end_object(&w);
    json_writer_close(&w);
    vec_free(&told);
}

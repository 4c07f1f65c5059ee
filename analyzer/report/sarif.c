/* SARIF 2.1.0, for code-scanning views. */
#include "analyzer/report/report.h"
#include "analyzer/report/rule_pages.h"
#include "analyzer/report/wording.h"

/* A message's braces are placeholders and its brackets links, unless they are escaped. */
static void put_message(json_writer *w, const char *key, const char *text)
{
    buf escaped = {0};
    for (const char *c = text; *c; c++) {
        if (*c == '[' || *c == ']')
            buf_put_byte(&escaped, '\\');
        else if (*c == '{' || *c == '}')
            buf_put_byte(&escaped, *c);
        buf_put_byte(&escaped, *c);
    }
    json_begin_object(w, key);
    json_on_one_line(w);
    json_put_slice(w, "text", buf_slice(&escaped));
    json_end_object(w);
    buf_free(&escaped);
}

static void put_tool(json_writer *w, const result *r, buf *scratch)
{
    json_begin_object(w, "tool");
    json_begin_object(w, "driver");
    json_put_text(w, "name", "brlint");
    json_put_text(w, "version", BRLINT_VERSION);
    json_begin_array(w, "rules");
    FOR_EACH(checked, r->checks) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "id", checked->rule->id);
        put_message(w, "shortDescription", rule_summary(scratch, checked->rule->id));
        json_end_object(w);
    }
    json_end_array(w);
    json_end_object(w);
    json_end_object(w);
}

static void put_notification(json_writer *w, const char *level, const char *text)
{
    json_begin_object(w, NULL);
    json_on_one_line(w);
    json_put_text(w, "level", level);
    put_message(w, "message", text);
    json_end_object(w);
}

static void put_invocation(json_writer *w, const result *r, buf *scratch)
{
    json_begin_array(w, "invocations");
    json_begin_object(w, NULL);
    json_put_bool(w, "executionSuccessful", r->verdict != VERDICT_INCONCLUSIVE);
    json_put_int(w, "exitCode", r->verdict);
    json_begin_array(w, "toolExecutionNotifications");
    FOR_EACH(sentence, r->unmet_requirements)
        put_notification(w, "error", *sentence);
    FOR_EACH(checked, r->checks)
        if (rules_skipped_with(scratch, r, checked, SIZE_MAX)) {
            buf_printf(scratch, ": skipped, %s", checked->reason);
            put_notification(w, "note", buf_text(scratch));
        }
    json_end_array(w);
    json_end_object(w);
    json_end_array(w);
}

static void put_location(json_writer *w, const case_model *c, location at, const char *text, buf *uri)
{
    uri->len = 0;
    for (const char *p = input_at(c, at.input)->path; *p; p++) {
        if (ascii_is_letter(*p) || ascii_is_digit(*p) || strchr("/-._~", *p))
            buf_put_byte(uri, *p);
        else
            buf_printf(uri, "%%%02X", (uint8_t)*p);
    }
    json_begin_object(w, NULL);
    json_on_one_line(w);
    json_begin_object(w, "physicalLocation");
    json_begin_object(w, "artifactLocation");
    json_put_slice(w, "uri", buf_slice(uri));
    json_end_object(w);
    json_begin_object(w, "region");
    json_put_int(w, "startLine", MAX_OF(at.line, 1U));
    json_end_object(w);
    json_end_object(w);
    if (text)
        put_message(w, "message", text);
    json_end_object(w);
}

/* Viewers drop a result that has no location, so one without evidence points at the first input. */
static void put_locations(json_writer *w, const case_model *c, const finding *f, buf *scratch)
{
    const evidence *first = NULL;
    json_begin_array(w, "relatedLocations");
    FOR_EACH(item, f->evidence) {
        if (item->at.input != NO_ROW && first)
            put_location(w, c, item->at, item->text, scratch);
        else if (item->at.input != NO_ROW)
            first = item;
    }
    json_end_array(w);

    json_begin_array(w, "locations");
    if (first || input_rows(c).count)
        put_location(w, c, first ? first->at : (location){0, 0}, first ? first->text : NULL, scratch);
    json_end_array(w);
}

static void put_result(json_writer *w, const case_model *c, const finding *f, buf *scratch)
{
    json_begin_object(w, NULL);
    json_put_text(w, "ruleId", f->rule);
    json_put_text(w, "level", severity_name(f->severity));
    scratch->len = 0;
    buf_printf(scratch, "%s%s", f->message, f->remedy.count ? "\n" : "");
    finding_put_remedy(f, scratch);
    put_message(w, "message", buf_text(scratch));
    put_locations(w, c, f, scratch);
    if (f->waiver == WAIVER_BASELINE)
        json_put_text(w, "baselineState", "unchanged");
    if (f->waiver != WAIVER_NONE)
        json_put_raw(w, "suppressions", SLICE("[{\"kind\": \"external\"}]"));

    json_begin_object(w, "properties");
    json_put_text(w, "certainty", certainty_name(f->certainty));
    json_put_finding_subjects(w, f);
    json_end_object(w);
    json_end_object(w);
}

void report_sarif(const result *r, FILE *file)
{
    json_writer w = {.file = file};
    buf scratch = {0};
    json_begin_object(&w, NULL);
    json_put_text(&w, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_put_text(&w, "version", "2.1.0");
    json_begin_array(&w, "runs");
    json_begin_object(&w, NULL);
    put_tool(&w, r, &scratch);
    put_invocation(&w, r, &scratch);
    json_begin_array(&w, "results");
    FOR_EACH(f, r->findings)
        put_result(&w, r->c, *f, &scratch);
    json_end_array(&w);
    json_end_object(&w);
    json_end_array(&w);
    json_end_object(&w);
    json_writer_close(&w);
    buf_free(&scratch);
}

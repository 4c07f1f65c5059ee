/* The JSON report. docs/report.schema.json describes it; keys are only ever added. */
#include "analyzer/report/report.h"

void json_put_inputs(json_writer *w, const case_model *c)
{
    json_begin_array(w, "inputs");
    FOR_EACH(input, input_rows(c)) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "path", input->path);
        json_put_text(w, "kind", input->kind);
        if (input->is_downstream)
            json_put_bool(w, "downstream", true);
        json_end_object(w);
    }
    json_end_array(w);

    uint64_t passed_over = 0;
    FOR_EACH(folder, passed_over_rows(c))
        passed_over += folder->count;
    json_put_int(w, "files_passed_over", (int64_t)passed_over);
}

static void put_assumptions(json_writer *w, const result *r)
{
    json_begin_array(w, "assumptions");
    FOR_EACH(assumed, r->assumptions) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "name", assumed->name);
        if (assumed->is_number && assumed->value)
            json_put_raw(w, "value", slice_of(assumed->value));
        else
            json_put_text(w, "value", assumed->value);
        json_put_text(w, "source", assumed->source);
        json_end_object(w);
    }
    json_end_array(w);
}

void json_put_finding_subjects(json_writer *w, const finding *f)
{
    json_begin_array(w, "tables");
    FOR_EACH(table, f->tables) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "db", table->db);
        json_put_text(w, "name", table->name);
        json_put_known_int(w, "id", table->id);
        json_end_object(w);
    }
    json_end_array(w);

    json_begin_array(w, "jobs");
    json_on_one_line(w);
    FOR_EACH(job, f->jobs)
        json_put_int(w, NULL, *job);
    json_end_array(w);
}

void json_put_location(json_writer *w, const case_model *c, location at)
{
    json_put_text(w, "path", at.input == NO_ROW ? NULL : input_at(c, at.input)->path);
    json_put_known_int(w, "line", at.line);
}

static void put_data_items(json_writer *w, const data_list *data)
{
    FOR_EACH(item, *data)
        json_put_raw(w, item->key, item->value.text.len ? buf_slice(&item->value.text) : SLICE("null"));
}

void json_put_finding_data(json_writer *w, const char *key, const finding *f)
{
    json_begin_object(w, key);
    put_data_items(w, &f->data);
    json_end_object(w);
}

static void put_finding(json_writer *w, const case_model *c, const finding *f)
{
    json_begin_object(w, NULL);
    json_put_text(w, "rule", f->rule);
    json_put_text(w, "severity", severity_name(f->severity));
    json_put_text(w, "certainty", certainty_name(f->certainty));
    json_put_text(w, "message", f->message);

    buf remedy = {0};
    finding_put_remedy(f, &remedy);
    json_put_text(w, "remedy", remedy.len ? buf_text(&remedy) : NULL);
    buf_free(&remedy);

    json_put_finding_subjects(w, f);
    json_begin_array(w, "evidence");
    FOR_EACH(item, f->evidence) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_location(w, c, item->at);
        json_put_text(w, "text", item->text);
        json_end_object(w);
    }
    json_end_array(w);
    json_put_finding_data(w, "data", f);
    if (f->waiver != WAIVER_NONE)
        json_put_text(w, "waived_by", waiver_name(f->waiver));
    json_end_object(w);
}

static void put_checks(json_writer *w, const result *r)
{
    json_begin_array(w, "checks");
    FOR_EACH(checked, r->checks) {
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "rule", checked->rule->id);
        json_put_text(w, "group", checked->rule->group);
        json_put_text(w, "status", check_status_name(checked));
        json_put_text(w, "reason", checked->reason);
        json_end_object(w);
    }
    json_end_array(w);
}

static void put_sentences(json_writer *w, const char *key, const sentence_list *sentences)
{
    json_begin_array(w, key);
    FOR_EACH(sentence, *sentences)
        json_put_text(w, NULL, *sentence);
    json_end_array(w);
}

void report_json(const result *r, FILE *file)
{
    json_writer w = {.file = file};
    json_begin_object(&w, NULL);
    json_put_int(&w, "report_version", REPORT_VERSION);
    json_put_text(&w, "verdict", verdict_name(r->verdict));
    put_data_items(&w, &r->data);
    json_put_inputs(&w, r->c);
    put_assumptions(&w, r);
    json_begin_array(&w, "findings");
    FOR_EACH(f, r->findings)
        put_finding(&w, r->c, *f);
    json_end_array(&w);
    put_checks(&w, r);
    put_sentences(&w, "remarks", &r->remarks);
    put_sentences(&w, "unmet_requirements", &r->unmet_requirements);
    json_end_object(&w);
    json_writer_close(&w);
}

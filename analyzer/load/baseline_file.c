#include "analyzer/load/baseline_file.h"

#include "formats/text/json_tree.h"
#include "formats/text/named_text.h"

enum { LARGEST_BASELINE = 1 << 30, NEWEST_REPORT_VERSION = 1 };

static void add_finding(baseline *known, const json_value *item)
{
    finding f = {.rule = json_member_text(item, "rule"), .severity = SEV_ERROR};
    for (severity level = SEV_NOTE; level < SEV_ERROR; level++)
        if (text_equal(json_member_text(item, "severity"), severity_name(level)))
            f.severity = level;

    JSON_EACH(table, json_member(item, "tables")) {
        int64_t id = 0;
        json_member_i64(table, "id", &id);
        finding_table(&f, json_member_text(table, "db"), json_member_text(table, "name"), id);
    }
    JSON_EACH(job, json_member(item, "jobs")) {
        int64_t id = 0;
        if (slice_to_i64(slice_of(job->text), &id))
            finding_job(&f, id);
    }
    if (f.rule)
        baseline_add(known, &f);
    finding_free(&f);
}

static status read_report(slice text, baseline *known, error *err)
{
    json_reader r = json_open(text);
    arena memory = {0};
    int64_t version = 0;
    bool has_findings = false;
    slice key;
    for (bool more = json_enter_object(&r); more && json_next_key(&r, &key);) {
        if (slice_is(key, "report_version")) {
            version = json_read_i64(&r);
        } else if (slice_is(key, "findings")) {
            for (has_findings = json_enter_array(&r); has_findings && json_next_item(&r); arena_reset(&memory))
                add_finding(known, json_read_tree(&r, &memory));
        } else {
            json_skip(&r);
        }
    }
    arena_free(&memory);

    status st = json_finish(&r, err);
    if (st != ST_OK || !has_findings || version < 1)
        return error_set(err, ST_USAGE, "not a report of brlint check --format json%s%s", st == ST_OK ? "" : ": ",
                         r.problem ? r.problem : "");
    return version > NEWEST_REPORT_VERSION ? error_set(err, ST_USAGE, "written by a newer brlint") : ST_OK;
}

status baseline_load(const char *path, baseline *known, error *err)
{
    buf text = {0};
    status st = named_text_read(path, LARGEST_BASELINE, &text, err);
    if (st == ST_OK && (st = read_report(buf_slice(&text), known, err)) != ST_OK)
        error_wrap(err, st, "%s", path);
    buf_free(&text);
    return st == ST_OK ? ST_OK : error_wrap(err, st, "--baseline");
}

#include "analyzer/rules/logs/run_summary.h"

#include "analyzer/model/relations/claims.h"

static const char *summary_text(const case_model *c, const restore_run *run, const char *key)
{
    return run->summary ? log_record_text(c, run->summary, key) : NULL;
}

static void put_count(json_writer *w, const char *key, const char *digits)
{
    int64_t number;
    if (slice_to_i64(slice_of(digits), &number))
        json_put_int(w, key, number);
    else
        json_put_null(w, key);
}

static void put_time(json_writer *w, const char *key, moment when)
{
    json_put_text(w, key, when ? moment_iso(when).text : NULL);
}

static void put_options(const case_model *c, const restore_run *run, json_writer *w)
{
    json_begin_object(w, "options");
    log_field_list fields = run->arguments ? log_record_fields(c, run->arguments) : (log_field_list){0};
    FOR_EACH(field, fields) {
        slice flag = slice_of(field->key);
        slice rules = slice_of(field->value);
        if (!slice_take(&flag, "flag.") || run_flag(c, run, flag.ptr) != field->value)
            continue;
        if (!slice_is(flag, "filter")) {
            json_put_text(w, flag.ptr, field->value);
            continue;
        }
        json_begin_array(w, flag.ptr);
        for (slice rule_text; slice_split(&rules, CLAIM_LIST_SEPARATOR, &rule_text);)
            json_put_slice(w, NULL, rule_text);
        json_end_array(w);
    }
    json_end_object(w);
}

static void put_run(const case_model *c, const restore_run *run, json_writer *w)
{
    const log_record_row *metadata = run_last_record(run, "br.metadata");
    json_begin_object(w, NULL);
    json_put_text(w, "outcome", run_ending_name(run->ending));
    json_put_text(w, "br", run->release);
    json_put_text(w, "subcommand", run->subcommand);
    json_put_text(w, "task", summary_text(c, run, "task"));
    put_time(w, "started", run->started);
    put_time(w, "last_seen", run->last_seen);
    put_options(c, run, w);
    put_count(w, "databases", metadata ? log_record_text(c, metadata, "databases") : NULL);
    json_put_known_int(w, "tables_created", (int64_t)run->tables_created);
    put_count(w, "files", summary_text(c, run, "files"));
    put_count(w, "kvs", summary_text(c, run, "kvs"));
    put_count(w, "size", summary_text(c, run, "size"));
    json_put_text(w, "result", summary_text(c, run, "result"));
    json_put_text(w, "backup_ts", summary_text(c, run, "backup-ts"));
    json_put_text(w, "restore_ts", summary_text(c, run, "restore-ts"));
    json_end_object(w);
}

void run_summary_report(const case_model *c, const restore_log *log, result *out)
{
    size_t endings[RUN_FAILED + 1] = {0};
    json_writer *list = NULL;
    const restore_run *last = NULL;
    FOR_EACH(run, log->runs) {
        if (!run->is_restore)
            continue;
        if (!list) {
            list = result_data(out, "restores");
            json_begin_array(list, NULL);
        }
        put_run(c, run, list);
        endings[run->ending]++;
        last = run;
    }
    if (!last) {
        if (log->runs.count)
            result_remark(out, "BR's log is of a task that is no restore, so nothing in it was checked.");
        return;
    }
    json_end_array(list);

    size_t count = endings[RUN_UNFINISHED] + endings[RUN_SUCCEEDED] + endings[RUN_FAILED];
    const char *result_text = summary_text(c, last, "result");
    if (count > 1)
        result_remark(out, "The logs show %zu restores: %zu reported success, %zu failed and %zu did not finish.",
                      count, endings[RUN_SUCCEEDED], endings[RUN_FAILED], endings[RUN_UNFINISHED]);
    else if (last->ending == RUN_SUCCEEDED)
        result_remark(out, "BR reported success%s%s%s%s.", last->last_seen ? " at " : "",
                      last->last_seen ? moment_text(last->last_seen).text : "", result_text ? ": " : "",
                      result_text ? result_text : "");
}

#include "analyzer/model/restore_log.h"

#include "formats/base/memory.h"

static void free_log(void *value)
{
    restore_log *log = value;
    FOR_EACH(run, log->runs)
        vec_free(&run->records);
    vec_free(&log->runs);
    vec_free(&log->jobs);
    vec_free(&log->tidb_records);
    vec_free(&log->splits);
    vec_free(&log->unexplained_splits);
    vec_free(&log->tree);
    vec_free(&log->tree_tables);
    free(log);
}

static const attachment_kind log_kind = {free_log};

const restore_log *restore_log_of(const case_model *c)
{
    static const restore_log empty;
    const restore_log *log = case_attached(c, &log_kind);
    return log ? log : &empty;
}

restore_log *restore_log_edit(case_model *c)
{
    if (!case_attached(c, &log_kind))
        case_attach(c, &log_kind, NEW(restore_log));
    return case_attached(c, &log_kind);
}

const char *run_ending_name(run_ending ending)
{
    static const char *const names[] = {
        [RUN_UNFINISHED] = "unfinished", [RUN_SUCCEEDED] = "succeeded", [RUN_FAILED] = "failed"};
    return names[ending];
}

const char *run_flag(const case_model *c, const restore_run *run, const char *flag)
{
    if (!run->arguments)
        return NULL;
    FOR_EACH(field, log_record_fields(c, run->arguments)) {
        slice key = slice_of(field->key);
        if (slice_take(&key, "flag.") && slice_is(key, flag))
            return field->value;
    }
    return NULL;
}

const log_record_row *run_last_record(const restore_run *run, const char *kind)
{
    for (size_t i = run->records.count; i-- > 0;)
        if (log_record_is(run->records.items[i], kind))
            return run->records.items[i];
    return NULL;
}

static bool is_same_table(const table_ref *held, const table_ref *wanted)
{
    if (held->id && wanted->id)
        return held->id == wanted->id;
    return held->name && wanted->name && slice_is_nocase(slice_of(held->name), wanted->name) &&
           (!held->db || !wanted->db || slice_is_nocase(slice_of(held->db), wanted->db));
}

const logged_job *job_that_held(const case_model *c, table_ref table)
{
    const logged_job *found = NULL;
    FOR_EACH(job, restore_log_of(c)->jobs)
        for (uint32_t i = 0; job->outcome == LOGGED_TOO_LARGE && i < job->held_count; i++)
            if (is_same_table(&job->held[i], &table))
                found = job;
    return found;
}

/* The log phase writes tables straight into TiKV's meta keys, and passes over the history entries that made them. */
#include "analyzer/model/backup_selection.h"
#include "analyzer/model/drainer.h"
#include "analyzer/rules/pitr/pitr.h"
#include "formats/backup/table_filter.h"

#define RULE "pitr-loses-history"

/* A table or database that has come into being since the start of the restore. */
typedef struct {
    const log_job_row *created, *named; /* the second is its latest rename, if any */
    bool is_dropped;
} newcomer;

typedef struct {
    VEC(newcomer) all;
    id_map by_id;       /* tables and databases draw their ids from one counter */
    id_map dropped_old; /* what the snapshot brought, with a job, and the log dropped */
} newcomers;

static int compare_jobs(const void *a, const void *b)
{
    const log_job_row *x = *(const log_job_row *const *)a;
    const log_job_row *y = *(const log_job_row *const *)b;
    return x->commit_ts != y->commit_ts ? COMPARE(x->commit_ts, y->commit_ts) : COMPARE(x, y);
}

static newcomer *find(const newcomers *n, int64_t id)
{
    uint32_t row = id_map_get(&n->by_id, id);
    return row == NO_ROW ? NULL : &n->all.items[row];
}

static void drop(newcomers *n, int64_t id)
{
    newcomer *known = find(n, id);
    if (known)
        known->is_dropped = true;
    else
        id_map_set(&n->dropped_old, id, 0);
}

static void apply(newcomers *n, const log_job_row *job)
{
    log_job_effect effect = log_job_effect_of(job->type);
    int64_t id = job->table_id ? job->table_id : job->database_id;
    if (effect == LOG_JOB_TRUNCATES && job->old_table_id != id)
        drop(n, job->old_table_id);
    newcomer *known = find(n, id);
    if (effect == LOG_JOB_DROPS) {
        drop(n, id);
    } else if (known) {
        known->is_dropped = false;
        known->named = job;
    } else if (id_map_get(&n->dropped_old, id) != NO_ROW) {
        id_map_set(&n->dropped_old, id, NO_ROW);
    } else if (effect != LOG_JOB_RENAMES) {
        id_map_set(&n->by_id, id, (uint32_t)n->all.count);
        *vec_push(&n->all) = (newcomer){job, job, false};
    }
}

static newcomers replay(const case_model *c, const point_restore *restore)
{
    VEC(const log_job_row *) jobs = {0};
    FOR_EACH(job, log_job_rows(c))
        if (log_backup_at(c, job->log) == restore->log && job->commit_ts > restore->start_ts &&
            job->commit_ts <= restore->restored_ts)
            *vec_push(&jobs) = job;
    vec_sort(&jobs, compare_jobs);
    newcomers n = {0};
    FOR_EACH(job, jobs)
        apply(&n, *job);
    vec_free(&jobs);
    return n;
}

static bool is_restored(const case_model *c, const newcomers *n, const newcomer *each)
{
    const log_job_row *job = each->named;
    const newcomer *database = find(n, job->database_id);
    if (each->is_dropped || (database ? database->is_dropped : id_map_get(&n->dropped_old, job->database_id) != NO_ROW))
        return false;
    slice db = slice_of(job->database);
    if (slice_is_nocase(db, "mysql") || slice_is_nocase(db, "sys"))
        return false;
    table_filter *filter = backup_selection_of(c)->filter;
    return job->table_id ? table_filter_selects_table(filter, db, slice_of(job->table))
                         : table_filter_selects_database(filter, db);
}

static void report(const case_model *c, const point_restore *restore, const newcomers *n, result *out)
{
    size_t tables = 0;
    size_t databases = 0;
    FOR_EACH(each, n->all)
        if (is_restored(c, n, each))
            ++*(each->named->table_id ? &tables : &databases);
    if (!tables && !databases)
        return;

    drainer_rely_on(out);
    const backup_row *log = backup_at(c, restore->log->backup);
    finding *f = finding_add(out, RULE, lost_history_severity(c, 0),
                             restore->is_start_known ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                             "The log phase of this restore creates %s%s%s with no job in DDL history. A drainer that "
                             "replays the target's history stops at the first change to one.",
                             tables ? human_count(tables, "table").text : "", tables && databases ? " and " : "",
                             databases ? human_count(databases, "database").text : "");
    FOR_EACH(each, n->all) {
        if (!is_restored(c, n, each))
            continue;
        const log_job_row *job = each->named;
        finding_table(f, job->database, job->table_id ? job->table : NULL,
                      job->table_id ? job->table_id : job->database_id);
        finding_job(f, each->created->id);
        finding_evidence(f, (location){log->input, 0}, "job %lld of the source cluster, %s, %s%s%s, at %s",
                         (long long)each->created->id, job_type_name((job_type)each->created->type), job->database,
                         job->table ? "." : "", job->table ? job->table : "",
                         moment_text(moment_from_tso(each->created->commit_ts)).text);
    }
    finding_advise(
        f, "Start from a full backup that was taken after these were created: the snapshot phase uses ordinary jobs.");
    if (c->settings.drainer_use != DRAINER_NONE)
        drainer_advise_snapshot(c, f);
    json_put_big(finding_data(f, "start_ts"), NULL, restore->start_ts);
    json_put_big(finding_data(f, "restored_ts"), NULL, restore->restored_ts);
}

static bool has_lost_ddl(const case_model *c, const point_restore *restore)
{
    FOR_EACH(fault, log_fault_rows(c))
        if (log_backup_at(c, fault->log) == restore->log && fault->has_ddl &&
            log_fault_lies_in(fault, restore->start_ts, restore->restored_ts))
            return true;
    return false;
}

void pitr_check_history(const case_model *c, const point_restore *restore, result *out)
{
    const log_backup_row *log = restore->log;
    if (log->unread_cause)
        check_leave_uncleared(out, RULE, "the log cannot be read: %s", log->unread_cause);
    else if (log->data == DATA_NOT_LISTED || !backup_at(c, log->backup)->is_whole || has_lost_ddl(c, restore))
        check_leave_uncleared(out, RULE, NEEDS_WHOLE_LOG);
    else
        check_ran(out, RULE);

    newcomers n = replay(c, restore);
    report(c, restore, &n, out);
    vec_free(&n.all);
    id_map_free(&n.by_id);
    id_map_free(&n.dropped_old);
}

/* Tells cancelled create jobs that left tables behind from those that did no harm. */
#include "analyzer/sim/drainer/auditor.h"

#include "analyzer/model/existing.h"

static bool is_cancelled_create(const job_row *job)
{
    return job_state_failed(job->state) && (job_type_creates_tables(job->type) || job->type == JOB_CREATE_SCHEMA);
}

/* Only a job that is too large at update can leave tables; BR's next job may then find that they exist. */
static bool is_suspect(const auditor *a, const job_row *job)
{
    int code = job_detail_of(a->c, job)->error_code;
    if (job->type != JOB_CREATE_TABLES)
        return job->type != JOB_CREATE_SCHEMA && code == JOB_ERROR_ENTRY_TOO_LARGE;
    if (a->has_newer_owner && !job->table_id && job_shows(a->c, job, FIELD_TABLE_ID))
        return false;
    return !code || code == JOB_ERROR_ENTRY_TOO_LARGE || code == JOB_ERROR_TABLE_EXISTS;
}

bool cancelled_owner_rolls_back(const auditor *a)
{
    release target = a->c->settings.target;
    return release_is_known(target) && !release_has(target, OWNER_COMMITS_CANCELLED_TABLES);
}

void cancelled_survey(auditor *a)
{
    FOR_EACH(next, a->history->jobs) {
        const job_row *job = *next;
        bool is_batch_without_id =
            job->type == JOB_CREATE_TABLES && !job->table_id && job_shows(a->c, job, FIELD_TABLE_ID);
        bool makes_sys_view = job->type == JOB_CREATE_VIEW && text_equal(job->table, "schema_unused_indexes");
        a->has_newer_owner |= job_state_succeeded(job->state) && (is_batch_without_id || makes_sys_view);
        if (is_cancelled_create(job))
            vec_push(&a->audit->cancelled)->job = job;
    }
    FOR_EACH(cancelled, a->audit->cancelled) {
        if (!is_suspect(a, cancelled->job))
            continue;
        a->has_suspects = true;
        if (cancelled->job->table_id)
            id_map_set(&a->suspect_tables, cancelled->job->table_id, 0);
    }
}

void cancelled_place(auditor *a, const job_row *job)
{
    if (!is_cancelled_create(job) || !is_suspect(a, job))
        return;
    uint32_t row = lineage_database_of(a, job);
    tracked_database *db = database_at(a, row);
    db->last_suspect = job;
    db->has_blind_suspect |= !job->name_count;
    if (job->table_id)
        db->least_batch_id = db->least_batch_id ? MIN_OF(db->least_batch_id, job->table_id) : job->table_id;
    FOR_EACH(name, job_names(a->c, job))
        if (name->role == NAME_IN_QUERY)
            id_map_set(&a->suspect_names, (int64_t)catalog_name_key(&a->known, row, name->name), 0);
}

/* The one table that the job identifies. */
static const tracked_table *own_table(auditor *a, const job_row *job, uint32_t db)
{
    const job_row *in_rows = history_find_in_rows(a->c, a->history, job->id);
    uint32_t row = job->table_id ? catalog_table_by_id(&a->known, job->table_id) : NO_ROW;
    if (row == NO_ROW)
        row = catalog_table_by_name(&a->known, db, in_rows ? in_rows->table : job->table);
    return row == NO_ROW ? NULL : table_at(a, row);
}

typedef struct {
    size_t count, lost, created;
} query_tally;

static query_tally tally_query(auditor *a, const job_row *job, uint32_t db)
{
    query_tally tally = {0};
    FOR_EACH(name, job_names(a->c, job)) {
        if (name->role != NAME_IN_QUERY)
            continue;
        uint32_t row = catalog_table_by_name(&a->known, db, name->name);
        const tracked_table *table = row == NO_ROW ? NULL : table_at(a, row);
        tally.count++;
        tally.lost += table && table->origin == ORIGIN_LOST && !table->is_dropped;
        tally.created += table && table->origin == ORIGIN_CREATED;
    }
    return tally;
}

static cancel_harm harm_of_suspect(auditor *a, const job_row *job, uint32_t row)
{
    const tracked_database *db = database_at(a, row);
    query_tally query = tally_query(a, job, row);
    if (db->lost_count && (query.lost || !query.count) && job->type == JOB_CREATE_TABLES)
        return HARM_SHOWN;
    bool is_listed = db->is_in_backup || (db->name && existing_covers(existing_of(a->c, CLUSTER_RESTORED), db->name));
    if ((query.count && query.created == query.count) || (is_listed && !db->has_unjudged))
        return HARM_NONE;
    a->audit->rests_on_owner = true;
    return cancelled_owner_rolls_back(a) ? HARM_NONE : HARM_POSSIBLE;
}

static void judge(auditor *a, cancelled_create *cancelled)
{
    const job_row *job = cancelled->job;
    uint32_t db = catalog_find_database(&a->known, job->schema_id, job->db);
    if (db == NO_ROW)
        return;
    const tracked_table *own = own_table(a, job, db);
    /* Had a later job created its own table, the whole batch would have been rolled back. */
    bool may_have_lost =
        is_suspect(a, job) && !(own && (own->origin == ORIGIN_CREATED || own->origin == ORIGIN_UNSEEN));
    if (may_have_lost && !a->audit->in_doubt && !cancelled_owner_rolls_back(a))
        a->audit->in_doubt = a->blind_rename; /* a lost table may have taken a name that seems to be another's */
    if (database_at(a, db)->dropped_by)
        return;
    if (job->type == JOB_CREATE_SCHEMA) {
        cancelled->harm = database_at(a, db)->origin == ORIGIN_LOST ? HARM_SHOWN : HARM_NONE;
        return;
    }
    if (own && own->origin == ORIGIN_LOST && !table_is_gone(a, own)) {
        cancelled->harm = HARM_SHOWN;
        cancelled->table = table_reference(a, own);
    } else if (may_have_lost) {
        cancelled->harm = harm_of_suspect(a, job, db);
    }
}

void cancelled_judge(auditor *a)
{
    FOR_EACH(cancelled, a->audit->cancelled) {
        judge(a, cancelled);
        if (cancelled->harm != HARM_NONE)
            a->audit->lost_by = MAX_OF(a->audit->lost_by, job_latest_end(&a->audit->extent, cancelled->job));
    }
}

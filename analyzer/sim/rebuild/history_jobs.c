#include "analyzer/sim/rebuild/history_jobs.h"

#include "analyzer/model/existing.h"

/* The logs and the history may be of different clusters, which use the same ids. */
static bool is_same_job(const logged_job *logged, const job_row *job)
{
    moment created = moment_from_tso(job->created_ts);
    bool can_compare_times = logged->started && created && !(job->flags & JOB_TIMES_LACK_ZONE);
    return (logged->type == JOB_TYPE_UNKNOWN || logged->type == job->type) &&
           (!logged->schema_id || !job->schema_id || logged->schema_id == job->schema_id) &&
           (!can_compare_times || llabs(created - logged->started) < 2 * MICROS_PER_SECOND);
}

static const char *names_in_query(case_model *c, const job_row *job)
{
    buf names = {0};
    FOR_EACH(name, job_names(c, job))
        if (name->role == NAME_IN_QUERY)
            buf_printf(&names, "%s%c", name->name, LOGGED_NAME_END);
    const char *joined = names.len ? case_intern(c, buf_slice(&names)) : NULL;
    buf_free(&names);
    return joined;
}

static void learn_error(case_model *c, logged_job *logged, const job_detail_row *detail)
{
    slice text = slice_of(detail->error);
    logged->error = logged->error ? logged->error : detail->error;
    if (detail->error_code == JOB_ERROR_ENTRY_TOO_LARGE) {
        logged->outcome = LOGGED_TOO_LARGE;
        slice size = slice_from(text, slice_find(text, "data is "));
        slice limit = slice_from(text, slice_find(text, "size is "));
        if (slice_take(&size, "data is ") && slice_take(&limit, "size is "))
            (void)(slice_to_i64(slice_take_digits(&size), &logged->size) &&
                   slice_to_i64(slice_take_digits(&limit), &logged->limit));
    } else if (detail->error_code == JOB_ERROR_TABLE_EXISTS) {
        slice name = slice_from(slice_head(text, slice_find(text, "' already exists")), slice_find(text, "Table '"));
        if (slice_take(&name, "Table '"))
            logged->existing_table = case_intern(c, name);
    }
}

static void learn_from(case_model *c, const history_view *history, logged_job *logged, const job_row *job)
{
    logged->is_in_history = true;
    logged->type = job->type;
    logged->db = logged->db ? logged->db : job->db;
    logged->schema_id = logged->schema_id ? logged->schema_id : job->schema_id;
    logged->table_id = logged->table_id ? logged->table_id : job->table_id;
    if (logged->outcome == LOGGED_OPEN && job_state_succeeded(job->state))
        logged->outcome = LOGGED_SYNCED;
    if (!job_state_failed(job->state))
        return;

    logged->outcome = logged->outcome == LOGGED_OPEN ? LOGGED_FAILED : logged->outcome;
    learn_error(c, logged, job_detail_of(c, job));
    if (!logged->names || logged->names_are_cut) {
        logged->names = names_in_query(c, job);
        logged->names_are_cut = false;
    }
    const job_row *row = history_find_in_rows(c, history, job->id);
    if (row && row->table && !logged->last_table)
        logged->last_table = row->table;
}

/* Only an export with the error tells a job that was too large from any other cancelled one. */
static bool is_worth_adding(const case_model *c, const job_row *job)
{
    int32_t code = job_detail_of(c, job)->error_code;
    return job_state_failed(job->state) && job_type_creates_tables(job->type) &&
           (code == JOB_ERROR_ENTRY_TOO_LARGE || (job->type == JOB_CREATE_TABLES && (job->flags & JOB_IS_FROM_BR)));
}

void history_jobs_merge(case_model *c, restore_log *log)
{
    const history_view *history = history_of(c, CLUSTER_RESTORED);
    id_map logged_ids = {0};
    FOR_EACH(logged, log->jobs) {
        const job_row *job = logged->outcome == LOGGED_REFUSED ? NULL : history_find(history, logged->id);
        if (job && job_type_creates_tables(job->type) && is_same_job(logged, job)) {
            learn_from(c, history, logged, job);
            id_map_set(&logged_ids, job->id, 0);
        }
    }
    FOR_EACH(next, history->jobs) {
        const job_row *job = *next;
        if (!is_worth_adding(c, job) || id_map_get(&logged_ids, job->id) != NO_ROW)
            continue;
        logged_job *added = vec_push(&log->jobs);
        *added = (logged_job){
            .id = job->id,
            .state = job->state,
            .first_seen = moment_from_tso(job->created_ts),
            .last_seen = moment_from_tso(MAX_OF(job->created_ts, job->finished_ts)),
            .run = NO_ROW,
        };
        learn_from(c, history, added, job);
    }
    id_map_free(&logged_ids);
}

static bool creates(const case_model *c, const job_row *job, const table_ref *table)
{
    if (table->name ? slice_is_nocase(slice_of(job->table), table->name) : job->table_id == table->id)
        return true;
    FOR_EACH(name, job_names(c, job))
        if (name->role == NAME_CARRIED && table->name && slice_is_nocase(slice_of(name->name), table->name))
            return true;
    return false;
}

/* BR's halves follow at once, so only the next jobs are looked at. */
static bool is_created_later(const case_model *c, const logged_job *cancelled, const table_ref *table)
{
    enum { MOST_LOOKED_AT = 5000 };
    const job_pointers *jobs = &history_of(c, CLUSTER_RESTORED)->jobs;
    size_t first = 0;
    for (size_t end = jobs->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (jobs->items[middle]->id <= cancelled->id)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < MIN_OF(jobs->count, first + MOST_LOOKED_AT); i++) {
        const job_row *job = jobs->items[i];
        if (job_state_succeeded(job->state) && job_type_creates_tables(job->type) &&
            (!job->schema_id || job->schema_id == cancelled->schema_id) && creates(c, job, table))
            return true;
    }
    return false;
}

void history_decides_fate(const case_model *c, logged_job *job, bool must_exist)
{
    if (!job->held_count)
        return;
    /* A job's tables share one fate. */
    const table_ref *table = &job->held[0];
    const existing_view *existing = existing_of(c, CLUSTER_RESTORED);
    bool is_listed = table->name && job->db && existing_find_table(existing, job->db, table->name);
    bool is_absent = table->name && job->db && !is_listed && existing_covers(existing, job->db);

    if (job->is_in_history && is_created_later(c, job, table)) {
        job->fate = FATE_ROLLED_BACK;
        job->fate_basis = "the history has later jobs that created its tables";
    } else if (job->is_in_history && (is_listed || must_exist)) {
        job->fate = FATE_LOST;
        job->fate_basis = "the history has no other job for their tables, which exist";
    } else if (is_absent && !must_exist) {
        job->fate = FATE_ROLLED_BACK;
        job->fate_basis = "the table list shows that its tables do not exist";
    }
}

#include "analyzer/sim/rebuild/jobs.h"

typedef struct {
    const case_model *c;
    restore_log *log;
    id_map by_id, by_id_and_start;
    id_map database_jobs; /* by schema id */
} joining;

static logged_job *new_job(joining *j, const log_record_row *record)
{
    logged_job *job = vec_push(&j->log->jobs);
    *job = (logged_job){
        .id = log_record_number(j->c, record, "job"),
        .state = JOB_STATE_UNKNOWN,
        .first_seen = record->when,
        .run = NO_ROW,
    };
    return job;
}

/* The logs may be of several clusters, so a job is its id and its start time. BR's last line about it has only the id.
 */
static logged_job *job_of(joining *j, const log_record_row *record, bool is_answer)
{
    int64_t id = log_record_number(j->c, record, "job");
    moment started = log_record_number(j->c, record, "started");
    int64_t key = (int64_t)hash_pair((uint64_t)id, (uint64_t)started);
    uint32_t number = started ? id_map_get(&j->by_id_and_start, key) : NO_ROW;
    uint32_t latest = id_map_get(&j->by_id, id);
    if (number == NO_ROW && latest != NO_ROW) {
        const logged_job *job = &j->log->jobs.items[latest];
        if (!(started && job->started) && !(is_answer && job->answered))
            number = latest;
    }
    if (number == NO_ROW) {
        number = (uint32_t)j->log->jobs.count;
        (void)new_job(j, record);
    }
    id_map_set(&j->by_id, id, number);
    id_map_set(&j->by_id_and_start, key, number);
    return &j->log->jobs.items[number];
}

static void learn_number(int64_t *known, int64_t seen)
{
    *known = seen ? seen : *known;
}

static void learn_text(const char **known, const char *seen)
{
    *known = seen ? seen : *known;
}

static void learn_fields(const case_model *c, logged_job *job, const log_record_row *record)
{
    job->latest = record;
    job->last_seen = record->when;
    learn_number(&job->started, log_record_number(c, record, "started"));
    learn_number(&job->schema_id, log_record_number(c, record, "schema"));
    learn_number(&job->table_id, log_record_number(c, record, "table"));
    learn_number(&job->size, log_record_number(c, record, "size"));
    learn_number(&job->limit, log_record_number(c, record, "limit"));
    learn_text(&job->error, log_record_text(c, record, "error"));
    learn_text(&job->existing_table, log_record_text(c, record, "existing-table"));
    learn_text(&job->names, log_record_text(c, record, "names"));
    learn_text(&job->db, log_record_text(c, record, "database"));
    job->names_are_cut |= log_record_number(c, record, "names-are-cut") != 0;
    job->is_from_br |= log_record_number(c, record, "from-br") || text_equal(record->component, "br");
    if (log_record_text(c, record, "type"))
        job->type = job_type_parse(slice_of(log_record_text(c, record, "type")));
    if (log_record_text(c, record, "state") && !job->filed && !log_record_is(record, "tidb.job-submitted"))
        job->state = job_state_parse(slice_of(log_record_text(c, record, "state")));
}

static void learn_outcome(const case_model *c, logged_job *job, const log_record_row *record, bool is_answer)
{
    bool is_filed = log_record_is(record, "tidb.job-filed");
    if (log_record_is(record, "tidb.job-submitted"))
        job->submitted = record;
    if (is_answer)
        job->answered = record;
    if (is_filed)
        job->filed = record;

    bool has_failed = log_record_is(record, "tidb.job-failed") || (is_filed && job_state_failed(job->state));
    if (log_record_is(record, "tidb.job-update-failed") || (has_failed && log_record_number(c, record, "too-large"))) {
        job->outcome = LOGGED_TOO_LARGE;
        job->too_large = job->too_large ? job->too_large : record;
    } else if (job->outcome == LOGGED_OPEN && has_failed) {
        job->outcome = LOGGED_FAILED;
    } else if (job->outcome == LOGGED_OPEN && (is_answer || (is_filed && job_state_succeeded(job->state)))) {
        job->outcome = LOGGED_SYNCED;
    }
}

static void name_database(joining *j, logged_job *job)
{
    if (job->type == JOB_CREATE_SCHEMA && job->db)
        id_map_set(&j->database_jobs, job->schema_id, (uint32_t)(job - j->log->jobs.items));
    uint32_t creator = id_map_get(&j->database_jobs, job->schema_id);
    if (!job->db && creator != NO_ROW)
        job->db = j->log->jobs.items[creator].db;
}

static void join_record(joining *j, const log_record_row *record)
{
    bool is_refusal = log_record_is(record, "tidb.job-refused");
    if (is_refusal ? !log_record_number(j->c, record, "too-large") : !log_record_number(j->c, record, "job"))
        return;
    bool is_answer = log_record_is(record, "tidb.job-finished") || log_record_is(record, "tidb.job-failed");
    /* A refused job's id is given out again. */
    logged_job *job = is_refusal ? new_job(j, record) : job_of(j, record, is_answer);
    learn_fields(j->c, job, record);
    name_database(j, job);
    if (is_refusal) {
        job->outcome = LOGGED_REFUSED;
        job->too_large = job->answered = record;
    } else {
        learn_outcome(j->c, job, record, is_answer);
    }
}

/* Of runs that overlap, the one whose own file has the line. */
static uint32_t run_around(const restore_log *log, size_t started_count, const log_record_row *line)
{
    enum { RUNS_LOOKED_BACK = 32 };
    uint32_t found = NO_ROW;
    for (size_t back = 1; back <= MIN_OF(started_count, (size_t)RUNS_LOOKED_BACK); back++) {
        const restore_run *run = &log->runs.items[started_count - back];
        if (!run->is_restore || (run->ending != RUN_UNFINISHED && line->when > run->last_seen))
            continue;
        if (run->records.items[0]->at.input == line->at.input)
            return (uint32_t)(started_count - back);
        found = found == NO_ROW ? (uint32_t)(started_count - back) : found;
    }
    return found;
}

static void assign_runs(restore_log *log)
{
    size_t started_count = 0;
    FOR_EACH(job, log->jobs) {
        while (started_count < log->runs.count && log->runs.items[started_count].started <= job->first_seen)
            started_count++;
        const log_record_row *line = job->submitted ? job->submitted : job->latest;
        if (job->is_from_br || !job->submitted)
            job->run = run_around(log, started_count, line);
        /* A log whose head is cut may begin with the job's lines, before any of BR's own. */
        if (job->run == NO_ROW && job->is_from_br && started_count < log->runs.count &&
            !log->runs.items[started_count].banner && log->runs.items[started_count].is_restore) {
            job->run = (uint32_t)started_count;
            log->runs.items[started_count].lacks_lines = true;
        }
    }
    FOR_EACH(job, log->jobs)
        if (job->run != NO_ROW && job->is_from_br && log->runs.items[job->run].ending == RUN_UNFINISHED)
            log->runs.items[job->run].last_seen = MAX_OF(log->runs.items[job->run].last_seen, job->last_seen);
}

static moment failed_at(const logged_job *job)
{
    return job->answered ? job->answered->when : job->last_seen;
}

static bool may_have_been_too_large(const logged_job *job)
{
    bool may_create = job->type == JOB_TYPE_UNKNOWN || job_type_creates_tables(job->type);
    return may_create && (job->outcome == LOGGED_REFUSED || job->outcome == LOGGED_TOO_LARGE ||
                          (job->outcome == LOGGED_FAILED && job->answered && !job->error));
}

static int compare_failure_times(const void *a, const void *b)
{
    const logged_job *left = *(logged_job *const *)a;
    const logged_job *right = *(logged_job *const *)b;
    return failed_at(left) != failed_at(right) ? COMPARE(failed_at(left), failed_at(right)) : COMPARE(left, right);
}

static void tie(const case_model *c, logged_job *job, const log_record_row *reaction)
{
    job->reaction = reaction;
    job->table_count = (uint32_t)MIN_OF((uint64_t)log_record_number(c, reaction, "tables"), UINT32_MAX);
    if (job->outcome == LOGGED_FAILED)
        job->outcome = LOGGED_TOO_LARGE;
    if (job->type == JOB_TYPE_UNKNOWN)
        job->type = log_record_text(c, reaction, "table") ? JOB_CREATE_TABLE : JOB_CREATE_TABLES;
    learn_text(&job->db, log_record_text(c, reaction, "db"));
    learn_text(&job->last_table, log_record_text(c, reaction, "table"));
    if (!job->size) {
        job->size = log_record_number(c, reaction, "number.size");
        job->limit = log_record_number(c, reaction, "number.limit");
    }
}

/* Ties each reaction to the first free failure within `gap` of it, and takes it off the list. */
static void tie_within(const case_model *c, const logged_job_list *failures, log_record_order *reactions, moment gap)
{
    size_t next = 0;
    size_t left = 0;
    FOR_EACH(reaction, *reactions) {
        moment when = (*reaction)->when;
        while (next < failures->count &&
               (failures->items[next]->reaction || failed_at(failures->items[next]) < when - gap))
            next++;
        if (next < failures->count && failed_at(failures->items[next]) <= when + gap)
            tie(c, failures->items[next], *reaction);
        else
            reactions->items[left++] = *reaction;
    }
    reactions->count = left;
}

/* A split names no job, and workers interleave; but one worker writes both lines, almost at once. So the nearest go
 * first. */
static void tie_reactions(const case_model *c, const logged_job_list *failures, log_record_order *reactions)
{
    static const moment gaps_in_ms[] = {0, 1, 3, 10, 50, 300, 2000};
    for (size_t i = 0; i < COUNT_OF(gaps_in_ms); i++)
        tie_within(c, failures, reactions, gaps_in_ms[i] * 1000);
}

/* Where BR does not split, its error shows that the job was too large. */
static void tie_errors(const case_model *c, const logged_job_list *failures, const restore_run *run)
{
    if (run_last_record(run, "br.split"))
        return;
    log_record_order errors = {0};
    FOR_EACH(record, run->records)
        if (log_record_is(*record, "br.error") && text_equal(log_record_text(c, *record, "reason"), "entry-too-large"))
            *vec_push(&errors) = *record;
    tie_reactions(c, failures, &errors);
    vec_free(&errors);
}

void jobs_join(const case_model *c, restore_log *log)
{
    joining j = {.c = c, .log = log};
    FOR_EACH(record, log->tidb_records) {
        join_record(&j, *record);
        log->outcomes_were_counted |= (*record)->count > 1 && (log_record_is(*record, "tidb.job-finished") ||
                                                               log_record_is(*record, "tidb.job-filed"));
    }
    id_map_free(&j.by_id);
    id_map_free(&j.by_id_and_start);
    id_map_free(&j.database_jobs);
    assign_runs(log);

    logged_job_list failures = {0};
    FOR_EACH(job, log->jobs)
        if (may_have_been_too_large(job))
            *vec_push(&failures) = job;
    vec_sort(&failures, compare_failure_times);
    FOR_EACH(split, log->splits)
        *vec_push(&log->unexplained_splits) = *split;
    tie_reactions(c, &failures, &log->unexplained_splits);
    FOR_EACH(run, log->runs)
        tie_errors(c, &failures, run);
    vec_free(&failures);
}

bool job_has_succeeded(const restore_log *log, const logged_job *job)
{
    return job->outcome == LOGGED_SYNCED || (job->outcome == LOGGED_OPEN && log->outcomes_were_counted &&
                                             job->run != NO_ROW && log->runs.items[job->run].ending == RUN_SUCCEEDED);
}

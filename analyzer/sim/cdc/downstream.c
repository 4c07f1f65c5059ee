/* The downstream's jobs are sorted by statement, so that each episode finds its own with a binary search. */
#include "analyzer/sim/cdc/episodes.h"

#include "analyzer/model/relations/cluster_facts.h"
#include "formats/base/utf8.h"

#define HOUR (60 * MICROS_PER_MINUTE)
#define CLOCK_SKEW MICROS_PER_MINUTE
#define LONGEST_ROUND HOUR                 /* of 20 tries, for a log that starts inside one */
#define ZONE_STEP (15 * MICROS_PER_MINUTE) /* zones differ by multiples of it */
#define ZONE_SPREAD (26 * HOUR)
enum { INDEX_EXISTS = 1061, MOST_ZONE_CANDIDATES = 64 };

typedef struct {
    case_model *c;
    cdc_story *story;
    job_pointers jobs; /* by key, then id */
    VEC(uint64_t) keys;
    const char *blind_spot; /* why the export cannot show that a job is absent, at any time */
    moment taken;           /* it was exported no earlier */
} matcher;

typedef struct {
    uint64_t key;
    const job_row *job;
} keyed_job;

static uint64_t name_hash(const char *name)
{
    buf scratch = {0};
    uint64_t hash = slice_hash(utf8_lower(slice_of(name), &scratch));
    buf_free(&scratch);
    return hash;
}

static int compare_keys(const void *a, const void *b)
{
    const keyed_job *left = a;
    const keyed_job *right = b;
    return left->key != right->key ? COMPARE(left->key, right->key) : COMPARE(left->job->id, right->job->id);
}

static moment created(const matcher *m, const job_row *job)
{
    return job_moment(&m->story->downstream, job, job->created_ts ? job->created_ts : job->started_ts);
}

/* Without a QUERY column the table stands in for the statement. */
static void sort_jobs(matcher *m, const history_view *history)
{
    VEC(keyed_job) keyed = {0};
    FOR_EACH(job, history->jobs) {
        m->taken = MAX_OF(m->taken, job_end_time(&m->story->downstream, *job));
        if (m->story->has_queries ? (*job)->flags & JOB_HAS_QUERY : (*job)->table != NULL)
            *vec_push(&keyed) =
                (keyed_job){m->story->has_queries ? (*job)->query_hash : name_hash((*job)->table), *job};
    }
    vec_sort(&keyed, compare_keys);
    FOR_EACH(next, keyed) {
        *vec_push(&m->jobs) = next->job;
        *vec_push(&m->keys) = next->key;
    }
    vec_free(&keyed);
}

/* The first job with this key that was created at `when` or later. */
static size_t lower_bound(const matcher *m, uint64_t key, moment when)
{
    size_t low = 0;
    size_t high = m->keys.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = m->keys.items[middle];
        if (found < key || (found == key && created(m, m->jobs.items[middle]) < when))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static downstream_state state_of(const job_row *const *jobs, size_t count)
{
    size_t finished = 0;
    size_t running = 0;
    for (size_t i = 0; i < count; i++) {
        finished += job_state_succeeded(jobs[i]->state);
        running += !job_state_succeeded(jobs[i]->state) && !job_is_given_up(jobs[i]);
    }
    if (finished + running > 1)
        return DOWNSTREAM_DUPLICATED;
    return finished ? DOWNSTREAM_FINISHED : running ? DOWNSTREAM_RUNNING : DOWNSTREAM_FAILED;
}

static cdc_copies copies_of(case_model *c, const job_pointers *jobs)
{
    const job_row **kept = ARENA_ARRAY(&c->memory, const job_row *, jobs->count);
    memcpy(kept, jobs->items, jobs->count * sizeof(void *));
    return (cdc_copies){kept, jobs->count, state_of(kept, jobs->count)};
}

static bool may_be_the_same(const char *a, const char *b)
{
    return !a || !b || a == b || name_hash(a) == name_hash(b);
}

static bool is_of_episode(const matcher *m, const cdc_episode *e, const job_row *job, const job_pointers *found)
{
    if (!may_be_the_same(e->db, job->db) && !(m->story->has_queries && strchr(e->sql, '.')))
        return false;
    if (found->count)
        return may_be_the_same(found->items[0]->db, job->db) && found->items[0]->type == job->type;
    return m->story->has_queries || e->adds_index == (job->type == JOB_ADD_INDEX);
}

static void collect(const matcher *m, const cdc_episode *e, uint64_t key, moment from, moment to, job_pointers *found)
{
    for (size_t at = lower_bound(m, key, from); at < m->keys.count && m->keys.items[at] == key; at++) {
        const job_row *job = m->jobs.items[at];
        if (created(m, job) > to)
            return;
        if (is_of_episode(m, e, job, found))
            *vec_push(found) = job;
    }
}

/* When the first try can have been made. */
static moment earliest_try(const cdc_episode *e)
{
    if (e->began)
        return e->began - CLOCK_SKEW;
    moment earliest = e->first_seen - MAX_OF(LONGEST_ROUND, e->read_timeout);
    moment upstream = moment_from_tso(MAX_OF(e->start_ts, e->commit_ts));
    return (upstream <= e->first_seen ? MAX_OF(earliest, upstream) : earliest) - CLOCK_SKEW;
}

/* Where the export's zone is a guess, a job that fits the first try but for whole zones is taken for it. */
static bool collect_in_another_zone(const matcher *m, const cdc_episode *e, uint64_t key, moment to,
                                    job_pointers *found)
{
    moment from = earliest_try(e);
    size_t first = lower_bound(m, key, from - ZONE_SPREAD);
    size_t end = MIN_OF(lower_bound(m, key, e->last_seen + ZONE_SPREAD), first + MOST_ZONE_CANDIDATES);
    for (size_t at = first; at < end && !found->count; at++) {
        const job_row *job = m->jobs.items[at];
        moment late = created(m, job) - (e->began ? from : e->first_seen - 5 * CLOCK_SKEW);
        moment rest = ((late % ZONE_STEP) + ZONE_STEP) % ZONE_STEP;
        if ((job->flags & JOB_TIMES_LACK_ZONE) && rest <= (e->began ? 2 : 6) * CLOCK_SKEW)
            collect(m, e, key, created(m, job), to + (late - rest), found);
    }
    return end > first;
}

static downstream_state state_in_log(const cdc_episode *e)
{
    if (e->wait_failure.text || e->index_failure.text || (e->rejection.text && !e->timeout.text && !e->wait.text))
        return DOWNSTREAM_FAILED;
    if (e->ignored.text && e->error_code == INDEX_EXISTS && slice_contains(slice_of(e->last_error), "background job"))
        return DOWNSTREAM_RUNNING;
    if (e->success.text && (e->ignored.text || !e->resend.text))
        return DOWNSTREAM_FINISHED;
    bool was_seen_running = (e->is_waiting && e->still_waiting.text) || (e->released.text && e->wait.text);
    return was_seen_running ? DOWNSTREAM_RUNNING : DOWNSTREAM_UNKNOWN;
}

/* NULL if the export would show the episode's job, had there been one. */
static const char *why_not_absent(const matcher *m, const cdc_episode *e)
{
    const history_extent *extent = &m->story->downstream;
    if (m->blind_spot)
        return m->blind_spot;
    if (!e->first_seen)
        return "the log gives no time";
    if (!extent->is_whole && !(created(m, extent->oldest) && created(m, extent->oldest) <= earliest_try(e)))
        return "the export starts after the first try";
    return m->taken < e->last_seen ? "nothing shows that the export was taken after the last try" : NULL;
}

static void match(const matcher *m, cdc_episode *e, job_pointers *found)
{
    const char *name = m->story->has_queries ? e->sql : e->table;
    e->copies.state = state_in_log(e);
    if (!m->story->downstream.newest && !m->keys.count)
        return;
    if (!name) {
        e->why_unknown = "no input names the DDL";
        return;
    }
    uint64_t key = m->story->has_queries ? e->sql_hash : name_hash(name);
    bool has_ended = e->is_closed && (e->success.text || e->index_failure.text);
    moment to = e->last_seen + (has_ended ? CLOCK_SKEW : ZONE_SPREAD);
    found->count = 0;
    collect(m, e, key, e->first_seen ? earliest_try(e) : 0, e->first_seen ? to : INT64_MAX, found);
    bool has_near_miss = !found->count && !m->story->downstream.zone_is_known && e->first_seen &&
                         collect_in_another_zone(m, e, key, to, found);
    if (found->count) {
        e->copies = copies_of(m->c, found);
        e->match_is_probable = !m->story->has_queries;
        return;
    }
    e->why_unknown = has_near_miss ? "the export has the statement at another time, and does not say its time zone"
                                   : why_not_absent(m, e);
    if (!e->why_unknown && e->copies.state != DOWNSTREAM_FAILED && !e->success.text)
        e->copies.state = DOWNSTREAM_ABSENT;
}

/* information_schema.ddl_jobs hides rows from a user without privileges, who would not see mysql's either. */
static bool sees_all_jobs(const case_model *c, const history_view *history)
{
    FOR_EACH(export, history->exports) {
        user_sight sight = cluster_user_sight(c, input_at(c, (*export)->at.input)->path);
        if (sight != SIGHT_UNKNOWN || (*export)->source != HISTORY_ROWS)
            return sight != SIGHT_PARTIAL;
    }
    FOR_EACH(job, history->jobs)
        if (slice_is_nocase(slice_of((*job)->db), "mysql"))
            return true;
    return false;
}

static void survey_export(matcher *m, const history_view *history)
{
    const history_extent *extent = &m->story->downstream;
    if (!m->story->has_queries)
        m->blind_spot = "the export has no QUERY column";
    else if (extent->unsound || !extent->oldest)
        m->blind_spot = "the export is cut or filtered";
    else if (!sees_all_jobs(m->c, history))
        m->blind_spot = "nothing shows that the export's user could see every job";
    const cluster_fact_row *fact = cluster_fact_find(m->c, "exported_at", true);
    slice text = slice_of(fact ? fact->value : NULL);
    zoned_moment taken;
    if (moment_take(&text, &taken))
        m->taken = MAX_OF(m->taken, taken.when - (taken.has_zone ? 0 : extent->zone_offset));
}

static int compare_tables(const void *a, const void *b)
{
    const job_row *left = *(const job_row *const *)a;
    const job_row *right = *(const job_row *const *)b;
    int order = text_compare(left->db, right->db);
    return order ? order : COMPARE(left->id, right->id);
}

/* Among the jobs of one statement: the runs in which each was created before an earlier one had ended. */
static void find_overlaps(matcher *m, job_pointers *same, job_pointers *run)
{
    vec_sort(same, compare_tables);
    moment busy_until = 0;
    run->count = 0;
    for (size_t i = 0; i <= same->count; i++) {
        const job_row *job = i < same->count ? same->items[i] : NULL;
        if (!job || !run->count || !text_equal(job->db, run->items[0]->db) || created(m, job) >= busy_until) {
            if (run->count > 1)
                *vec_push(&m->story->duplicates) = copies_of(m->c, run);
            run->count = 0;
            busy_until = 0;
        }
        if (job) {
            bool has_ended = job_state_succeeded(job->state) || job_state_failed(job->state);
            busy_until = MAX_OF(busy_until, has_ended ? job_end_time(&m->story->downstream, job) : INT64_MAX);
            *vec_push(run) = job;
        }
    }
}

static void find_duplicates(matcher *m, job_pointers *run)
{
    job_pointers same = {0};
    for (size_t at = 0; at < m->keys.count; at++) {
        const job_row *job = m->jobs.items[at];
        /* BR's halves share their query, as do TiDB's own jobs at bootstrap. */
        if (job->type != JOB_CREATE_TABLES && !database_is_system(job->db))
            *vec_push(&same) = job;
        if (at + 1 < m->keys.count && m->keys.items[at + 1] == m->keys.items[at])
            continue;
        if (same.count > 1)
            find_overlaps(m, &same, run);
        same.count = 0;
    }
    vec_free(&same);
}

void episodes_match_downstream(case_model *c, cdc_story *story)
{
    const history_view *history = history_of(c, CLUSTER_DOWNSTREAM);
    matcher m = {c, story};
    if (history->exports.count)
        story->downstream = history_extent_of(c, CLUSTER_DOWNSTREAM);
    FOR_EACH(export, history->exports) {
        story->has_queries |= ((*export)->fields & FIELD_QUERY) != 0;
        story->hides_jobs |= cluster_user_sight(c, input_at(c, (*export)->at.input)->path) == SIGHT_PARTIAL;
    }
    sort_jobs(&m, history);
    survey_export(&m, history);

    job_pointers scratch = {0};
    FOR_EACH(e, story->episodes)
        if (cdc_episode_is_troubled(e))
            match(&m, e, &scratch);
    if (story->has_queries)
        find_duplicates(&m, &scratch);
    vec_free(&scratch);
    vec_free(&m.keys);
    vec_free(&m.jobs);
}

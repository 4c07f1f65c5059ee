/* Turns what the logs, the history and the backup say about a batch into the constraints of split_fit.h. */
#include "analyzer/model/relations/backups.h"
#include "analyzer/sim/rebuild/batch.h"
#include "analyzer/sim/rebuild/jobs.h"
#include "formats/base/memory.h"
#include "formats/history/job_query.h"

/* Lines of one process can be this far out of order. */
#define DISORDER (MICROS_PER_SECOND / 10)

/* Each gives up one kind of evidence that may be missing or mistaken. */
typedef enum {
    TRUST_ALL,
    DOUBT_REFUSALS,
    DOUBT_ALL_JOBS_ARE_SEEN,
    DOUBT_SIZES,
    DOUBT_TABLES_WERE_NEW,
    DOUBT_COUNTS
} doubt;

typedef struct {
    const logged_batch *batch;
    doubt level;
    int64_t query_bytes;
    int64_t *json_before; /* the TableInfo bytes of the tables before each; NULL with no backup */
} evidence_of_batch;

logged_job *batch_find_refusal(const logged_batch *batch, uint32_t job, uint32_t table_count, bool only_undrawn)
{
    const logged_job *before = job ? batch->jobs[job - 1] : NULL;
    moment run_start = batch->run ? batch->run->started : 0;
    moment from = (before ? (before->answered ? before->answered->when : before->first_seen) : run_start) - DISORDER;
    moment until = batch->jobs[job]->first_seen + DISORDER;

    size_t low = 0;
    for (size_t high = batch->refusals->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (batch->refusals->items[middle]->first_seen <= until)
            low = middle + 1;
        else
            high = middle;
    }
    enum { MOST_LOOKED_AT = 1000 };
    for (size_t back = 1; back <= MIN_OF(low, (size_t)MOST_LOOKED_AT); back++) {
        logged_job *refusal = batch->refusals->items[low - back];
        if (refusal->first_seen < from)
            break;
        if (refusal->schema_id == batch->jobs[job]->schema_id && !(only_undrawn && refusal->is_drawn) &&
            (refusal->table_count == table_count || !refusal->table_count))
            return refusal;
    }
    return NULL;
}

/* A node's rivals are its halves and its parent, so a rough size is enough to tell them apart. */
static int compare_roughly(int64_t estimate, int64_t bytes)
{
    int64_t margin = estimate / 50 + 4096;
    return estimate > bytes + margin ? 1 : -(estimate < bytes - margin);
}

static bool size_allows(const evidence_of_batch *e, const logged_job *job, table_span node, bool is_refused)
{
    int64_t json = e->json_before[node.start + node.count] - e->json_before[node.start];
    int against_limit = compare_roughly(e->query_bytes + json, DEFAULT_ENTRY_SIZE_LIMIT);
    if (is_refused)
        return against_limit >= 0;
    return against_limit <= 0 && (!job->size || compare_roughly(e->query_bytes + 2 * json, job->size) == 0);
}

static bool allows(const void *context, uint32_t job, table_span node, bool is_refused)
{
    const evidence_of_batch *e = context;
    if (e->json_before && e->level < DOUBT_SIZES && !size_allows(e, e->batch->jobs[job], node, is_refused))
        return false;
    return !is_refused || e->level >= DOUBT_REFUSALS || batch_find_refusal(e->batch, job, node.count, false);
}

static void weigh(evidence_of_batch *e)
{
    const logged_batch *batch = e->batch;
    release br = batch->c->settings.br;
    if (!batch->backup_rows || !release_is_known(br))
        return;
    dialect spelling = dialect_of(br, 0);
    e->json_before = NEW_ARRAY(int64_t, batch->tables.count + 1);
    for (size_t i = 0; i < batch->tables.count; i++) {
        const backup_table_row *table = backup_table_at(batch->c, batch->backup_rows[i]);
        table_sizes sizes = table_measure_sizes(&table->measure, spelling, spelling);
        e->query_bytes += (int64_t)(sizes.query + strlen(BR_QUERY_MARK ";"));
        e->json_before[i + 1] = e->json_before[i] + (int64_t)sizes.submit_json;
    }
}

static uint32_t place_of(const logged_batch *batch, const char *name, int64_t id)
{
    for (uint32_t i = 0; (name || id) && i < batch->tables.count; i++) {
        const table_ref *table = &batch->tables.items[i];
        if (name ? slice_is_nocase(slice_of(table->name), name) : table->id == id)
            return i;
    }
    return NO_ROW;
}

static fit_outcome outcome_of(const restore_log *log, const logged_job *job)
{
    if (job_has_succeeded(log, job))
        return FIT_SYNCED;
    if (job->outcome == LOGGED_TOO_LARGE)
        return FIT_TOO_LARGE;
    if (job->outcome == LOGGED_OPEN)
        return FIT_UNKNOWN;
    return job->error || job->answered ? FIT_EXISTS : FIT_CANCELLED;
}

/* The owner leaves in `table_id` the last table that it came to, which is the first if that exists. */
static fit_job describe(const logged_batch *batch, const logged_job *job, doubt level)
{
    fit_job fitted = {outcome_of(batch->log, job), level < DOUBT_COUNTS ? job->table_count : 0,
                      place_of(batch, job->existing_table, 0), NO_ROW};
    if (fitted.outcome == FIT_SYNCED || fitted.outcome == FIT_TOO_LARGE)
        fitted.last = place_of(batch, job->last_table, job->table_id);
    return fitted;
}

static bool try_placing(logged_batch *batch, const evidence_of_batch *e, bool owner_commits)
{
    bool sees_all_jobs = e->level < DOUBT_ALL_JOBS_ARE_SEEN;
    batch->owner_committed = owner_commits;
    return split_fit_solve(&(split_fit){
        .table_count = (uint32_t)batch->tables.count,
        .jobs = batch->fitted,
        .job_count = batch->job_count,
        .owner_commits = owner_commits,
        .is_whole = sees_all_jobs && batch->run->ending == RUN_SUCCEEDED,
        .may_skip = !sees_all_jobs,
        .may_shrink = e->level >= DOUBT_TABLES_WERE_NEW,
        .allows = allows,
        .context = e,
    });
}

static bool expects_commit(const logged_batch *batch)
{
    for (uint32_t i = 0; i < batch->job_count; i++)
        if (release_is_known(batch->jobs[i]->owner))
            return release_has(batch->jobs[i]->owner, OWNER_COMMITS_CANCELLED_TABLES);
    return true;
}

bool batch_place_jobs(logged_batch *batch)
{
    evidence_of_batch e = {batch, batch->run && !batch->run->lacks_lines ? TRUST_ALL : DOUBT_ALL_JOBS_ARE_SEEN};
    weigh(&e);
    bool commits = expects_commit(batch);
    bool found = false;
    for (; !found && e.level <= DOUBT_COUNTS; e.level++) {
        for (uint32_t i = 0; i < batch->job_count; i++)
            batch->fitted[i] = describe(batch, batch->jobs[i], e.level);
        found = try_placing(batch, &e, commits) || try_placing(batch, &e, !commits);
    }
    free(e.json_before);
    return found;
}

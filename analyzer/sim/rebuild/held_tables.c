#include "analyzer/sim/rebuild/held_tables.h"

#include "analyzer/sim/rebuild/batch.h"
#include "analyzer/sim/rebuild/jobs.h"
#include "analyzer/sim/rebuild/owner_traces.h"
#include "formats/base/memory.h"

static bool is_same_batch(const logged_job *a, const logged_job *b)
{
    return a->names == b->names && a->schema_id == b->schema_id && a->run == b->run;
}

static int compare_by_batch(const void *a, const void *b)
{
    const logged_job *left = *(logged_job *const *)a;
    const logged_job *right = *(logged_job *const *)b;
    int order = COMPARE(left->run, right->run);
    if (!order)
        order = COMPARE(left->schema_id, right->schema_id);
    if (!order && left->names != right->names)
        order = text_compare(left->names, right->names);
    return order ? order : COMPARE(left->id, right->id);
}

static void give_tables(logged_batch *batch, uint32_t number)
{
    logged_job *job = batch->jobs[number];
    const fit_job *fitted = &batch->fitted[number];
    if (fitted->is_too_large)
        job->outcome = LOGGED_TOO_LARGE;
    if (job->outcome != LOGGED_TOO_LARGE && job->outcome != LOGGED_FAILED)
        return;
    job->held_count = fitted->always.count;
    job->holds_no_more = fitted->always.count == fitted->span.count;
    job->held = ARENA_ARRAY(&batch->c->memory, table_ref, job->held_count + 1);
    memcpy(job->held, batch->tables.items + fitted->always.start, job->held_count * sizeof(table_ref));
    if (job->holds_no_more)
        job->table_count = job->held_count;
    if (job->holds_no_more && job->outcome == LOGGED_TOO_LARGE && job->table_id)
        job->held[job->held_count - 1].id = job->table_id;
}

/* A job that lies inside a cancelled one shows what the owner did with that one's tables. */
static void read_owner_conduct(logged_batch *batch)
{
    bool has_rolled_back = false;
    uint32_t cancelled = NO_ROW;
    for (uint32_t i = 0; i < batch->job_count; i++) {
        table_span outer = cancelled == NO_ROW ? (table_span){0} : batch->fitted[cancelled].span;
        bool is_inside = batch->fitted[i].span.start - outer.start < outer.count;
        logged_job *job = batch->jobs[i];
        has_rolled_back |= is_inside && job_has_succeeded(batch->log, job);
        job->is_echo = is_inside && job->outcome == LOGGED_FAILED;
        if (job->is_echo) {
            batch->jobs[cancelled]->conduct = CONDUCT_COMMITTED;
            if (job->table_id && batch->fitted[i].span.count)
                batch->tables.items[batch->fitted[i].span.start].id = job->table_id;
        }
        cancelled = batch->fitted[i].is_too_large ? i : cancelled;
    }
    for (uint32_t i = 0; has_rolled_back && i < batch->job_count; i++)
        batch->jobs[i]->conduct = CONDUCT_ROLLED_BACK;
}

static void solve_batch(logged_batch batch)
{
    uint32_t run = batch.jobs[0]->run;
    batch.run = run == NO_ROW ? NULL : &batch.log->runs.items[run];
    batch.fitted = NEW_ARRAY(fit_job, batch.job_count);
    batch_name_tables(&batch);
    if (batch.tables.count && batch_place_jobs(&batch)) {
        read_owner_conduct(&batch);
        for (uint32_t i = 0; i < batch.job_count; i++)
            give_tables(&batch, i);
        batch_draw(&batch);
    }
    vec_free(&batch.tables);
    free(batch.backup_rows);
    free(batch.fitted);
}

/* A BR that gives each half its own query leaves batches of one job each, whose names are part of the whole one's. */
static void find_halves_with_own_query(const restore_log *log, logged_job *job)
{
    enum { MOST_LOOKED_AT = 1000 };
    size_t after = MIN_OF((size_t)(log->jobs.items + log->jobs.count - job) - 1, (size_t)MOST_LOOKED_AT);
    for (const logged_job *later = job + 1; later <= job + after; later++)
        if (later->names && later->run == job->run && later->schema_id == job->schema_id &&
            job_has_succeeded(log, later) && job_name_count(later) < job->held_count &&
            slice_starts_with(slice_of(job->names), later->names))
            job->conduct = CONDUCT_ROLLED_BACK;
}

static bool was_ever_too_large(logged_job *const *jobs, size_t count)
{
    return count > 1 || jobs[0]->outcome == LOGGED_TOO_LARGE;
}

void held_tables_find(case_model *c, restore_log *log)
{
    logged_job_list refusals = {0};
    logged_job_list named = {0};
    id_map databases = {0};
    FOR_EACH(job, log->jobs) {
        if (job->outcome == LOGGED_REFUSED)
            *vec_push(&refusals) = job;
        else if (job->names && !job->names_are_cut &&
                 (job->type == JOB_CREATE_TABLES || job->outcome == LOGGED_TOO_LARGE))
            *vec_push(&named) = job;
    }
    vec_sort(&named, compare_by_batch);
    for (size_t first = 0, end = 0; first < named.count; first = end) {
        while (end < named.count && is_same_batch(named.items[first], named.items[end]))
            end++;
        if (was_ever_too_large(named.items + first, end - first))
            solve_batch((logged_batch){c, log, &refusals, &databases, named.items + first, (uint32_t)(end - first)});
    }

    owner_traces_read(c, log);
    FOR_EACH(job, log->jobs) {
        if (job->outcome == LOGGED_TOO_LARGE && job->conduct == CONDUCT_UNSEEN && job->holds_no_more && job->names)
            find_halves_with_own_query(log, job);
        bool was_too_large = job->outcome == LOGGED_REFUSED || job->outcome == LOGGED_TOO_LARGE;
        if (was_too_large && !job->is_drawn && job_type_creates_tables(job->type))
            batch_draw_alone(log, job);
    }
    vec_free(&refusals);
    vec_free(&named);
    id_map_free(&databases);
}

/* Writes out the split trees that happened, in the shape of those that the simulation predicts. */
#include "analyzer/sim/rebuild/batch.h"

static observed_attempt attempt_of(logged_job *job, batch_outcome outcome)
{
    observed_attempt drawn = {{NO_ROW, 0, BATCH_NOT_WRITTEN, BATCH_NOT_WRITTEN, .outcome = (uint8_t)outcome}};
    if (!job)
        return drawn;
    job->is_drawn = true;
    drawn.attempt.count = job->table_count;
    drawn.db = job->db;
    drawn.job_id = outcome == OUTCOME_REJECTED ? 0 : job->id;
    drawn.limit = job->limit;
    if (job->size)
        *(outcome == OUTCOME_REJECTED ? &drawn.attempt.submit_bytes : &drawn.attempt.update_bytes) = job->size;
    return drawn;
}

static bool span_holds(table_span outer, table_span inner)
{
    return inner.start >= outer.start && inner.start + inner.count <= outer.start + outer.count;
}

/* Returns the number of the first job that lies after `node`. */
static uint32_t draw_node(const logged_batch *batch, uint32_t next, table_span node, uint8_t depth, bool tables_exist)
{
    const fit_job *fitted =
        next < batch->job_count && span_holds(node, batch->fitted[next].span) ? &batch->fitted[next] : NULL;
    bool is_job = fitted && fitted->span.count == node.count;
    if (!node.count || (!fitted && !tables_exist))
        return next;

    observed_attempt drawn;
    if (!is_job && !tables_exist)
        drawn = attempt_of(batch_find_refusal(batch, next, node.count, true), OUTCOME_REJECTED);
    else if (is_job && fitted->is_too_large)
        drawn = attempt_of(batch->jobs[next], OUTCOME_CANCELLED);
    else if (is_job && !tables_exist && fitted->outcome != FIT_EXISTS)
        drawn = attempt_of(batch->jobs[next], OUTCOME_SYNCED);
    else
        drawn = attempt_of(is_job ? batch->jobs[next] : NULL, OUTCOME_SKIPPED);
    drawn.db = batch->jobs[0]->db;
    drawn.attempt.first = (uint32_t)batch->log->tree_tables.count + node.start;
    drawn.attempt.count = node.count;
    drawn.attempt.depth = depth;
    *vec_push(&batch->log->tree) = drawn;

    next += is_job;
    bool is_cancelled = drawn.attempt.outcome == OUTCOME_CANCELLED;
    bool was_split = is_cancelled && (batch->jobs[next - 1]->table_count || batch->job_count > 1);
    if (node.count == 1 || !(was_split || drawn.attempt.outcome == OUTCOME_REJECTED))
        return next;
    bool halves_exist = is_cancelled && batch->owner_committed;
    next = draw_node(batch, next, span_left(node), (uint8_t)(depth + 1), halves_exist);
    return draw_node(batch, next, span_right(node), (uint8_t)(depth + 1), halves_exist);
}

void batch_draw(const logged_batch *batch)
{
    if (batch->fitted[0].span.count == batch->tables.count && !batch->fitted[0].is_too_large)
        return;
    (void)draw_node(batch, 0, (table_span){0, (uint32_t)batch->tables.count}, 0, false);
    FOR_EACH(table, batch->tables)
        *vec_push(&batch->log->tree_tables) = table->name;
}

void batch_draw_alone(restore_log *log, logged_job *job)
{
    observed_attempt drawn = attempt_of(job, job->outcome == LOGGED_REFUSED ? OUTCOME_REJECTED : OUTCOME_CANCELLED);
    const batch_attempt *before = log->tree.count ? &log->tree.items[log->tree.count - 1].attempt : NULL;
    if (before && before->first == NO_ROW && job->table_count && job->table_count == before->count / 2)
        drawn.attempt.depth = (uint8_t)(before->depth + 1);
    *vec_push(&log->tree) = drawn;
}

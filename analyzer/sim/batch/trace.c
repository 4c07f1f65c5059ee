#include "analyzer/sim/batch/trace.h"

#include "analyzer/sim/batch/job_size.h"
#include "analyzer/sim/batch/slicer.h"

typedef struct {
    const batch_plan *plan;
    restore_trace *out;
    root_batch root;
    uint32_t root_first; /* where the root's tables stand in the trace */
    int64_t root_query[SIDE_COUNT];
    int64_t next_id;
    event_set events;
} tracer;

/* What a part of the root batch holds. */
typedef struct {
    int64_t bytes[WRITE_COUNT];
    job_range range;
    int64_t new_ids, ids;

} part_sum;

static void add_query(int64_t query[SIDE_COUNT], const plan_table *table)
{
    for (size_side side = 0; side < SIDE_COUNT; side++)
        query[side] += plan_query_bytes(table, side);
}

static part_sum sum_part(const tracer *t, uint32_t begin, uint32_t end)
{
    const batch_plan *plan = t->plan;
    const plan_database *db = &plan->databases[plan->tables[t->root.tables[0]].db];
    int64_t own_query[SIDE_COUNT] = {0};
    part_sum sum = {0};

    for (uint32_t i = begin; i < end; i++) {
        const plan_table *table = &plan->tables[t->root.tables[i]];

        add_query(own_query, table);
        sum.ids += table->ids;
        sum.new_ids += table->keeps_ids ? 0 : table->ids;

        for (job_write w = 0; w < WRITE_COUNT; w++) {
            sum.bytes[w] += table->bytes[w];
            for (size_side side = 0; side < SIDE_COUNT; side++)
                sum.range.bytes[w][side] += plan_table_bytes(table, w, side);
        }
    }

    const int64_t *query = plan->rules.halves_keep_query ? t->root_query : own_query;
    int64_t longer_ids = digits_of_run(t->next_id, sum.new_ids) - sum.new_ids * digits_of(plan->first_drawn_id);

    for (job_write w = 0; w < WRITE_COUNT; w++) {
        sum.bytes[w] += db->envelope[w] + query[SIDE_LOW] + longer_ids * (w == WRITE_UPDATE ? 2 : 1);
        for (size_side side = 0; side < SIDE_COUNT; side++)
            sum.range.bytes[w][side] += plan_envelope_bytes(db, w, side) + query[side];
    }
    return sum;
}

static void add_attempt(tracer *t, uint32_t begin, uint32_t end, batch_attempt attempt)
{
    attempt.first = t->root_first + begin;
    attempt.count = end - begin;
    *vec_push(&t->out->attempts) = attempt;
}

static void add_skipped(tracer *t, uint32_t begin, uint32_t end, uint8_t depth)
{
    add_attempt(t, begin, end,
                (batch_attempt){.submit_bytes = BATCH_NOT_WRITTEN,
                                .update_bytes = BATCH_NOT_WRITTEN,
                                .depth = depth,
                                .outcome = OUTCOME_SKIPPED});
}

/* Records the job's two writes, and moves the id counter as they do. */
static batch_outcome submit(tracer *t, uint32_t begin, uint32_t end, uint8_t depth)
{
    const batch_plan *plan = t->plan;
    if (plan->tables_exist) {
        add_skipped(t, begin, end, depth);
        return OUTCOME_SKIPPED;
    }

    part_sum sum = sum_part(t, begin, end);
    job_paths paths = job_possible_paths(plan, &sum.range);
    batch_attempt attempt = {.submit_bytes = sum.bytes[WRITE_SUBMIT],
                             .update_bytes = sum.bytes[WRITE_UPDATE],
                             .depth = depth,
                             .outcome = OUTCOME_SYNCED,
                             .borderline = paths.rejected + paths.cancelled + paths.synced > 1};

    if (attempt.submit_bytes > plan->limit[WRITE_SUBMIT]) {
        attempt.outcome = OUTCOME_REJECTED;
        attempt.update_bytes = BATCH_NOT_WRITTEN;
    } else if (attempt.update_bytes > plan->limit[WRITE_UPDATE]) {
        attempt.outcome = OUTCOME_CANCELLED;
    }
    if (plan->rules.draws_unused_ids)
        t->next_id += sum.ids + 1;
    else if (attempt.outcome != OUTCOME_REJECTED)
        t->next_id += sum.new_ids + 1;
    add_attempt(t, begin, end, attempt);
    return attempt.outcome;
}

static void lose_tables(tracer *t, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++)
        *vec_push(&t->out->lost) = t->plan->tables[t->root.tables[i]].row;
}

static bool stop_with(tracer *t, batch_event event)
{
    t->events |= EVENT_BIT(event);
    return false;
}

/* Returns whether the worker goes on. */
static bool create_tables(tracer *t, uint32_t begin, uint32_t end, uint8_t depth)
{
    const batch_rules *rules = &t->plan->rules;
    batch_outcome outcome = submit(t, begin, end, depth);
    bool cancelled = outcome == OUTCOME_CANCELLED;
    uint32_t middle = begin + (end - begin) / 2;

    if (!cancelled && outcome != OUTCOME_REJECTED)
        return true;
    if (cancelled)
        t->events |= EVENT_BIT(cancellation_event(rules));
    if (cancelled && rules->commits_cancelled)
        lose_tables(t, begin, end);
    if (!rules->splits || middle == begin)
        return stop_with(t, BATCH_FAILS);

    t->events |= EVENT_BIT(BATCH_SPLITS);
    depth++;
    if (cancelled && rules->commits_cancelled) {
        add_skipped(t, begin, middle, depth);
        add_skipped(t, middle, end, depth);
        return true;
    }
    if (cancelled && rules->cancelled_blocks)
        return stop_with(t, BATCH_HANGS);
    return create_tables(t, begin, middle, depth) && create_tables(t, middle, end, depth);
}

static void enter_root(tracer *t)
{
    t->root_first = (uint32_t)t->out->tables.count;
    t->root_query[SIDE_LOW] = t->root_query[SIDE_HIGH] = 0;
    for (uint32_t i = 0; i < t->root.count; i++) {
        const plan_table *table = &t->plan->tables[t->root.tables[i]];

        *vec_push(&t->out->tables) = table->row;
        add_query(t->root_query, table);
    }
}

event_set batch_trace(const batch_plan *plan, const uint32_t *order, restore_trace *out)
{
    tracer t = {.plan = plan, .out = out, .next_id = plan->first_drawn_id};
    bool working = true;
    slicer s;

    *out = (restore_trace){0};
    slicer_open(&s, plan, order, plan->table_count, 0);
    while (slicer_next(&s, &t.root)) {
        if (!working && !t.root.starts_slice)
            continue;
        enter_root(&t);
        working = create_tables(&t, 0, t.root.count, 0);
    }
    slicer_close(&s);

    /* BR waits for all its workers, so one that hangs hides another's failure. */
    if (t.events & EVENT_BIT(BATCH_HANGS))
        out->result = RESTORE_HANGS;
    else if (t.events & EVENT_BIT(BATCH_FAILS))
        out->result = RESTORE_FAILS;
    return t.events;
}

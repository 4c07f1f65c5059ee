#include "analyzer/sim/batch/judge.h"

#include "analyzer/sim/batch/slicer.h"

/* Totals of a batch's first N tables. */
typedef struct running_sum {
    int64_t query[SIDE_COUNT];
    job_range range;

} running_sum;

typedef struct {
    const uint32_t *tables;
    const plan_database *db;
    uint32_t count;
} judged_batch;

void judge_open(order_judge *j, const batch_plan *plan)
{
    *j = (order_judge){.plan = plan, .sums = memory_new(plan_slice_size(plan) + 1U, sizeof *j->sums)};
}

void judge_close(order_judge *j)
{
    free(j->sums);
}

static job_range range_of(const order_judge *j, const judged_batch *batch, uint32_t begin, uint32_t end)
{
    const running_sum *from = &j->sums[begin];
    const running_sum *to = &j->sums[end];
    bool kept = j->plan->rules.halves_keep_query;
    job_range range;

    for (size_side side = 0; side < SIDE_COUNT; side++) {
        int64_t query = kept ? j->sums[batch->count].query[side] : to->query[side] - from->query[side];
        for (job_write w = 0; w < WRITE_COUNT; w++)
            range.bytes[w][side] =
                plan_envelope_bytes(batch->db, w, side) + query + to->range.bytes[w][side] - from->range.bytes[w][side];
    }
    return range;
}

static void mark_tables(order_judge *j, const uint32_t *tables, uint32_t count, event_set events)
{
    for (uint32_t i = 0; i < count; i++)

        j->table_events[tables[i]] |= (uint8_t)events;
}

static outlook judge_part(order_judge *j, const judged_batch *batch, uint32_t begin, uint32_t end)
{
    const batch_rules *rules = &j->plan->rules;
    uint32_t count = end - begin;
    outlook halves = {0};

    job_range range = range_of(j, batch, begin, end);
    job_paths paths = job_possible_paths(j->plan, &range);

    if (paths.synced || paths.cancelled)
        j->largest_update = MAX_OF(j->largest_update, range.bytes[WRITE_UPDATE][SIDE_HIGH]);
    if (paths.cancelled)
        j->cancelled_tables += count;
    if (j->table_events)
        mark_tables(j, batch->tables + begin, count, job_outlook(rules, paths, count, halves).may);
    if (job_may_submit_halves(rules, paths, count)) {
        halves = judge_part(j, batch, begin, begin + count / 2);
        if (!(halves.must & FATAL_EVENTS))
            halves = outlook_in_turn(halves, judge_part(j, batch, begin + count / 2, end));
    }
    return job_outlook(rules, paths, count, halves);
}

outlook judge_batch(order_judge *j, const uint32_t *tables, uint32_t count)
{
    const batch_plan *plan = j->plan;
    running_sum sum = {0};

    for (uint32_t i = 0; i < count; i++) {
        const plan_table *t = &plan->tables[tables[i]];

        sum.query[SIDE_LOW] += plan_query_bytes(t, SIDE_LOW);
        sum.query[SIDE_HIGH] += plan_query_bytes(t, SIDE_HIGH);

        for (job_write w = 0; w < WRITE_COUNT; w++) {
            sum.range.bytes[w][SIDE_LOW] += plan_table_bytes(t, w, SIDE_LOW);
            sum.range.bytes[w][SIDE_HIGH] += plan_table_bytes(t, w, SIDE_HIGH);
        }
        j->sums[i + 1] = sum;
    }

    judged_batch batch = {tables, &plan->databases[plan->tables[tables[0]].db], count};

    return judge_part(j, &batch, 0, count);
}

outlook judge_stretch(order_judge *j, const uint32_t *tables, uint32_t count, uint32_t offset)
{
    outlook all = {0};
    outlook worker = {0};
    root_batch batch;
    slicer s;

    slicer_open(&s, j->plan, tables, count, offset);
    while (slicer_next(&s, &batch)) {
        if (batch.starts_slice)
            worker = (outlook){0};
        if (!(worker.must & FATAL_EVENTS))
            worker = outlook_in_turn(worker, judge_batch(j, batch.tables, batch.count));
        all.may |= worker.may;
        all.must |= worker.must;
    }
    slicer_close(&s);
    return all;
}

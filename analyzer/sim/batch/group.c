#include "analyzer/sim/batch/group.h"

int64_t table_measure_of(const plan_table *t, measure m, size_side side)
{
    switch (m) {
    case MEASURE_SUBMIT_WHOLE:
        return plan_query_bytes(t, side) + plan_table_bytes(t, WRITE_SUBMIT, side);
    case MEASURE_UPDATE_WHOLE:
        return plan_query_bytes(t, side) + plan_table_bytes(t, WRITE_UPDATE, side);
    case MEASURE_QUERY:
        return plan_query_bytes(t, side);
    case MEASURE_GROWTH:
        return plan_table_bytes(t, WRITE_UPDATE, side) - plan_table_bytes(t, WRITE_SUBMIT, side);
    default:
        return plan_table_bytes(t, (job_write)m, side);
    }
}

static uint32_t largest_database(const batch_plan *plan)
{
    uint32_t largest = 0;

    for (uint32_t i = 0; i < plan->database_count; i++)
        largest = MAX_OF(largest, plan->databases[i].count);
    return largest;
}

void group_open(table_group *g, const batch_plan *plan)
{
    uint32_t largest = largest_database(plan);

    *g = (table_group){.plan = plan, .tables = memory_new(largest + 1U, sizeof *g->tables)};
    g->depth = (uint32_t)MIN_OF((uint64_t)largest, 2ULL * plan->batch_size);
}

void group_close(table_group *g)
{
    for (measure m = 0; m < MEASURE_COUNT; m++)
        for (size_side side = 0; side < SIDE_COUNT; side++)
            free(g->sums[m][side]);
    free(g->tables);
}

static void gather(table_group *g, bool divided, bool kept)
{

    g->count = 0;
    for (uint32_t i = g->db->first; i < g->db->first + g->db->count; i++)
        if (!divided || g->plan->tables[i].keeps_ids == kept)
            g->tables[g->count++] = i;
    g->largest_batch = MIN_OF(g->count, g->plan->batch_size);
    memset(g->summed, 0, sizeof g->summed);
}

bool group_next(table_group *g)
{
    bool divided = g->plan->rules.divides_by_kept_ids;
    uint32_t per_database = divided ? 2 : 1;

    while (g->next / per_database < g->plan->database_count) {
        uint32_t at = g->next++;

        g->db_index = at / per_database;
        g->db = &g->plan->databases[g->db_index];
        gather(g, divided, at % 2 == 0);
        if (g->count)
            return true;
    }
    return false;
}

static void sift_down(int64_t *heap, uint32_t count, uint32_t at)
{
    int64_t value = heap[at];

    for (uint32_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= value)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = value;
}

/* Puts the `count` most extreme values into `out`, most extreme first. The low side is negated,
 * so that one min-heap serves both. */
static void select_extremes(const table_group *g, measure m, size_side side, int64_t *out, uint32_t count)
{
    int64_t sign = side == SIDE_HIGH ? 1 : -1;

    for (uint32_t i = 0; i < count; i++)
        out[i] = sign * table_measure_of(&g->plan->tables[g->tables[i]], m, side);
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(out, count, i);
    for (uint32_t i = count; i < g->count; i++) {
        int64_t value = sign * table_measure_of(&g->plan->tables[g->tables[i]], m, side);

        if (value > out[0]) {
            out[0] = value;
            sift_down(out, count, 0);
        }
    }
    while (count-- > 0) {
        int64_t least = out[0];

        out[0] = out[count];
        sift_down(out, count, 0);
        out[count] = sign * least;
    }
}

int64_t group_sum(table_group *g, measure m, size_side side, uint32_t count)
{
    if (!g->sums[m][side])
        g->sums[m][side] = memory_new(g->depth + 1U, sizeof(int64_t));

    int64_t *sums = g->sums[m][side];

    if (!g->summed[m][side]) {
        uint32_t depth = MIN_OF(g->count, g->depth);

        select_extremes(g, m, side, sums + 1, depth);
        for (uint32_t i = 1; i <= depth; i++)
            sums[i] += sums[i - 1];
        g->summed[m][side] = true;
    }
    return sums[count];
}

int64_t group_row_bound(table_group *g, job_write write, size_side side, uint32_t root_count, uint32_t count)
{
    int64_t bytes = group_sum(g, whole_measure(write), side, count);

    if (g->plan->rules.halves_keep_query && count < root_count) {
        /* Two ways to add up the same row; each is a bound, so the tighter one holds. */
        int64_t by_table = bytes + group_sum(g, MEASURE_QUERY, side, root_count - count);
        int64_t by_part = group_sum(g, (measure)write, side, count) + group_sum(g, MEASURE_QUERY, side, root_count);

        bytes = side == SIDE_HIGH ? MIN_OF(by_table, by_part) : MAX_OF(by_table, by_part);
    }
    return plan_envelope_bytes(g->db, write, side) + bytes;
}

bool group_may_overflow(table_group *g, uint32_t count)
{
    return group_row_bound(g, WRITE_UPDATE, SIDE_HIGH, count, count) > g->plan->limit[WRITE_UPDATE] ||
           group_row_bound(g, WRITE_SUBMIT, SIDE_HIGH, count, count) > g->plan->limit[WRITE_SUBMIT];
}

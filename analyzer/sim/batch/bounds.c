#include "analyzer/sim/batch/bounds.h"

#include <limits.h>

#define NOT_WORKED_OUT UINT_MAX

enum {
    MAX_SPLIT_DEPTH = 33,
    /* A piece that can have more sizes than this is taken to have any, which keeps huge batch sizes linear. */
    MOST_SIZES_TOLD_APART = 256,
};

/* Halving gives two sizes at each depth, one odd and one even. */
typedef struct {
    uint32_t root_count;
    outlook parts[MAX_SPLIT_DEPTH][2];
} split_memo;

void layout_batch_sizes(const table_group *g, layout l, batch_sizes out[LAYOUT_PIECES])
{
    uint32_t pieces[LAYOUT_PIECES] = {l.head, l.full ? g->plan->batch_size : 0, l.tail};
    uint32_t others = g->db->count - g->count;

    for (int i = 0; i < LAYOUT_PIECES; i++)
        out[i] = (batch_sizes){pieces[i] - MIN_OF(pieces[i], others), MIN_OF(pieces[i], g->count)};
}

void bounds_open(group_bounds *b, table_group *g)
{
    size_t sizes = g->largest_batch + 1U;

    *b = (group_bounds){.group = g, .at_any_size = NOT_WORKED_OUT, .by_size = memory_new(sizes, sizeof *b->by_size)};
    memset(b->by_size, 0xff, sizes * sizeof *b->by_size);
    for (uint32_t i = 0; i < g->count; i++) {
        const plan_table *t = &g->plan->tables[g->tables[i]];
        double growth = (double)table_measure_of(t, MEASURE_GROWTH, SIDE_HIGH);
        double submitted = (double)MAX_OF(table_measure_of(t, MEASURE_SUBMIT_WHOLE, SIDE_LOW), 1);

        b->growth_rate = MAX_OF(b->growth_rate, growth / submitted);
    }
}

void bounds_close(group_bounds *b)
{
    free(b->by_size);
}

/* A job that is updated did fit at submit, which caps its size whichever tables it holds. */
static int64_t update_cap(const group_bounds *b, uint32_t root_count, uint32_t count)
{
    table_group *g = b->group;
    int64_t room = g->plan->limit[WRITE_SUBMIT] - plan_envelope_bytes(g->db, WRITE_SUBMIT, SIDE_LOW);
    int64_t own = room;

    if (g->plan->rules.halves_keep_query)
        own -= group_sum(g, MEASURE_QUERY, SIDE_LOW, root_count - count);

    int64_t growth =
        MIN_OF(group_sum(g, MEASURE_GROWTH, SIDE_HIGH, count), (int64_t)(b->growth_rate * (double)MAX_OF(own, 0)) + 1);

    return plan_envelope_bytes(g->db, WRITE_UPDATE, SIDE_HIGH) + room + growth;
}

static outlook bound_part(group_bounds *b, split_memo *memo, unsigned depth, uint32_t count)
{
    const batch_plan *plan = b->group->plan;
    outlook *known = &memo->parts[depth][count % 2];
    outlook halves = {0};
    job_range range;

    if (known->may != NOT_WORKED_OUT)
        return *known;
    for (job_write w = 0; w < WRITE_COUNT; w++)
        for (size_side side = 0; side < SIDE_COUNT; side++)
            range.bytes[w][side] = group_row_bound(b->group, w, side, memo->root_count, count);

    int64_t *update = &range.bytes[WRITE_UPDATE][SIDE_HIGH];

    *update = MIN_OF(*update, update_cap(b, memo->root_count, count));

    job_paths paths = job_possible_paths(plan, &range);

    if (paths.synced || paths.cancelled)
        b->largest_update = MAX_OF(b->largest_update, *update);

    if (job_may_submit_halves(&plan->rules, paths, count))
        halves = outlook_in_turn(bound_part(b, memo, depth + 1, count / 2),
                                 bound_part(b, memo, depth + 1, count - count / 2));
    *known = job_outlook(&plan->rules, paths, count, halves);
    return *known;
}

outlook bounds_of_batch(group_bounds *b, uint32_t count)
{
    if (b->by_size[count].may == NOT_WORKED_OUT) {
        split_memo memo = {.root_count = count};

        memset(memo.parts, 0xff, sizeof memo.parts);
        b->by_size[count] = bound_part(b, &memo, 0, count);
    }
    return b->by_size[count];
}

static outlook bounds_of_sizes(group_bounds *b, batch_sizes sizes)
{
    outlook all = {.must = sizes.least > 0 ? ALL_EVENTS : 0};

    for (uint32_t count = MAX_OF(sizes.least, 1U); count <= sizes.most; count++) {
        outlook batch = bounds_of_batch(b, count);
        all.may |= batch.may;
        all.must &= batch.must;
    }
    return all;
}

static outlook bounds_of_piece(group_bounds *b, batch_sizes sizes)
{
    if (sizes.most - sizes.least <= MOST_SIZES_TOLD_APART)
        return bounds_of_sizes(b, sizes);
    if (b->at_any_size == NOT_WORKED_OUT)
        b->at_any_size = bounds_of_sizes(b, (batch_sizes){0, b->group->largest_batch}).may;
    return (outlook){.may = b->at_any_size};
}

outlook bounds_of_layout(group_bounds *b, layout l)
{
    batch_sizes sizes[LAYOUT_PIECES];
    outlook all = {0};

    layout_batch_sizes(b->group, l, sizes);
    for (int i = 0; i < LAYOUT_PIECES; i++) {
        outlook piece = bounds_of_piece(b, sizes[i]);
        all.may |= piece.may;
        all.must |= piece.must;
    }
    return all;
}

/* Whether table `t` and `mates` others can pass a limit, in the group's largest batch. */
static bool may_overflow_with(table_group *g, const plan_table *t, uint32_t mates)
{
    uint32_t rest = g->plan->rules.halves_keep_query ? g->largest_batch - 1 : mates;

    for (job_write w = 0; w < WRITE_COUNT; w++)
        if (table_measure_of(t, whole_measure(w), SIDE_HIGH) + group_row_bound(g, w, SIDE_HIGH, rest, mates) >
            g->plan->limit[w])
            return true;
    return false;
}

void bounds_mark_tables(table_group *g, event_set events, uint8_t *table_events)
{
    /* Where BR splits, only a table that is too large by itself fails. */
    event_set alone = g->plan->rules.splits ? EVENT_BIT(BATCH_FAILS) : 0;

    for (uint32_t i = 0; i < g->count; i++) {
        const plan_table *t = &g->plan->tables[g->tables[i]];

        if (!may_overflow_with(g, t, g->largest_batch - 1))
            continue;
        table_events[g->tables[i]] |= (uint8_t)(may_overflow_with(g, t, 0) ? events : events & ~alone);
    }
}

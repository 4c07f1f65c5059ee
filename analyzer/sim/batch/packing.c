/* Builds the orders that sampling is unlikely to meet: tables of like weight, packed into one batch. */
#include "analyzer/sim/batch/bounds.h"
#include "analyzer/sim/batch/search.h"

/* The heaviest tables may be too heavy to be submitted, so lighter runs are tried too. */
enum { RUNS_TRIED = 16 };

typedef struct {
    order_search *search;
    table_group group; /* its tables are sorted, heaviest first */
    offset_finder offsets;
    arrangement arrangement;
    uint32_t *batch, *leading;
} packer;

static bool is_finished(const packer *p)
{
    return p->search->budget < 0 || !search_missing(p->search, WITNESS_SHOWN);
}

/* Tries the batch alone, and if it shows something new, as the piece at place `at` of the layout. */
static void try_batch(packer *p, uint32_t count, layout l, uint32_t at)
{
    order_search *s = p->search;
    s->budget -= count;
    if (!(judge_batch(&s->judge, p->batch, count).may & search_missing(s, WITNESS_SHOWN)))
        return;

    uint32_t leading = offsets_prefix(&p->offsets, l, p->leading);
    p->leading[leading++] = p->group.db_index;
    arrangement_lead_with(&p->arrangement, p->leading, leading);
    arrangement_place(&p->arrangement, p->batch, count, at);
    search_try(s, arrangement_order(&p->arrangement));
}

static void try_runs(packer *p, uint32_t count, layout l, uint32_t at)
{
    uint32_t spare = p->group.count - count;
    uint32_t step = spare / RUNS_TRIED + 1;

    for (uint32_t start = 0; start <= spare && !is_finished(p); start += step) {
        memcpy(p->batch, p->group.tables + start, count * sizeof *p->batch);
        try_batch(p, count, l, at);
        /* Second halves are the larger ones. */
        order_reverse(p->batch, count);
        try_batch(p, count, l, at);
    }
}

static void pack_group(packer *p, measure weight)
{
    table_group *g = &p->group;
    bool *tried = NEW_ARRAY(bool, g->largest_batch + 1U);
    group_bounds bounds;

    order_heaviest_first(g->plan, g->tables, g->count, weight);
    bounds_open(&bounds, g);
    offsets_find(&p->offsets, g->db_index);
    for (layout l = {0}; !is_finished(p) && offsets_next_layout(&p->offsets, &l);) {
        uint32_t places[LAYOUT_PIECES] = {0, l.head, g->db->count - l.tail};
        batch_sizes sizes[LAYOUT_PIECES];

        layout_batch_sizes(g, l, sizes);
        for (int i = 0; i < LAYOUT_PIECES; i++) {
            uint32_t count = sizes[i].most;
            if (count && !tried[count] &&
                (bounds_of_batch(&bounds, count).may & search_missing(p->search, WITNESS_SHOWN)))
                try_runs(p, count, l, places[i]);
            tried[count] = true;
        }
    }
    bounds_close(&bounds);
    free(tried);
}

void search_by_packing(order_search *s)
{
    packer p = {.search = s,
                .batch = NEW_ARRAY(uint32_t, plan_slice_size(s->plan)),
                .leading = NEW_ARRAY(uint32_t, s->plan->database_count)};

    s->budget = BATCH_SEARCH_BUDGET;
    arrangement_open(&p.arrangement, s->plan);
    offsets_open(&p.offsets, s->plan);
    for (group_open(&p.group, s->plan); !is_finished(&p) && group_next(&p.group);) {
        if (!s->survey->risky[p.group.db_index])
            continue;
        pack_group(&p, MEASURE_UPDATE_WHOLE);
        if (!is_finished(&p))
            pack_group(&p, MEASURE_QUERY);
    }
    s->stopped_short |= s->budget < 0;
    group_close(&p.group);
    offsets_close(&p.offsets);
    arrangement_close(&p.arrangement);
    free(p.batch);
    free(p.leading);
}

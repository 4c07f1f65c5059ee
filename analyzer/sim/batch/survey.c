#include "analyzer/sim/batch/survey.h"

#include "analyzer/sim/batch/judge.h"
#include "analyzer/sim/batch/order.h"
#include "analyzer/sim/batch/proof.h"

static outlook survey_group(table_group *g, offset_finder *offsets, survey *out)
{
    outlook all = {.must = ALL_EVENTS};
    group_bounds bounds;
    group_proof proof;

    bounds_open(&bounds, g);
    proof_init(&proof, g);
    offsets_find(offsets, g->db_index);
    for (layout l = {0}; offsets_next_layout(offsets, &l);) {
        outlook here = bounds_of_layout(&bounds, l);
        all.may |= here.may;
        if (all.must)
            all.must &= (here.must | proof_of_layout(&proof, l, here.may)) & here.may;
    }
    out->largest_update = MAX_OF(out->largest_update, bounds.largest_update);
    out->risky[g->db_index] |= all.may != 0;
    bounds_mark_tables(g, all.may, out->table_events);
    bounds_close(&bounds);
    return all;
}

/* Two groups can share a slice, in either order, so either one's failure may keep the other from its turn. */
static outlook in_either_turn(outlook a, outlook b)
{
    return (outlook){a.may | b.may,
                     outlook_in_turn((outlook){a.may, 0}, b).must | outlook_in_turn((outlook){b.may, 0}, a).must};
}

static void survey_all_orders(const batch_plan *plan, survey *out)
{
    offset_finder offsets;
    table_group g;

    offsets_open(&offsets, plan);
    for (group_open(&g, plan); group_next(&g);) {
        uint32_t count = g.largest_batch;
        if (group_may_overflow(&g, count))
            out->outlook = in_either_turn(out->outlook, survey_group(&g, &offsets, out));
        else
            out->largest_update =
                MAX_OF(out->largest_update, group_row_bound(&g, WRITE_UPDATE, SIDE_HIGH, count, count));
    }
    out->stopped_short = offsets.everywhere;
    group_close(&g);
    offsets_close(&offsets);
}

static void survey_fixed_order(const batch_plan *plan, survey *out)
{
    uint32_t *order = order_identity(plan->table_count);
    order_judge j;

    judge_open(&j, plan);
    j.table_events = out->table_events;
    out->outlook = judge_order(&j, order);
    out->largest_update = j.largest_update;
    judge_close(&j);
    free(order);
}

void survey_plan(const batch_plan *plan, survey *out)
{
    *out =
        (survey){.table_events = NEW_ARRAY(uint8_t, plan->table_count), .risky = NEW_ARRAY(bool, plan->database_count)};
    if (plan->rules.fixed_order)
        survey_fixed_order(plan, out);
    else
        survey_all_orders(plan, out);
}

void survey_free(survey *s)
{
    free(s->table_events);
    free(s->risky);
}

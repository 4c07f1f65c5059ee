#include "analyzer/sim/batch/safe_size.h"

#include "analyzer/sim/batch/search.h"

static bool is_safe_in_plan_order(const batch_plan *plan)
{
    uint32_t *order = order_identity(plan->table_count);
    order_judge j;

    judge_open(&j, plan);
    bool safe = !judge_order(&j, order).may;
    judge_close(&j);
    free(order);
    return safe;
}

bool batch_singles_are_safe(const batch_plan *singles)
{
    return is_safe_in_plan_order(singles);
}

/* A batch of this many tables is too large at submit, whichever they are. */
static uint32_t hopeless_size(const batch_plan *plan)
{
    int64_t lightest = plan->limit[WRITE_SUBMIT];
    for (uint32_t i = 0; i < plan->table_count; i++)
        lightest = MIN_OF(lightest, table_measure_of(&plan->tables[i], MEASURE_SUBMIT_WHOLE, SIDE_HIGH));
    return (uint32_t)(plan->limit[WRITE_SUBMIT] / MAX_OF(lightest, 1)) + 1;
}

/* Any database may come first, with its heaviest tables in front. */
static int64_t largest_safe_in_any_order(batch_plan plan)
{
    uint32_t first_unsafe = UINT32_MAX;
    table_group g;

    plan.batch_size = hopeless_size(&plan);
    for (group_open(&g, &plan); group_next(&g);)
        for (uint32_t count = MIN_OF(g.largest_batch, first_unsafe - 1); count > 0 && group_may_overflow(&g, count);
             count--)
            first_unsafe = count;
    group_close(&g);
    return first_unsafe == UINT32_MAX ? EVERY_SIZE_IS_SAFE : (int64_t)MAX_OF(first_unsafe - 1, 1U);
}

int64_t batch_largest_safe_size(const batch_plan *batched)
{
    batch_plan plan = *batched;

    /* Some target has used none of the ids, or all, and then no slice is divided. */
    plan.rules.divides_by_kept_ids = false;
    int64_t safe = largest_safe_in_any_order(plan);
    if (!plan.rules.fixed_order || safe == EVERY_SIZE_IS_SAFE)
        return safe;

    for (int64_t budget = BATCH_SEARCH_BUDGET; budget > 0; budget -= plan.table_count, safe++) {
        plan.batch_size = (uint32_t)safe + 1;
        if (!is_safe_in_plan_order(&plan))
            break;
        if (plan.batch_size >= plan.table_count)
            return EVERY_SIZE_IS_SAFE;
    }
    return safe;
}

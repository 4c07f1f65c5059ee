/* Judges one order quickly, allowing for the model's error. trace.h tells the same story in
 * full, from the best estimate of each size. */
#pragma once

#include "analyzer/sim/batch/outlook.h"

typedef struct {
    const batch_plan *plan;
    /* If set, gets for each table of the plan the events that may involve it. */
    uint8_t *table_events;
    /* Over all calls: the largest update that may be reached, and the tables of those that may
     * be too large. */
    int64_t largest_update;
    uint64_t cancelled_tables;
    struct running_sum *sums;
} order_judge;

void judge_open(order_judge *j, const batch_plan *plan);
void judge_close(order_judge *j);

/* `tables` are of one database, and no more than a slice. */
outlook judge_batch(order_judge *j, const uint32_t *tables, uint32_t count);

/* A stretch of an order that begins `offset` places into a slice. */
outlook judge_stretch(order_judge *j, const uint32_t *tables, uint32_t count, uint32_t offset);

static inline outlook judge_order(order_judge *j, const uint32_t *order)
{
    return judge_stretch(j, order, j->plan->table_count, 0);
}

/* Tables that can share a batch: those of one database or, where BR divides its slices, those
 * of them that keep their ids, or that do not. Gives the extreme sizes over all their subsets. */
#pragma once

#include "analyzer/sim/batch/outlook.h"

/* What is summed per table. The _WHOLE measures include the table's query text. */
typedef enum {
    MEASURE_SUBMIT = WRITE_SUBMIT,
    MEASURE_UPDATE = WRITE_UPDATE,
    MEASURE_SUBMIT_WHOLE,
    MEASURE_UPDATE_WHOLE,
    MEASURE_QUERY,
    MEASURE_GROWTH, /* from submit to update */
    MEASURE_COUNT
} measure;

typedef struct {
    const batch_plan *plan;
    const plan_database *db;
    uint32_t db_index;
    uint32_t *tables; /* indexes into the plan */
    uint32_t count;
    uint32_t largest_batch;

    /* Private: the walk, and sums that are worked out when first asked for. */
    uint32_t next, depth;
    bool summed[MEASURE_COUNT][SIDE_COUNT];
    int64_t *sums[MEASURE_COUNT][SIDE_COUNT];
} table_group;

/* Visits each group that has a table: open, then `while (group_next(&g))`. */
void group_open(table_group *g, const batch_plan *plan);
bool group_next(table_group *g);
void group_close(table_group *g);

static inline measure whole_measure(job_write write)
{
    return write == WRITE_SUBMIT ? MEASURE_SUBMIT_WHOLE : MEASURE_UPDATE_WHOLE;
}

int64_t table_measure_of(const plan_table *t, measure m, size_side side);

/* The least or the most that `count` tables come to; `count` is at most two slices. */
int64_t group_sum(table_group *g, measure m, size_side side, uint32_t count);

/* A bound on the row of any `count` tables that are part of any batch of `root_count`. */
int64_t group_row_bound(table_group *g, job_write write, size_side side, uint32_t root_count, uint32_t count);

/* Whether some batch of `count` tables may pass a limit. */
bool group_may_overflow(table_group *g, uint32_t count);

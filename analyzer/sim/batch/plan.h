/* A restore's table creation, reduced to numbers: what each table adds to a job's row, the
 * limits, and what BR and the DDL owner do with a row that is too large. */
#pragma once

#include "analyzer/model/forecast.h"
#include "formats/base/memory.h"
#include "formats/base/slice.h"
#include "formats/base/status.h"

/* The model's error, which is what the recordings confirm: this much per row, and per table. */
enum { BATCH_ROW_ERROR = 128, BATCH_TABLE_ERROR = 4 };

/* A job's row is written twice, and the second write holds each TableInfo twice. */
typedef enum { WRITE_SUBMIT, WRITE_UPDATE, WRITE_COUNT } job_write;

typedef struct {
    uint32_t row;                /* in the backup's table relation */
    uint32_t db;                 /* in batch_plan.databases */
    uint32_t query, query_more;  /* its CREATE text, and how much longer that may be */
    uint32_t bytes[WRITE_COUNT]; /* less the query; drawn ids count as the shortest possible */
    uint32_t less, more;         /* how far one copy of its TableInfo may be from the estimate */
    uint32_t ids;                /* its own and its partitions' */
    bool keeps_ids;

} plan_table;

typedef struct {
    uint32_t first, count;          /* in batch_plan.tables */
    uint32_t envelope[WRITE_COUNT]; /* the row of a job with no table and no query */
} plan_database;

typedef struct {
    bool splits;
    bool halves_keep_query;
    bool divides_by_kept_ids;
    bool draws_unused_ids;
    bool fixed_order; /* BR takes the tables as the plan lists them, or their order is moot */
    bool commits_cancelled;
    bool cancelled_blocks;
} batch_rules;

typedef struct {
    plan_table *tables; /* database by database */
    plan_database *databases;
    uint32_t table_count, database_count;
    uint32_t batch_size; /* at least 1 */
    int64_t limit[WRITE_COUNT];
    int64_t first_drawn_id;
    batch_rules rules;
    bool tables_exist; /* in the target, so no job is sent */
} batch_plan;

/* Which end of a size's error to take. */
typedef enum { SIDE_LOW, SIDE_HIGH, SIDE_COUNT } size_side;

static inline int64_t plan_table_bytes(const plan_table *t, job_write write, size_side side)
{
    int64_t copies = write == WRITE_UPDATE ? 2 : 1;

    return t->bytes[write] + copies * (side == SIDE_HIGH ? (int64_t)t->more : -(int64_t)t->less);
}

static inline int64_t plan_query_bytes(const plan_table *t, size_side side)
{
    return (int64_t)t->query + (side == SIDE_HIGH ? t->query_more : 0);
}

static inline int64_t plan_envelope_bytes(const plan_database *db, job_write write, size_side side)
{
    return (int64_t)db->envelope[write] + (side == SIDE_HIGH ? BATCH_ROW_ERROR : -BATCH_ROW_ERROR);
}

/* The most tables that one slice can hold. */
static inline uint32_t plan_slice_size(const batch_plan *plan)
{
    return MAX_OF(MIN_OF(plan->batch_size, plan->table_count), 1U);
}

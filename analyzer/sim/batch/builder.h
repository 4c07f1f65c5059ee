/* Builds a plan from the tables' measures and the releases. */
#pragma once

#include "analyzer/sim/batch/job_size.h"

typedef struct {
    settings settings;        /* the releases must be known */
    unsigned dialect_options; /* those of dialect.h that are known to hold */
    bool any_ids;             /* let the upper sizes hold whatever ids the target has used */

    /* About all the tables, before any is added: see plan_request_count(). */
    uint32_t table_count, database_count;
    int64_t highest_id, id_count;
    uint32_t created_databases;
} plan_request;

void plan_request_count(plan_request *request, const table_measure *table);

enum { REMEMBERED_SHAPES = 1024 };

/* The sizes that one line of terms gives to a made-up base. Tables of like shape share it. */
typedef struct {
    const char *terms;
    table_sizes sizes[SIDE_COUNT];
} table_shape;

typedef struct {
    batch_plan *plan;
    job_format format;
    job_header header;
    int64_t first_kept_id;
    int64_t longest_drawn_id; /* in digits */
    bool any_ids;
    dialect br[SIDE_COUNT], owner[SIDE_COUNT]; /* the likeliest options, and those that give the most bytes */
    job_table_cost costs[WRITE_COUNT];
    bool keeps_ids_one_by_one;
    table_shape shapes[REMEMBERED_SHAPES];
} plan_builder;

/* Then add each database followed by its tables, in the order of their ids. Intern the measures' terms. */
void plan_begin(plan_builder *b, const plan_request *request, batch_plan *plan);
void plan_add_database(plan_builder *b, slice name);
void plan_add_table(plan_builder *b, uint32_t row, const table_measure *measured);

void plan_free(batch_plan *plan);

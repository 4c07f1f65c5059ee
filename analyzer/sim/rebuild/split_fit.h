/*
 * Works out which tables each job of one batch held. Every job carries the whole batch's query, which gives the order
 * of the tables. BR halves a batch depth first, so the jobs, in order, are nodes of one known tree. This finds the ways
 * to place them in it that agree with the evidence.
 */
#pragma once

#include "formats/base/id_map.h"

typedef struct {
    uint32_t start, count; /* among the batch's tables */
} table_span;

typedef enum {
    FIT_SYNCED,
    FIT_TOO_LARGE, /* cancelled with error 8025 */
    FIT_EXISTS,    /* cancelled for another reason: after a split, that its tables exist */
    FIT_CANCELLED, /* for one reason or the other */
    FIT_UNKNOWN,
} fit_outcome;

typedef struct {
    fit_outcome outcome;
    uint32_t count;       /* of its tables; 0 if unknown */
    uint32_t first, last; /* a table's place in the batch; NO_ROW if unknown */

    table_span span;   /* result: its node in one placing */
    table_span always; /* result: the tables that it has in every placing */
    bool is_too_large; /* result: in that one placing */
} fit_job;

typedef struct {
    uint32_t table_count;
    fit_job *jobs;
    uint32_t job_count;
    bool owner_commits; /* a job that is too large creates its tables, so its halves create nothing */
    bool is_whole;      /* the jobs account for the batch to its end */
    bool may_skip;      /* a node may have no job in the evidence */
    bool may_shrink;    /* a job may lack those of its node's tables that existed before the restore */

    /* Whether the node can have been refused at submit just before job number `job`, or else can have been sent. */
    bool (*allows)(const void *context, uint32_t job, table_span node, bool is_refused);
    const void *context;
} split_fit;

/* False, leaving the results empty, if no placing agrees with the evidence or the search passes its bound. */
bool split_fit_solve(const split_fit *fit);

static inline table_span span_left(table_span s)
{
    return (table_span){s.start, s.count / 2};
}
static inline table_span span_right(table_span s)
{
    return (table_span){s.start + s.count / 2, s.count - s.count / 2};
}

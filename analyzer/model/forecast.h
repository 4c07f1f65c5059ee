/* What the simulation expects of a restore's table creation: one order in full, and what holds over all orders. */
#pragma once

#include "analyzer/model/case.h"
#include "formats/base/json_writer.h"

/* Row numbers in the relation of backup tables. */
typedef VEC(uint32_t) table_rows;

typedef enum {
    OUTCOME_SYNCED,
    OUTCOME_REJECTED,  /* too large at submit: no job is filed */
    OUTCOME_CANCELLED, /* too large at update */
    OUTCOME_SKIPPED,   /* its tables exist already */
} batch_outcome;

typedef enum { RESTORE_SUCCEEDS, RESTORE_FAILS, RESTORE_HANGS } restore_result;

enum { BATCH_NOT_WRITTEN = -1 };

/* A node of the split tree. Its tables are of one database. */
typedef struct {
    uint32_t first, count;              /* in restore_trace.tables */
    int64_t submit_bytes, update_bytes; /* key plus value of the job's row, or BATCH_NOT_WRITTEN */
    uint8_t depth;                      /* 0 for a batch as BR first submits it */
    uint8_t outcome;                    /* a batch_outcome */
    bool borderline;                    /* a size is nearer its limit than the model's error */
} batch_attempt;

typedef struct {
    table_rows tables;
    VEC(batch_attempt) attempts; /* in order, a parent before its halves */
    table_rows lost;             /* created by a job that ends cancelled */
    restore_result result;
} restore_trace;

/* From mildest to worst. */
typedef enum {
    BATCH_SPLITS,
    BATCH_CANCELLED_JOB, /* and its tables are rolled back */
    BATCH_LOSES_HISTORY,
    BATCH_FAILS,
    BATCH_HANGS,
    BATCH_EVENT_COUNT
} batch_event;

typedef enum {
    CHANCE_RULED_OUT,
    CHANCE_UNDECIDED, /* no bound rules it out, and no order was found that shows it */
    CHANCE_RARE,      /* an order shows it, but no random one did */
    CHANCE_SAMPLED,
    CHANCE_CERTAIN,
} event_chance;

/* An order, and the batch in it that makes the point. */
typedef struct {
    table_rows order;    /* empty if none was found */
    batch_attempt batch; /* `first` has no meaning here */
    uint32_t table;      /* the batch's first */
    uint32_t lost_count; /* in the whole order */
} order_example;

typedef struct {
    event_chance chance;
    uint32_t hits; /* among the sampled orders */
    order_example example;
    bool borderline;    /* the example shows it only within the model's error */
    table_rows at_risk; /* every table that some order may involve */
} event_forecast;

enum { EVERY_SIZE_IS_SAFE = -1 };

typedef struct {
    uint32_t batch_size; /* in effect: 1 if this BR does not batch */
    int64_t submit_limit, update_limit;
    bool one_order; /* BR's order is fixed, or cannot matter */

    event_forecast events[BATCH_EVENT_COUNT];
    uint32_t samples;
    bool stopped_short; /* the search ran out of budget */

    int64_t safe_batch_size;  /* 0 if none is, or EVERY_SIZE_IS_SAFE */
    int64_t sufficient_limit; /* the least txn-entry-size-limit under which no job is cancelled; 0 if none would do */

    uint32_t largest_table;
    order_example heaviest; /* the batch that comes nearest a limit, or passes it furthest */
    restore_trace trace;    /* of the worst order found */
} restore_forecast;

extern const attachment_kind restore_forecast_kind;

/* For the restored backup, after STAGE_SIMULATE. NULL in phase `after`, and without a whole backup and a target. */
static inline const restore_forecast *restore_forecast_of(const case_model *c)
{
    return case_attached(c, &restore_forecast_kind);
}

const char *batch_outcome_name(batch_outcome outcome);
const char *restore_result_name(restore_result result);

/* The share of its limit that the fuller of the attempt's two writes takes: above 1 if it is too large. */
double batch_attempt_load(const batch_attempt *attempt, int64_t submit_limit, int64_t update_limit);

/* null if every size is safe. */
void forecast_put_safe_batch_size(const restore_forecast *forecast, json_writer *w, const char *key);

void restore_trace_free(restore_trace *trace);
void restore_forecast_free(restore_forecast *forecast);

/* These two are valid after STAGE_SELECT. The first gives a clause on why no restore can be simulated, or NULL. */
const char *forecast_obstacle(const case_model *c);

/* An incremental restore finds its tables there, from earlier backups and the DDL that it replays. So does --no-schema.
 */
bool restore_creates_no_table(const case_model *c);

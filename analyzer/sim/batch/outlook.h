/* What becomes of a batch whose size is known only to lie in a range. The same logic serves one
 * order, where the range is the model's error, and all orders, where it spans every subset. */
#pragma once

#include "analyzer/sim/batch/plan.h"

/* Bit N stands for batch_event N. */
typedef unsigned event_set;

#define EVENT_BIT(event) (1U << (unsigned)(event))
#define ALL_EVENTS (EVENT_BIT(BATCH_EVENT_COUNT) - 1)
#define FATAL_EVENTS (EVENT_BIT(BATCH_FAILS) | EVENT_BIT(BATCH_HANGS))

typedef struct {
    event_set may;  /* happens for some size in the range */
    event_set must; /* happens for every size in the range */
} outlook;

typedef struct {
    int64_t bytes[WRITE_COUNT][SIDE_COUNT];
} job_range;

typedef struct {
    bool rejected, cancelled, synced;
} job_paths;

job_paths job_possible_paths(const batch_plan *plan, const job_range *range);

/* Whether BR may go on to submit the halves of this batch of `count` tables. */
bool job_may_submit_halves(const batch_rules *rules, job_paths paths, uint32_t count);

/* `halves` is read only where job_may_submit_halves() holds. */
outlook job_outlook(const batch_rules *rules, job_paths paths, uint32_t count, outlook halves);

/* One worker does `first`, then `second` unless it has failed or hangs. */
outlook outlook_in_turn(outlook first, outlook second);

/* The event that a job cancelled at update stands for. */
batch_event cancellation_event(const batch_rules *rules);

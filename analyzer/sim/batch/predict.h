/* Speaks about all orders: bounds and proofs first, then a search for what they leave open. */
#pragma once

#include "analyzer/sim/batch/plan.h"

/* Fills in what needs no order: the batch size, the limits and the largest table. */
void plan_describe(const batch_plan *plan, restore_forecast *out);

/* Fills all of `out` but `safe_batch_size`. */
void batch_predict(const batch_plan *plan, restore_forecast *out);

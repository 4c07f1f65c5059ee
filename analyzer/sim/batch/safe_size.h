/* The largest batch size at which, and below which, nothing can happen in any order. */
#pragma once

#include "analyzer/sim/batch/plan.h"

/* Whether nothing can happen at batch size 1. `singles` is the plan for that size. */
bool batch_singles_are_safe(const batch_plan *singles);

/* For when they are: 1 or more, or EVERY_SIZE_IS_SAFE. `batched` is a plan for any size above 1. */
int64_t batch_largest_safe_size(const batch_plan *batched);

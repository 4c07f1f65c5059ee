/* Plays one order through, attempt by attempt, from the best estimate of each size. */
#pragma once

#include "analyzer/sim/batch/outlook.h"

/* Fills `out`, to be freed with restore_trace_free(), and returns what happened. */
event_set batch_trace(const batch_plan *plan, const uint32_t *order, restore_trace *out);

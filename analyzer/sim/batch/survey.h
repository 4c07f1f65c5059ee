/* What bounds and proofs alone say about all orders. */
#pragma once

#include "analyzer/sim/batch/outlook.h"

typedef struct {
    outlook outlook;
    uint8_t *table_events; /* by table of the plan: what may involve it */
    bool *risky;           /* by database: whether anything may happen to it */
    int64_t largest_update;
    bool stopped_short;
} survey;

void survey_plan(const batch_plan *plan, survey *out);
void survey_free(survey *s);

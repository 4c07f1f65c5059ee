/* The findings of an earlier report, matched by rule and table, or by job where there is no table. */
#pragma once

#include "analyzer/model/finding.h"

/* A zeroed one is empty. */
typedef struct {
    string_pool keys;
} baseline;

void baseline_add(baseline *known, const finding *f);

/* False if the finding names any table or job that the baseline lacks, or has grown more severe. */
bool baseline_covers(const baseline *known, const finding *f);

void baseline_free(baseline *known);

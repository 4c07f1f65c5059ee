/* Turns findings and skipped checks into a verdict. */
#pragma once

#include "analyzer/model/baseline.h"
#include "analyzer/model/result.h"

typedef VEC(const char *) rule_names; /* ids or groups */

typedef struct {
    severity fail_on;
    rule_names ignored, required;
    baseline known;
} gate;

void gate_decide(const gate *wanted, result *r);
void gate_free(gate *wanted);

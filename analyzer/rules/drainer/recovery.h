/* The steps that get a stopped drainer running again. */
#pragma once

#include "analyzer/model/audit.h"

typedef struct {
    int64_t job_id; /* 0 if it stopped at a row change */
    job_type type;
    stop_cause cause;
    bool has_stopped; /* else it may still be running */
} drainer_halt;

void recovery_advise(const case_model *c, finding *f, drainer_halt halt);

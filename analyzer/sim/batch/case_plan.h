/* The plan of the restore that a case describes. Valid after STAGE_SELECT, if forecast_obstacle() finds none. */
#pragma once

#include "analyzer/sim/batch/builder.h"

typedef struct {
    const case_model *c;
    table_rows tables; /* the selected ones, by database id, then table id */
    plan_request request;
} case_planner;

void planner_open(case_planner *p, const case_model *c);
void planner_close(case_planner *p);

/* Free with plan_free(). */
void planner_build(const case_planner *p, batch_plan *plan);

int64_t planner_safe_batch_size(const case_planner *p);

/* Free with restore_forecast_free(). */
void planner_forecast(const case_planner *p, restore_forecast *out);

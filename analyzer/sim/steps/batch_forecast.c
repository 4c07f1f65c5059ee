/* Simulates the table creation of a restore that is yet to run. */
#include "analyzer/sim/analysis.h"
#include "analyzer/sim/batch/case_plan.h"
#include "formats/base/progress.h"

static status forecast_restore(case_model *c, error *err)
{
    (void)err;
    if (c->settings.phase != PHASE_BEFORE || forecast_obstacle(c))
        return ST_OK;

    restore_forecast *forecast = NEW(restore_forecast);
    case_planner planner;
    progress_begin("Simulating", 0);
    planner_open(&planner, c);
    planner_forecast(&planner, forecast);
    planner_close(&planner);
    case_attach(c, &restore_forecast_kind, forecast);
    return ST_OK;
}

const analysis batch_forecast_analysis = {.stage = STAGE_SIMULATE, .run = forecast_restore};

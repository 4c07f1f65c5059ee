/* What to do before a restore whose batches are too large, the least intrusive step first. */
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/forecast.h"

void batch_advise(const case_model *c, const restore_forecast *forecast, batch_event event, finding *f);

/* The largest batch has to shrink to `factor` of its size. */
void batch_advise_on_headroom(const restore_forecast *forecast, double factor, finding *f);

/* What `simulate` prints: one order's split trees. */
#pragma once

#include "analyzer/model/forecast.h"
#include "analyzer/report/page.h"

typedef struct {
    const case_model *c;
    const restore_forecast *forecast; /* only its trace, limits and sizes are read */
    bool order_was_given;
    bool shows_every_batch; /* else a long list is cut down to the batches that matter */
} simulation;

void simulation_write_text(const simulation *s, page *p);
void simulation_write_json(const simulation *s, FILE *file);

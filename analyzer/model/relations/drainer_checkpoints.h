/* How far a drainer has come. */
#pragma once

#include "analyzer/model/relations/inputs.h"

/* The newest checkpoint that one input shows. */
typedef struct {
    location at;
    uint64_t ts;
} drainer_checkpoint_row;
DECLARE_RELATION(drainer_checkpoint);

void drainer_checkpoint_note(case_model *c, location at, uint64_t ts);

/* Lower bounds over all orders: arguments that some batch of a group has to be too large, though
 * no one batch has to be. */
#pragma once

#include "analyzer/sim/batch/bounds.h"

typedef struct {
    table_group *group;
    /* Low estimates; the heaviest table's include its query text. */
    int64_t heaviest[WRITE_COUNT], total[WRITE_COUNT], total_query;
    bool rejected_implies_cancelled;
} group_proof;

void proof_init(group_proof *p, table_group *g);

/* What happens in every order that gives the group this layout, unless another group's failure
 * stops a worker first. `may` is what the bounds leave possible there. */
event_set proof_of_layout(const group_proof *p, layout l, event_set may);

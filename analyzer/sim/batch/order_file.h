/* A table order that the user gives: one db.table a line, each selected table once. */
#pragma once

#include "analyzer/sim/batch/plan.h"

/* `name` is the file's, for messages. Fills `order`, which has room for the plan's tables, with indexes into the plan.
 */
MUST_USE status order_parse(const case_model *c, const batch_plan *plan, const char *name, slice text, uint32_t *order,
                            error *err);

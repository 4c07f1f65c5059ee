/*
 * What is known of a cancelled job's tables without its query: the id of its last table, the table that a half found
 * to exist, and the ids that a TiDB then loaded into its schema.
 */
#pragma once

#include "analyzer/model/restore_log.h"

/* Fills `held` for the jobs that were too large and have none. */
void owner_traces_read(case_model *c, restore_log *log);

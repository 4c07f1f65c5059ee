/* Works out which tables each job that was too large held, and draws the split trees. */
#pragma once

#include "analyzer/model/restore_log.h"

/* Needs each job's `owner`. */
void held_tables_find(case_model *c, restore_log *log);

/* Notices lines missing from the middle of a run's log, where a lost table could hide. */
#pragma once

#include "analyzer/model/restore_log.h"

/* Sets `lacks_lines`. */
void gaps_find(const case_model *c, restore_log *log);

/* Adds what the logs show to the story. */
#pragma once

#include "analyzer/model/restore_log.h"

void tell_runs(case_model *c, const restore_log *log);
void tell_jobs(case_model *c, const restore_log *log);
void tell_endings(case_model *c, const restore_log *log); /* last, since events of one moment keep their order */

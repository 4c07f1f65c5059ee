/* What a history export adds to the logs' jobs. */
#pragma once

#include "analyzer/model/restore_log.h"

/* Completes the logs' create jobs from the history, and adds the cancelled ones that no log shows. */
void history_jobs_merge(case_model *c, restore_log *log);

/* Sets the job's fate if the history or a table list tells it. `must_exist`: the logs show that its tables do. */
void history_decides_fate(const case_model *c, logged_job *job, bool must_exist);

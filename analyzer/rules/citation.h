/* Jobs and log records as a finding's evidence. Each accepts NULL for nothing to cite. */
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/relations/jobs.h"
#include "analyzer/model/relations/log_records.h"

void cite_job(const case_model *c, finding *f, const job_row *job);
void cite_record(finding *f, const log_record_row *record);

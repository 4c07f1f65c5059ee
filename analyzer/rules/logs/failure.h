/* Reports why the runs of BR failed, each under the rule that predicts its first cause. */
#pragma once

#include "analyzer/model/restore_log.h"
#include "analyzer/model/result.h"

void failures_report(const case_model *c, const restore_log *log, result *out);

/* Adds the tables and databases that a record of BR's names. */
void failure_add_tables(const case_model *c, const log_record_row *record, finding *f);

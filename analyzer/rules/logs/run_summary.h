/* The facts of each restore in BR's log, whatever was found: a remark for people, and `restores` in the JSON. */
#pragma once

#include "analyzer/model/restore_log.h"
#include "analyzer/model/result.h"

void run_summary_report(const case_model *c, const restore_log *log, result *out);

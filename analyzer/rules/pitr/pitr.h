/* The parts of the point-in-time family. Each looks at one restore. */
#pragma once

#include "analyzer/model/recovery.h"
#include "analyzer/model/result.h"
#include "formats/base/moment.h"

#define NEEDS_WHOLE_LOG "needs the whole log backup, with its v1 folder"

/* "440689413714870273 (2023-04-10 03:18:21 UTC)" */
short_text pitr_ts_text(uint64_t ts);

/* Whether the restore passes the checks that BR makes before it starts. With `out`, it reports why not. */
bool pitr_check_range(const case_model *c, const point_restore *restore, result *out);

void pitr_check_files(const case_model *c, const point_restore *restore, result *out);
void pitr_check_history(const case_model *c, const point_restore *restore, result *out);

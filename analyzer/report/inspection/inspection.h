/* What `inspect` writes. The case is analysed up to STAGE_SELECT. */
#pragma once

#include "analyzer/model/recovery.h"
#include "analyzer/report/page.h"

/* Lists at most `most` databases and tables of a backup; SIZE_MAX for all. */
void inspection_text(const case_model *c, size_t most, page *p);
void inspection_json(const case_model *c, FILE *file);

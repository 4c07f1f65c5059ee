/* Follows the marker rows in the output of `facts-sql`, and judges each query by them. */
#pragma once

#include "analyzer/load/reader.h"

void markers_read(loader *l, const char *path, uint32_t line, slice marker);

/* Tells of a result that is not a marker. */
void markers_count_rows(case_model *c, const char *path, uint64_t row_count);

/* Reports a script that is still open. */
void markers_finish(case_model *c);

/* One column of one row, as the case file stores it. */
#pragma once

#include "analyzer/model/relation.h"

typedef struct {
    enum { CELL_NULL, CELL_NUMBER, CELL_TEXT } type;
    int64_t number;
    slice text;
} cell;

/* Text may lie in `scratch`. */
cell cell_read(const column *from, const void *row, short_text *scratch);

/* A reference is moved along by `reference_base`. False if the value does not fit the column. */
bool cell_write(case_model *c, const column *into, void *row, cell value, uint32_t reference_base);

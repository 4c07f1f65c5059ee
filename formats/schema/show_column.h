/* A column's line of SHOW CREATE TABLE. */
#pragma once

#include "formats/schema/sql_writer.h"

/* What a column's line takes from its table. */
typedef struct {
    const table_info *table;
    slice charset, collation;
    const column_info *auto_random; /* NULL if there is none */
} column_context;

column_context column_context_of(const table_info *table);
void show_column(sql_writer *w, const column_context *context, const column_info *column);

/* What both forms of `inspect` list. */
#pragma once

#include "analyzer/model/recovery.h"

/* A database or a table. */
typedef struct {
    uint32_t row, table_count;
    uint64_t size, definition_bytes;
} inventory_item;

typedef VEC(inventory_item) inventory;

/*
 * Largest first, by data and then by the size of the definitions. Where a filter was given, only what it selects.
 * The caller frees both.
 */
void inventory_of(const case_model *c, const backup_row *b, inventory *databases, inventory *tables);

typedef struct {
    const backup_row *backup; /* NULL for any other kind of input */
    VEC(const input_property_row *) properties;
    VEC(const char *) problems;
} input_notes;

/* What the case has on each input, by row. */
typedef struct {
    input_notes *items;
    size_t count;
    arena memory;
} input_survey;

input_survey input_survey_of(const case_model *c);
void input_survey_free(input_survey *survey);

/* NULL unless it is a log backup. */
const log_backup_row *log_of_backup(const case_model *c, const backup_row *b);

/* Of the files that the backup's metadata lists. */
uint64_t bad_file_count(const case_model *c, const backup_row *b);

const char *table_kind_name(const backup_table_row *table);

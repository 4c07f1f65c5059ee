/* The CREATE statements of a backup's selected tables, ready to be read in any order. */
#pragma once

#include "analyzer/model/relations/backups.h"
#include "formats/base/moment.h"

#include <stdio.h>

typedef struct {
    const char *database;
    const backup_table_row *table;
    uint64_t offset;
    size_t length;
} statement;

/* A zeroed list is empty. The texts of a large backup wait in a temporary file. */
typedef struct {
    VEC(statement) entries;
    FILE *texts;
    buf text;
} statement_list;

MUST_USE status statements_render(statement_list *list, const case_model *c, uint32_t backup, dialect br,
                                  moment (*to_local)(moment utc), error *err);

/* *text lasts until the next call. */
MUST_USE status statement_text(statement_list *list, const statement *entry, slice *text, error *err);

/* For vec_sort: by database and name; and so that each comes after what it may use. */
int statement_compare_names(const void *a, const void *b);
int statement_compare_needs(const void *a, const void *b);

void statements_free(statement_list *list);

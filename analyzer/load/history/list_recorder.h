/* Adds one list of tables or databases to the case, whatever form it came in. */
#pragma once

#include "analyzer/load/result_handler.h"
#include "analyzer/model/relations/table_lists.h"
#include "formats/history/statement.h"

typedef struct {
    case_model *c;
    uint32_t input, listing;
    uint64_t limit;
    bool may_span_all; /* no statement says otherwise */
    bool is_in_memory; /* the database that it lists */
    bool has_bad_name;
} list_recorder;

/* `db` is the one database whose tables are listed, or empty. */
list_recorder listing_begin(loader *l, const char *path, uint64_t line, list_subject subject, slice db,
                            statement_extent extent);

/* Records an input problem, and marks the list. */
void listing_flaw(list_recorder *recorder, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fills in the names and the place. An empty `db` means the list's own. */
void listing_add_table(list_recorder *recorder, uint64_t line, slice db, slice name, listed_table_row table);
void listing_add_database(list_recorder *recorder, uint64_t line, slice name, int64_t id);

/* `end` is NULL for JSON. */
void listing_end(list_recorder *recorder, const result_end *end);

/* Sets each list's `tables` and `databases` properties. Call it once, when all files are read. */
void listing_count_all(case_model *c);

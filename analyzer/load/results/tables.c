/* SHOW [FULL] TABLES and information_schema.tables. */
#include "analyzer/load/history/list_recorder.h"
#include "formats/base/utf8.h"

static const char show_prefix[] = "Tables_in_";

typedef struct {
    list_recorder recorder;
    size_t db, name, id, type, key;
} reading;

static size_t find_show_column(const result_head *head)
{
    for (size_t i = 0; i < head->column_count; i++)
        if (slice_starts_with_nocase(head->columns[i], show_prefix) ||
            slice_starts_with_nocase(head->columns[i], "Tables in "))
            return i;
    return NOT_FOUND;
}

static bool statement_has(const result_head *head, const char *words)
{
    return slice_find_nocase(head->statement, words) != NOT_FOUND;
}

static int bid(const result_head *head)
{
    /* Other views of information_schema name tables too, but not all of them, or not once each. */
    static const char *const of_other_views[] = {"column_name", "replica_count",   "partition_name",  "key_name",
                                                 "index_name",  "constraint_name", "view_definition", "job_id",
                                                 "job_info",    "privilege_type"};
    if (!head->column_count)
        return statement_has(head, "show tables") || statement_has(head, "show full tables") ||
                       statement_has(head, "schema.tables")
                   ? BID_LIKELY
                   : BID_NONE;
    if (find_show_column(head) != NOT_FOUND)
        return head->column_count <= 3 && slice_find_byte(head->columns[0], ',') == NOT_FOUND ? BID_LIKELY : BID_NONE;
    if (!result_has(head, "table_name"))
        return result_has(head, "table_schema") && result_has(head, "tidb_table_id") ? BID_LIKELY : BID_NONE;
    for (size_t i = 0; i < COUNT_OF(of_other_views); i++)
        if (result_has(head, of_other_views[i]))
            return BID_NONE;
    bool is_list =
        result_has(head, "table_schema") || result_has(head, "tidb_table_id") || statement_has(head, "schema.tables");
    /* In capitals only, since in a list of tables a row could be called table_name. */
    bool is_name_alone = head->column_count == 1 && slice_is(head->columns[0], "TABLE_NAME");
    return is_list || is_name_alone ? BID_LIKELY : BID_NONE;
}

static void begin(const result_context *result)
{
    reading *r = result->state;
    const result_head *head = result->head;
    statement_extent extent = statement_extent_of(head->statement);
    size_t shown = find_show_column(head);
    *r = (reading){.db = result_column(head, "table_schema"),
                   .name = shown == NOT_FOUND ? result_column(head, "table_name") : shown,
                   .id = result_column(head, "tidb_table_id"),
                   .type = result_column(head, "table_type"),
                   .key = result_column(head, "tidb_pk_type")};

    slice db = extent.database;
    if (shown != NOT_FOUND) {
        /* With LIKE the header is "Tables_in_db (pattern)". */
        db = slice_from(head->columns[shown], strlen(show_prefix));
        size_t pattern = slice_ends_with(db, ")") ? slice_find(db, " (") : NOT_FOUND;
        extent.is_filtered |= pattern != NOT_FOUND;
        db = slice_head(db, pattern);
    } else if (!db.len && slice_starts_with_nocase(head->statement, "show")) {
        db = head->database;
    }
    r->recorder = listing_begin(result->l, result->file->path, head->line, LIST_OF_TABLES, db, extent);
    if (head->column_count && (r->name == NOT_FOUND || (!db.len && r->db == NOT_FOUND)))
        listing_flaw(&r->recorder, head->line, "the column %s is missing",
                     r->name == NOT_FOUND ? "TABLE_NAME" : "TABLE_SCHEMA");
}

static listed_kind kind_of(slice cell)
{
    if (slice_is_nocase(cell, "base table"))
        return LISTED_TABLE;
    return slice_is_nocase(cell, "view")       ? LISTED_VIEW
           : slice_is_nocase(cell, "sequence") ? LISTED_SEQUENCE
                                               : LISTED_KIND_UNKNOWN;
}

static listed_key key_of(slice cell)
{
    return slice_is_nocase(cell, "clustered")      ? KEY_CLUSTERED
           : slice_is_nocase(cell, "nonclustered") ? KEY_NONCLUSTERED
                                                   : KEY_UNKNOWN;
}

static void read_row(const result_context *result, const result_row *row)
{
    enum { QUOTED_BYTES = 60 };
    reading *r = result->state;
    slice db = result_cell(row, r->db), id = result_cell(row, r->id);
    listed_table_row table = {.kind = (uint8_t)kind_of(result_cell(row, r->type)),
                              .key = (uint8_t)key_of(result_cell(row, r->key))};
    if (r->db != NOT_FOUND && !db.len) {
        listing_flaw(&r->recorder, row->line, "TABLE_SCHEMA is empty");
        return;
    }
    cell_outcome outcome = cell_to_integer(id, &table.id);
    /* No verdict rests on the id of a system table, and those are the ids that are long enough to be rounded. */
    if (outcome != CELL_OK && r->id != NOT_FOUND && !database_is_in_memory(db) && !slice_is(db, "mysql")) {
        listing_flaw(&r->recorder, row->line, "TIDB_TABLE_ID \"%.*s\" %s", SLICE_ARG(utf8_clip(id, QUOTED_BYTES)),
                     result_number_fault(outcome));
        if (outcome == CELL_BAD)
            return;
    }
    table.id = outcome == CELL_OK ? table.id : 0;
    listing_add_table(&r->recorder, row->line, db, result_cell(row, r->name), table);
}

static void end(const result_context *result, const result_end *ending)
{
    reading *r = result->state;
    listing_end(&r->recorder, ending);
}

const result_handler tables_handler = {
    .bid = bid, .state_size = sizeof(reading), .begin = begin, .row = read_row, .end = end};

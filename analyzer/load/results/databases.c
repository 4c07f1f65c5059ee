/* SHOW DATABASES and information_schema.schemata. */
#include "analyzer/load/history/list_recorder.h"

static bool is_show_databases(const result_head *head)
{
    /* In this very case, since in a list of tables a row could be called "database". */
    return head->column_count == 1 &&
           (slice_is(head->columns[0], "Database") || slice_starts_with(head->columns[0], "Database ("));
}

static int bid(const result_head *head)
{
    bool is_schemata = result_has(head, "schema_name") &&
                       (head->column_count == 1 || result_has(head, "catalog_name") ||
                        result_has(head, "default_character_set_name") || result_has(head, "default_collation_name"));
    return is_show_databases(head) || is_schemata ? BID_LIKELY : BID_NONE;
}

static void begin(const result_context *result)
{
    statement_extent extent = statement_extent_of(result->head->statement);
    extent.is_filtered |= slice_ends_with(result->head->columns[0], ")");
    *(list_recorder *)result->state =
        listing_begin(result->l, result->file->path, result->head->line, LIST_OF_DATABASES, SLICE(""), extent);
}

static void read_row(const result_context *result, const result_row *row)
{
    size_t column = is_show_databases(result->head) ? 0 : result_column(result->head, "schema_name");
    listing_add_database(result->state, row->line, row->cells[column], 0);
}

static void end(const result_context *result, const result_end *ending)
{
    listing_end(result->state, ending);
}

const result_handler databases_handler = {
    .bid = bid, .state_size = sizeof(list_recorder), .begin = begin, .row = read_row, .end = end};

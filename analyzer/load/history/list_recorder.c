#include "analyzer/load/history/list_recorder.h"

#include "formats/base/memory.h"

list_recorder listing_begin(loader *l, const char *path, uint64_t line, list_subject subject, slice db,
                            statement_extent extent)
{
    bool leaves_out_databases = extent.picks_databases && !extent.spares_user_data;
    list_recorder recorder = {.c = l->c,
                              .input = loader_input(l, path, "table-list"),
                              .listing = (uint32_t)table_listing_rows(l->c).count,
                              .limit = extent.limit,
                              .may_span_all = !db.len && !leaves_out_databases};
    *table_listing_add(l->c) = (table_listing_row){
        .at = location_at_line(recorder.input, line),
        .db = db.len && !database_is_in_memory(db) ? case_intern(l->c, db) : NULL,
        .subject = (uint8_t)subject,
        .spans_all = extent.spares_user_data,
        .is_filtered =
            extent.is_filtered || extent.has_offset || (subject == LIST_OF_DATABASES && leaves_out_databases),
    };
    recorder.is_in_memory = database_is_in_memory(db);
    return recorder;
}

static table_listing_row *listing_of(const list_recorder *recorder)
{
    return table_listing_edit(recorder->c, recorder->listing);
}

void listing_flaw(list_recorder *recorder, uint64_t line, const char *format, ...)
{
    buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&cause, format, arguments);
    va_end(arguments);
    input_report_problem(recorder->c, location_at_line(recorder->input, line), NULL, "%s", buf_text(&cause));
    listing_of(recorder)->is_flawed = true;
    buf_free(&cause);
}

/* A name that is not TiDB's would pass for a table that no job created, so it is left out. */
static bool check_name(list_recorder *recorder, uint64_t line, slice name)
{
    const char *fault = name.len ? result_name_fault(name) : "a name is empty";
    if (fault && !recorder->has_bad_name)
        listing_flaw(recorder, line, "%s", fault);
    recorder->has_bad_name |= fault != NULL;
    return !fault;
}

void listing_add_table(list_recorder *recorder, uint64_t line, slice db, slice name, listed_table_row table)
{
    table_listing_row *listing = listing_of(recorder);
    listing->count++;
    /* Whoever picks databases leaves out the system's, so one of those shows that nobody did. */
    listing->spans_all |= recorder->may_span_all && slice_is(db, "mysql");
    if (recorder->is_in_memory || database_is_in_memory(db) || !check_name(recorder, line, name) ||
        (db.len && !check_name(recorder, line, db)))
        return;
    table.db = db.len ? case_intern(recorder->c, db) : listing->db;
    table.name = case_intern(recorder->c, name);
    table.at = location_at_line(recorder->input, line);
    table.listing = recorder->listing;
    *listed_table_add(recorder->c) = table;
}

void listing_add_database(list_recorder *recorder, uint64_t line, slice name, int64_t id)
{
    listing_of(recorder)->count++;
    if (!database_is_in_memory(name) && check_name(recorder, line, name))
        *listed_database_add(recorder->c) = (listed_database_row){
            case_intern(recorder->c, name), id, location_at_line(recorder->input, line), recorder->listing};
}

void listing_end(list_recorder *recorder, const result_end *end)
{
    if (end && end->cause)
        listing_flaw(recorder, end->flaw_line, "%s", end->cause);
    listing_of(recorder)->is_filtered |= recorder->limit && listing_of(recorder)->count >= recorder->limit;
}

void listing_count_all(case_model *c)
{
    static const char *const properties[] = {[LIST_OF_TABLES] = "tables", [LIST_OF_DATABASES] = "databases"};
    int64_t *counts = NEW_ARRAY(int64_t, COUNT_OF(properties) * input_rows(c).count + 1);
    FOR_EACH(listing, table_listing_rows(c)) {
        if (listing->at.input == NO_ROW)
            continue;
        int64_t *count = &counts[COUNT_OF(properties) * listing->at.input + listing->subject];
        *count += listing->count;
        input_set_number(c, listing->at.input, properties[listing->subject], *count);
    }
    free(counts);
}

/* Reads back the rows that a case file's own inputs gave. The rules then run on them afresh. */
#include "analyzer/load/own_output.h"
#include "analyzer/load/reader.h"
#include "analyzer/model/case_format.h"
#include "formats/base/memory.h"

#include <assert.h>
#include <sqlite3.h>

/* A case file on a pipe or in an archive is held in memory, since nothing is unpacked to disk. */
enum { LARGEST_STREAMED_CASE = 1 << 30, HEADER_BYTES = 100, USER_VERSION_OFFSET = 60 };

typedef struct {
    const relation *kind;
    int64_t row_count;
    uint64_t digest;
    uint32_t base; /* the rows that the case had already */
} saved_relation;

typedef struct {
    case_model *c;
    sqlite3 *db;
    VEC(saved_relation) relations;
} case_reader;

static int bid_for_case(const input_file *file, slice head)
{
    (void)file;
    return is_case_file(head) ? BID_SURE : BID_NONE;
}

static status damaged(const case_reader *r, error *err)
{
    return error_set(err, ST_USAGE, "the case file is cut or damaged: %s", sqlite3_errmsg(r->db));
}

static status too_new(const char *what, const char *name, error *err)
{
    return error_set(err, ST_USAGE, "the case file has %s%s, which this release does not know; use a newer brlint",
                     what, name);
}

static cell cell_of(sqlite3_stmt *query, int position)
{
    int type = sqlite3_column_type(query, position);
    if (type == SQLITE_NULL || type == SQLITE_INTEGER)
        return (cell){type == SQLITE_NULL ? CELL_NULL : CELL_NUMBER, sqlite3_column_int64(query, position)};
    const char *text = (const char *)sqlite3_column_text(query, position);
    return (cell){CELL_TEXT, 0, {text, (size_t)sqlite3_column_bytes(query, position)}};
}

static const relation *relation_named(slice name)
{
    const relation *kind = NULL;
    for (size_t number = 0; (kind = relation_by_number(number)) && !slice_is(name, kind->name);)
        number++;
    return kind;
}

static status list_relations(case_reader *r, error *err)
{
    sqlite3_stmt *query = NULL;
    status st = ST_OK;
    int code = sqlite3_prepare_v2(r->db, "SELECT name, loaded_rows, digest FROM relations WHERE loaded_rows > 0", -1,
                                  &query, NULL);
    while (st == ST_OK && query && (code = sqlite3_step(query)) == SQLITE_ROW) {
        slice name = cell_of(query, 0).text;
        const relation *kind = relation_named(name);
        if (kind)
            *vec_push(&r->relations) =
                (saved_relation){kind, cell_of(query, 1).number, (uint64_t)cell_of(query, 2).number,
                                 (uint32_t)relation_rows(r->c, kind)->count};
        else
            st = too_new("the table ", case_intern(r->c, name), err);
    }
    if (st == ST_OK && code != SQLITE_DONE)
        st = damaged(r, err);
    sqlite3_finalize(query);
    return st;
}

/* Where a stored column goes. */
typedef struct {
    const column *field;
    saved_relation target; /* of a reference */
} column_plan;

static column_plan plan_column(const case_reader *r, const relation *kind, const char *name)
{
    column_plan plan = {0};
    for (const column *field = kind->columns; field->name; field++)
        if (text_equal(field->name, name))
            plan.field = field;
    FOR_EACH(saved, r->relations)
        if (plan.field && saved->kind == plan.field->target)
            plan.target = *saved;
    return plan;
}

static bool read_row(case_reader *r, const relation *kind, sqlite3_stmt *query, const column_plan *plans,
                     uint64_t *digest)
{
    void *row = relation_add(r->c, kind);
    for (const column *field = kind->columns; field->name; field++)
        if (field->target)
            cell_write(r->c, field, row, (cell){CELL_NULL}, 0); /* in case an older file lacks the column */

    int column_count = sqlite3_column_count(query);
    for (int position = 1; position < column_count; position++) {
        const column_plan *plan = &plans[position];
        assert(plan->field);
        cell value = cell_of(query, position);
        *digest = case_digest(*digest, value);
        bool dangles = plan->field->target && value.number > plan->target.row_count;
        if (dangles || !cell_write(r->c, plan->field, row, value, plan->target.base))
            return false;
    }
    return true;
}

static status read_rows(case_reader *r, const saved_relation *saved, sqlite3_stmt *query, const column_plan *plans,
                        error *err)
{
    uint64_t digest = 0;
    bool fits = true;
    for (int64_t row = 0; row < saved->row_count && fits; row++) {
        int code = sqlite3_step(query);
        if (code != SQLITE_ROW && code != SQLITE_DONE)
            return damaged(r, err);
        fits = code == SQLITE_ROW && read_row(r, saved->kind, query, plans, &digest);
    }
    if (!fits || digest != saved->digest)
        return error_set(err, ST_USAGE, "the case file's table %s was changed or damaged after it was saved",
                         saved->kind->name);
    return ST_OK;
}

static status read_relation(case_reader *r, const saved_relation *saved, error *err)
{
    sqlite3_stmt *query = NULL;
    const char *sql = arena_printf(&r->c->memory, "SELECT * FROM \"%s\" ORDER BY 1", saved->kind->name);
    if (sqlite3_prepare_v2(r->db, sql, -1, &query, NULL) != SQLITE_OK)
        return damaged(r, err);

    status st = ST_OK;
    int column_count = sqlite3_column_count(query);
    column_plan *plans = NEW_ARRAY(column_plan, (size_t)column_count);
    for (int position = 1; position < column_count && st == ST_OK; position++) {
        plans[position] = plan_column(r, saved->kind, sqlite3_column_name(query, position));
        if (!plans[position].field)
            st = too_new("the column ", sqlite3_column_name(query, position), err);
    }
    if (st == ST_OK)
        st = read_rows(r, saved, query, plans, err);
    free(plans);
    sqlite3_finalize(query);
    return st;
}

/* Immutable, so that SQLite takes no lock and leaves no journal beside the input. */
static bool open_in_place(case_reader *r, const input_file *file)
{
    if (!file->source || file->source->is_remote)
        return false;
    buf uri = {0};
    buf_put_text(&uri, "file:");
    for (const char *c = file->path; *c; c++)
        buf_printf(&uri, "%%%02x", (uint8_t)*c);
    buf_put_text(&uri, "?immutable=1");
    bool is_open = sqlite3_open_v2(buf_text(&uri), &r->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK &&
                   sqlite3_exec(r->db, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK;
    buf_free(&uri);
    if (!is_open)
        sqlite3_close(r->db); /* it is compressed, or damaged */
    return is_open;
}

static status open_in_memory(case_reader *r, stream *content, buf *image, error *err)
{
    if (sqlite3_open(":memory:", &r->db) != SQLITE_OK)
        memory_exhausted();
    status st = stream_read_all(content, LARGEST_STREAMED_CASE, image, err);
    sqlite3_int64 size = (sqlite3_int64)image->len;
    if (st == ST_OK && sqlite3_deserialize(r->db, "main", (unsigned char *)image->ptr, size, size,
                                           SQLITE_DESERIALIZE_READONLY) != SQLITE_OK)
        st = damaged(r, err);
    return st;
}

static status load_case(loader *l, const input_file *file, stream *content, error *err)
{
    slice head;
    status st = stream_peek(content, HEADER_BYTES, &head, err);
    if (st == ST_OK && sqlite_header_number(head, USER_VERSION_OFFSET) > CASE_FORMAT_VERSION)
        st = too_new("a format version", "", err);
    if (st == ST_OK && l->options.is_downstream)
        st = error_set(err, ST_USAGE, "a case file cannot be given as --downstream");
    if (st != ST_OK)
        return st;

    /* A case that was saved into the incident's folder would count every input twice. */
    if (!file->is_named && file->source)
        return ST_OK;

    case_reader r = {.c = l->c};
    buf image = {0};
    uint32_t first_input = (uint32_t)input_rows(l->c).count;
    if (!open_in_place(&r, file))
        st = open_in_memory(&r, content, &image, err);
    sqlite3_db_config(r.db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL); /* a view in a table's place could run for ever */
    if (st == ST_OK)
        st = list_relations(&r, err);
    FOR_EACH(saved, r.relations)
        if (st == ST_OK)
            st = read_relation(&r, saved, err);
    if (input_rows(l->c).count > first_input)
        l->last_input = first_input;

    sqlite3_close(r.db);
    vec_free(&r.relations);
    buf_free(&image);
    return st;
}

const reader case_file_reader = {.bid = bid_for_case, .is_binary = true, .load = load_case};

#include "analyzer/report/case_file.h"

#include "analyzer/model/case_format.h"
#include "analyzer/model/cell.h"
#include "analyzer/report/report.h"
#include "formats/base/progress.h"

#include <sqlite3.h>

static const char result_schema[] =
#define TEXT(name, contents) contents
#include "registry/case_schema.inc"
#undef TEXT
    ;

/* The first failure sticks, and makes the later calls do nothing. */
typedef struct {
    sqlite3 *db;
    sqlite3_stmt *insert;
    int next_value;
    int code;
} database_writer;

static void note(database_writer *w, int code)
{
    if (w->code == SQLITE_OK && code != SQLITE_DONE)
        w->code = code;
}

static void execute(database_writer *w, const char *sql)
{
    if (w->code == SQLITE_OK)
        note(w, sqlite3_exec(w->db, sql, NULL, NULL, NULL));
}

static void begin_inserts(database_writer *w, const char *table, size_t column_count)
{
    sqlite3_finalize(w->insert);
    w->insert = NULL;
    buf sql = {0};
    buf_printf(&sql, "INSERT INTO \"%s\" VALUES (?", table);
    while (--column_count)
        buf_put_text(&sql, ", ?");
    buf_put_byte(&sql, ')');
    if (w->code == SQLITE_OK)
        note(w, sqlite3_prepare_v2(w->db, buf_text(&sql), -1, &w->insert, NULL));
    buf_free(&sql);
}

/* The row is inserted when its last value has been put. */
static void put_cell(database_writer *w, cell value)
{
    if (w->code != SQLITE_OK)
        return;
    int position = ++w->next_value;
    if (value.type == CELL_NULL)
        note(w, sqlite3_bind_null(w->insert, position));
    else if (value.type == CELL_NUMBER)
        note(w, sqlite3_bind_int64(w->insert, position, value.number));
    else
        note(w,
             sqlite3_bind_text64(w->insert, position, value.text.ptr, value.text.len, SQLITE_TRANSIENT, SQLITE_UTF8));

    if (position == sqlite3_bind_parameter_count(w->insert)) {
        note(w, sqlite3_step(w->insert));
        sqlite3_reset(w->insert);
        w->next_value = 0;
    }
}

static void put_number(database_writer *w, int64_t number)
{
    put_cell(w, (cell){CELL_NUMBER, number});
}

static void put_known_number(database_writer *w, int64_t number)
{
    put_cell(w, (cell){number ? CELL_NUMBER : CELL_NULL, number});
}

static void put_text(database_writer *w, const char *text)
{
    put_cell(w, (cell){text ? CELL_TEXT : CELL_NULL, 0, slice_of(text)});
}

static size_t create_table(database_writer *w, const relation *kind)
{
    buf sql = {0};
    size_t column_count = 1;
    buf_printf(&sql, "CREATE TABLE \"%s\" ( -- %s\n  row INTEGER PRIMARY KEY", kind->name, kind->summary);
    for (const column *field = kind->columns; field->name; field++, column_count++) {
        bool is_number =
            field->type == COLUMN_SIGNED || field->type == COLUMN_UNSIGNED || field->type == COLUMN_REFERENCE;
        /* An enum value that has no name is kept as a number, which a column of type TEXT would not allow. */
        buf_printf(&sql, ",\n  \"%s\"%s", field->name,
                   is_number                    ? " INTEGER"
                   : field->type == COLUMN_ENUM ? ""
                                                : " TEXT");
        if (field->target)
            buf_printf(&sql, " REFERENCES \"%s\"", field->target->name);
    }
    buf_put_text(&sql, "\n)");
    execute(w, buf_text(&sql));
    buf_free(&sql);
    return column_count;
}

static void write_relation(database_writer *w, const case_model *c, const relation *kind)
{
    const row_store *store = relation_rows(c, kind);
    uint64_t digest = 0;
    begin_inserts(w, kind->name, create_table(w, kind));
    for (size_t row = 0; row < store->count && w->code == SQLITE_OK; row++) {
        put_number(w, (int64_t)row);
        for (const column *field = kind->columns; field->name; field++) {
            short_text scratch;
            cell value = cell_read(field, (const char *)store->items + row * kind->row_size, &scratch);
            put_cell(w, value);
            if (row < store->loaded_count)
                digest = case_digest(digest, value);
        }
    }

    begin_inserts(w, "relations", 3);
    put_text(w, kind->name);
    put_number(w, (int64_t)store->loaded_count);
    put_number(w, (int64_t)digest);
}

static void write_findings(database_writer *w, const result *r)
{
    begin_inserts(w, "findings", 8);
    FOR_EACH(next, r->findings) {
        const finding *f = *next;
        buf remedy = {0};
        json_writer data = {0};
        finding_put_remedy(f, &remedy);
        json_put_finding_data(&data, NULL, f);

        put_number(w, next - r->findings.items);
        const char *texts[] = {f->rule,           severity_name(f->severity), certainty_name(f->certainty), f->message,
                               buf_text(&remedy), buf_text(&data.text),       waiver_name(f->waiver)};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            put_text(w, texts[i]);
        json_writer_close(&data);
        buf_free(&remedy);
    }
}

static void write_subjects(database_writer *w, const result *r)
{
    begin_inserts(w, "finding_tables", 4);
    FOR_EACH(f, r->findings)
        FOR_EACH(table, (*f)->tables) {
            put_number(w, f - r->findings.items);
            put_text(w, table->db);
            put_text(w, table->name);
            put_known_number(w, table->id);
        }

    begin_inserts(w, "finding_jobs", 2);
    FOR_EACH(f, r->findings)
        FOR_EACH(job, (*f)->jobs) {
            put_number(w, f - r->findings.items);
            put_number(w, *job);
        }

    begin_inserts(w, "evidence", 4);
    FOR_EACH(f, r->findings)
        FOR_EACH(item, (*f)->evidence) {
            put_number(w, f - r->findings.items);
            put_text(w, item->at.input == NO_ROW ? NULL : input_at(r->c, item->at.input)->path);
            put_known_number(w, item->at.line);
            put_text(w, item->text);
        }
}

static void write_summary(database_writer *w, const result *r)
{
    begin_inserts(w, "summary", 3);
    put_number(w, CASE_FORMAT_VERSION);
    put_text(w, BRLINT_VERSION);
    put_text(w, verdict_name(r->verdict));

    begin_inserts(w, "checks", 3);
    FOR_EACH(checked, r->checks) {
        put_text(w, checked->rule->id);
        put_text(w, check_status_name(checked));
        put_text(w, checked->reason);
    }

    begin_inserts(w, "assumptions", 3);
    FOR_EACH(assumed, r->assumptions) {
        put_text(w, assumed->name);
        put_text(w, assumed->value);
        put_text(w, assumed->source);
    }
}

status case_file_write(const result *r, const char *path, error *err)
{
    progress_begin("Saving the case", 0);
    database_writer w = {0};
    note(&w, sqlite3_open_v2(path, &w.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));

    /* No journal: the file takes its name only once it is whole. */
    buf preamble = {0};
    buf_printf(&preamble,
               "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = %d; PRAGMA user_version = "
               "%d; BEGIN",
               CASE_APPLICATION_ID, CASE_FORMAT_VERSION);
    execute(&w, buf_text(&preamble));
    buf_free(&preamble);

    execute(&w, result_schema);
    const relation *kind = NULL;
    for (size_t number = 0; (kind = relation_by_number(number)); number++)
        write_relation(&w, r->c, kind);
    write_findings(&w, r);
    write_subjects(&w, r);
    write_summary(&w, r);
    execute(&w, "COMMIT");

    status st = w.code == SQLITE_OK ? ST_OK : error_set(err, ST_IO, "%s", sqlite3_errmsg(w.db));
    sqlite3_finalize(w.insert);
    sqlite3_close(w.db);
    return st;
}

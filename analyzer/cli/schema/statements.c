#include "analyzer/cli/schema/statements.h"

#include "analyzer/load/backup/reread.h"
#include "formats/io/temporary.h"
#include "formats/schema/show_create.h"

#include <errno.h>

enum { MOST_TEXT_IN_MEMORY = 32 << 20 };

static const char texts_name[] = "a temporary file in $TMPDIR";

typedef struct {
    statement_list *list;
    const case_model *c;
    dialect br;
    moment (*to_local)(moment utc);
    arena memory;
    uint64_t written;
} rendering;

/* No text is longer than it is in JSON. */
static uint64_t most_text_bytes(const case_model *c, uint32_t backup, dialect br)
{
    const backup_row *row = backup_at(c, backup);
    uint64_t bytes = 0;
    for (uint32_t i = row->first_table; i < row->first_table + row->table_count; i++)
        if (backup_selection_of(c)->tables[i])
            bytes += table_measure_sizes(&backup_table_at(c, i)->measure, br, br).query;
    return bytes;
}

static status open_texts(statement_list *list, uint64_t bytes, error *err)
{
    int descriptor = -1;
    status st = bytes > MOST_TEXT_IN_MEMORY ? temporary_file_open(&descriptor, err) : ST_OK;
    if (st != ST_OK)
        return st;
    list->texts = descriptor < 0 ? fmemopen(NULL, (size_t)bytes + 1, "w+") : fdopen(descriptor, "w+");
    return list->texts ? ST_OK : error_from_errno(err, errno, texts_name);
}

static status render_table(void *context, const backup_table_row *table, const meta_schema *schema, error *err)
{
    rendering *r = context;
    buf *text = &r->list->text;
    table_info info;

    arena_reset(&r->memory);
    status st = table_info_parse(schema->table, &r->memory, NULL, &info, err);
    if (st != ST_OK)
        return st;
    text->len = 0;
    show_create(&info, r->br, r->to_local, text);
    if (fwrite(text->ptr, 1, text->len, r->list->texts) != text->len)
        return error_from_errno(err, errno, texts_name);
    *vec_push(&r->list->entries) = (statement){backup_table_database(r->c, table)->name, table, r->written, text->len};
    r->written += text->len;
    return ST_OK;
}

status statements_render(statement_list *list, const case_model *c, uint32_t backup, dialect br,
                         moment (*to_local)(moment utc), error *err)
{
    rendering r = {.list = list, .c = c, .br = br, .to_local = to_local};
    status st = open_texts(list, most_text_bytes(c, backup, br), err);
    if (st == ST_OK)
        st = backup_visit_selected(c, backup, render_table, &r, err);
    if (st == ST_OK && fflush(list->texts) != 0)
        st = error_from_errno(err, errno, texts_name);
    arena_free(&r.memory);
    return st;
}

status statement_text(statement_list *list, const statement *entry, slice *text, error *err)
{
    list->text.len = 0;
    char *room = buf_reserve(&list->text, entry->length);
    *text = (slice){room, entry->length};
    if (fseeko(list->texts, (off_t)entry->offset, SEEK_SET) != 0 ||
        fread(room, 1, entry->length, list->texts) != entry->length)
        return error_from_errno(err, errno, texts_name);
    return ST_OK;
}

int statement_compare_names(const void *a, const void *b)
{
    const statement *left = a;
    const statement *right = b;
    int order = text_compare(left->database, right->database);
    if (!order)
        order = text_compare(left->table->name, right->table->name);
    return order ? order : COMPARE(left->offset, right->offset);
}

/* Defaults use sequences, and views use tables and older views. */
static int64_t turn_of(const backup_table_row *table)
{
    if (table->traits.kind == TABLE_KIND_VIEW)
        return MAX_OF(table->id, 1);
    return table->traits.kind == TABLE_KIND_SEQUENCE ? -1 : 0;
}

int statement_compare_needs(const void *a, const void *b)
{
    int order = COMPARE(turn_of(((const statement *)a)->table), turn_of(((const statement *)b)->table));
    return order ? order : statement_compare_names(a, b);
}

void statements_free(statement_list *list)
{
    if (list->texts)
        fclose(list->texts);
    vec_free(&list->entries);
    buf_free(&list->text);
}

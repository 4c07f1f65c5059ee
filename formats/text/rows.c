#include "formats/text/rows_reader.h"

/* Enough to tell the forms whose lines have no bound from the others. */
enum { START_BYTES = 256 };

static bool is_name_spacing(char c)
{
    return c == '_' || c == ' ' || c == '-' || c == '`';
}

static bool names_match(slice column, const char *name)
{
    for (size_t i = 0;; i++, name++) {
        while (i < column.len && is_name_spacing(column.ptr[i]))
            i++;
        while (is_name_spacing(*name))
            name++;
        if (i == column.len || !*name)
            return i == column.len && !*name;
        if (ascii_lower(column.ptr[i]) != ascii_lower(*name))
            return false;
    }
}

size_t result_column(const result_head *head, const char *name)
{
    for (size_t i = 0; i < head->column_count; i++)
        if (names_match(head->columns[i], name))
            return i;
    return NOT_FOUND;
}

/* An object or an array of objects, as against a log line or a shell prompt in brackets. */
static bool starts_json(slice text)
{
    if (slice_take(&text, "[")) {
        text = slice_trim(text);
        if (slice_starts_with(text, "]"))
            return true;
    }
    return slice_take(&text, "{") && slice_starts_with(slice_trim(text), "\"");
}

static bool read_json(rows_reader *r, slice start)
{
    if (!r->sink->json || r->st != ST_OK || !starts_json(start))
        return false;
    uint64_t before = stream_offset(r->in);
    r->st = r->sink->json(r->sink->context, r->in, buf_slice(&r->command), &r->line, r->err);
    r->command.len = 0;
    return stream_offset(r->in) != before;
}

static bool read_empty_set(rows_reader *r, const peeked_line *line)
{
    if (!slice_starts_with(session_unindent(line->text), "Empty set"))
        return false;
    r->cells.count = 0;
    rows_begin(r);
    rows_consume(r, line->next);
    rows_finish(r);
    return true;
}

static bool read_next(rows_reader *r)
{
    slice start = slice_head(rows_peek(r, START_BYTES), START_BYTES);
    size_t indent = 0;
    while (indent < start.len && start.ptr[indent] == ' ')
        indent++;
    start = slice_from(start, indent);
    if (read_json(r, start))
        return true;
    start = slice_from(slice_head(rows_peek(r, START_BYTES), START_BYTES), indent);
    if (rows_read_markup(r, start) || rows_read_inserts(r, start))
        return true;

    peeked_line line;
    if (!rows_peek_line(r, 0, &line))
        return false;
    if (read_empty_set(r, &line) || session_read_statement(r, line.text))
        return true;
    if (!rows_read_box(r) && !rows_read_vertical(r) && !rows_read_separated(r))
        rows_consume(r, line.next);
    arena_reset(&r->cell_memory);
    return true;
}

status rows_read(stream *in, const rows_sink *sink, error *err)
{
    rows_reader r = {.in = in, .sink = sink, .err = err, .line = 1};
    for (bool more = true; more;)
        more = read_next(&r) && r.st != ST_LIMIT && r.st != ST_END;
    buf_free(&r.statements);
    buf_free(&r.command);
    buf_free(&r.database);
    arena_free(&r.head_memory);
    arena_free(&r.cell_memory);
    return r.st;
}

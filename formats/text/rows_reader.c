#include "formats/text/rows_reader.h"

#include "formats/base/human.h"

slice rows_peek(rows_reader *r, size_t wanted)
{
    slice window;
    error ignored;
    if (r->st == ST_OK && wanted > ROWS_LONGEST_ROW)
        r->st = error_set(r->err, ST_LIMIT, "line %llu: a row is longer than the limit of %s",
                          (unsigned long long)r->line, human_bytes(ROWS_LONGEST_ROW).text);
    if (r->st == ST_OK)
        r->st = stream_peek(r->in, wanted, &window, r->err);
    else if (stream_peek(r->in, 0, &window, &ignored) != ST_OK)
        return SLICE("");
    return window;
}

bool rows_peek_line(rows_reader *r, size_t offset, peeked_line *line)
{
    for (size_t searched = offset;;) {
        slice window = rows_peek(r, searched + 1);
        size_t newline = slice_find_byte(slice_from(window, searched), '\n');
        if (newline == NOT_FOUND && window.len > searched) {
            searched = window.len;
            continue;
        }
        line->end = newline == NOT_FOUND ? window.len : searched + newline;
        line->next = line->end + (newline != NOT_FOUND);
        if (line->end > offset && window.ptr[line->end - 1] == '\r')
            line->end--;
        line->text = slice_from(slice_head(window, line->end), offset);
        return line->next > offset && r->st != ST_LIMIT;
    }
}

void rows_consume(rows_reader *r, size_t count)
{
    r->line += slice_count_byte(slice_head(rows_peek(r, 0), count), '\n');
    stream_consume(r->in, count);
}

bool rows_add_cell(rows_reader *r, slice cell)
{
    if (r->cells.count == ROWS_MOST_COLUMNS)
        return false;
    r->cells.items[r->cells.count++] = slice_trim(cell);
    return true;
}

static char escaped_byte(char letter)
{
    static const char letters[] = "0nrtbZ", bytes[] = "\0\n\r\t\b\032";
    const char *found = memchr(letters, letter, sizeof(letters) - 1);
    return *(found ? &bytes[found - letters] : &letter);
}

slice rows_unescape(rows_reader *r, slice text, char quote, bool backslashes)
{
    if (!(quote && slice_find_byte(text, quote) != NOT_FOUND) &&
        !(backslashes && slice_find_byte(text, '\\') != NOT_FOUND))
        return text;
    char *out = arena_take(&r->cell_memory, text.len);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        bool has_next = i + 1 < text.len;
        if (backslashes && c == '\\' && has_next)
            c = escaped_byte(text.ptr[++i]);
        else if (quote && c == quote && has_next && text.ptr[i + 1] == quote)
            i++;
        out[length++] = c;
    }
    return (slice){out, length};
}

result_shape rows_shape_of_cells(rows_reader *r)
{
    for (size_t i = 0; i < r->cells.count; i++)
        if (r->cells.items[i].len && ascii_is_digit(r->cells.items[i].ptr[0]))
            return RESULT_UNKNOWN;
    result_head head = {r->cells.items, r->cells.count, SLICE(""), SLICE(""), r->line};
    return r->sink->shape_of(r->sink->context, &head);
}

static slice keep_for_head(rows_reader *r, slice text)
{
    return (slice){arena_copy(&r->head_memory, text), text.len};
}

void rows_begin(rows_reader *r)
{
    arena_reset(&r->head_memory);
    slice *columns = ARENA_ARRAY(&r->head_memory, slice, r->cells.count + 1);
    for (size_t i = 0; i < r->cells.count; i++)
        columns[i] = keep_for_head(r, r->cells.items[i]);
    r->head = (result_head){columns, r->cells.count, session_take_statement(r),
                            keep_for_head(r, buf_slice(&r->database)), r->line};
    r->end = (result_end){0};
    r->sink->begin(r->sink->context, &r->head);
}

bool rows_begin_inferred(rows_reader *r)
{
    slice names = slice_of(r->sink->infer_columns(r->sink->context, r->cells.items, r->cells.count));
    if (!names.len)
        return false;
    cell_list first_row = r->cells;
    for (size_t i = 0; i < r->cells.count; i++)
        if (!slice_split(&names, ',', &r->cells.items[i]))
            r->cells.items[i] = SLICE("");
    rows_begin(r);
    r->cells = first_row;
    return true;
}

void rows_deliver(rows_reader *r, size_t length)
{
    result_row row = {r->cells.items, slice_head(rows_peek(r, 0), length), r->line};
    if (r->sink->row)
        r->sink->row(r->sink->context, &row);
    r->end.row_count++;
    arena_reset(&r->cell_memory);
}

void rows_note_flaw(rows_reader *r, result_flaw flaw, const char *cause)
{
    if (r->end.flaw == FLAW_NONE)
        r->end = (result_end){r->end.row_count, flaw, cause, r->line};
}

void rows_finish(rows_reader *r)
{
    enum { LONGEST_COUNT_LINE = 128 };
    slice rest = slice_head(rows_peek(r, LONGEST_COUNT_LINE), LONGEST_COUNT_LINE);
    uint64_t declared = 0;
    if (session_row_count(rest, &declared) && declared > r->end.row_count)
        rows_note_flaw(r, FLAW_ELIDED, "the client counted more rows than are here");
    if (r->st != ST_OK)
        rows_note_flaw(r, FLAW_CUT, "the rest cannot be read");
    if (r->sink->end)
        r->sink->end(r->sink->context, &r->end);
}

bool rows_column_holds_prose(slice name)
{
    static const char *const words[] = {"query", "comment", "meta", "version()", "create table", "value", "jobs"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_find_nocase(name, words[i]) != NOT_FOUND)
            return true;
    return false;
}

/*
 * Rows as Dumpling, mysqldump and GUI clients write them in SQL:
 *
 *     INSERT INTO `t` (`id`,`meta`) VALUES
 *     (3,x'7b22'),
 *     (5,_binary '{\"');
 *
 * Statements that follow each other with the same opening are one result.
 */
#include "formats/text/rows_reader.h"

enum { LONGEST_OPENING = 16384, NO_BYTE = -1 };

static int byte_at(rows_reader *r, size_t offset)
{
    slice window = rows_peek(r, offset + 1);
    return offset < window.len ? (unsigned char)window.ptr[offset] : NO_BYTE;
}

static int skip_to_token(rows_reader *r)
{
    int c = 0;
    while ((c = byte_at(r, 0)) != NO_BYTE && ascii_is_space((char)c))
        rows_consume(r, 1);
    return c;
}

/* The length of the bracketed row at the front, or 0 if it is cut. */
static size_t measure_row(rows_reader *r)
{
    size_t depth = 0;
    bool in_string = false;
    slice window = SLICE("");
    for (size_t i = 0; i < window.len || i < (window = rows_peek(r, i + 1)).len; i++) {
        char c = window.ptr[i];
        if (c == '\'')
            in_string = !in_string;
        else if (in_string)
            i += c == '\\';
        else if (c == '(')
            depth++;
        else if (c == ')' && --depth == 0)
            return i + 1;
    }
    return 0;
}

/* Hex literals stay as they are: only the sink knows which columns are blobs. */
static slice literal_value(rows_reader *r, slice literal)
{
    literal = slice_trim(literal);
    size_t quote = slice_find_byte(literal, '\'');
    if (quote == NOT_FOUND || quote + 1 == literal.len || slice_starts_with_nocase(literal, "x'"))
        return literal;
    return rows_unescape(r, (slice){literal.ptr + quote + 1, literal.len - quote - 2}, '\'', true);
}

static void split_list(rows_reader *r, slice list)
{
    bool in_string = false;
    size_t start = 0;
    r->cells.count = 0;
    for (size_t i = 0; i < list.len; i++) {
        if (list.ptr[i] == '\'') {
            in_string = !in_string;
        } else if (in_string) {
            i += list.ptr[i] == '\\';
        } else if (list.ptr[i] == ',') {
            rows_add_cell(r, literal_value(r, (slice){list.ptr + start, i - start}));
            start = i + 1;
        }
    }
    rows_add_cell(r, literal_value(r, slice_from(list, start)));
}

static bool starts_insert(slice text)
{
    return slice_starts_with_nocase(text, "INSERT INTO ") || slice_starts_with_nocase(text, "REPLACE INTO ") ||
           slice_starts_with_nocase(text, "INSERT IGNORE INTO ");
}

/* The statement at the front up to its first row, or the empty slice. */
static slice peek_opening(rows_reader *r)
{
    slice text = slice_head(rows_peek(r, LONGEST_OPENING), LONGEST_OPENING);
    text = slice_head(text, slice_find_byte(text, ';'));
    size_t values = starts_insert(text) ? slice_find_nocase(text, " VALUES") : NOT_FOUND;
    return slice_head(text, values == NOT_FOUND ? 0 : values + strlen(" VALUES"));
}

static void begin_result(rows_reader *r, slice opening)
{
    size_t open = slice_find_byte(opening, '('), close = slice_find_last_byte(opening, ')');
    r->statements.len = 0;
    if (open != NOT_FOUND && close != NOT_FOUND && open < close) {
        cell_list first_row = r->cells;
        split_list(r, (slice){opening.ptr + open + 1, close - open - 1});
        for (slice *name = r->cells.items; name < r->cells.items + r->cells.count; name++)
            if (name->len > 2 && (name->ptr[0] == '`' || name->ptr[0] == '"'))
                *name = (slice){name->ptr + 1, name->len - 2};
        rows_begin(r);
        r->cells = first_row;
    } else if (!rows_begin_inferred(r)) {
        cell_list first_row = r->cells;
        for (size_t i = 0; i < r->cells.count; i++)
            r->cells.items[i] = SLICE("");
        rows_begin(r);
        r->cells = first_row;
    }
}

/* False if the statement is cut. */
static bool read_statement_rows(rows_reader *r, slice opening, bool *has_begun)
{
    for (int after = ','; after == ',';) {
        size_t length = skip_to_token(r) == '(' ? measure_row(r) : 0;
        if (!length)
            return false;
        split_list(r, (slice){rows_peek(r, 0).ptr + 1, length - 2});
        if (!*has_begun)
            begin_result(r, opening);
        *has_begun = true;
        if (r->cells.count == r->head.column_count)
            rows_deliver(r, length);
        else
            rows_note_flaw(r, FLAW_DAMAGED, "a row has other cells than the header");
        rows_consume(r, length);
        after = skip_to_token(r);
        if (after != ',' && after != ';')
            return false;
        rows_consume(r, 1);
    }
    return true;
}

bool rows_read_inserts(rows_reader *r, slice start)
{
    if (!starts_insert(start))
        return false;
    skip_to_token(r);
    buf opening = {0};
    buf_put(&opening, peek_opening(r));
    bool has_begun = false, is_whole = opening.len;
    while (is_whole && slice_equal(peek_opening(r), buf_slice(&opening))) {
        rows_consume(r, opening.len);
        is_whole = read_statement_rows(r, buf_slice(&opening), &has_begun);
        skip_to_token(r);
    }
    if (!is_whole && has_begun)
        rows_note_flaw(r, FLAW_CUT, "an INSERT statement is cut");
    if (has_begun)
        rows_finish(r);
    /* What was looked at in vain is dropped, so that no byte is searched twice. */
    if (!is_whole)
        rows_consume(r, byte_at(r, 0) == '(' ? rows_peek(r, 0).len : 1);
    buf_free(&opening);
    return true;
}

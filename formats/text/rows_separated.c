/*
 * Values parted by tabs, commas, semicolons, bars or spaces. Three ways to protect a value are told apart by use:
 * the client's backslashes (mysql -B), quotes that double inside (RFC 4180), and quotes with backslashes (Dumpling).
 * The client puts nothing between two results, so one ends where a header that the sink knows begins.
 */
#include "formats/text/rows_reader.h"

enum { LONGEST_HEADER = 16384, ONE_COLUMN = 0 };

typedef struct {
    char separator; /* or ONE_COLUMN */
    bool backslashes_in_quotes;
} dialect;

typedef enum { SPLIT_DONE, SPLIT_OPEN_QUOTE, SPLIT_BAD_QUOTE } split_outcome;

/* The client escapes only these. Any other backslash shows that it was told not to escape (--raw). */
static bool has_client_escapes(slice cell)
{
    size_t at = slice_find_byte(cell, '\\');
    if (at == NOT_FOUND)
        return false;
    for (; at != NOT_FOUND; at = slice_find_byte(cell, '\\')) {
        if (at + 1 == cell.len || !strchr("nt0\\", cell.ptr[at + 1]))
            return false;
        cell = slice_from(cell, at + 2);
    }
    return true;
}

static slice bare_value(rows_reader *r, dialect d, slice cell)
{
    if (cell.len == 2 && slice_is(cell, "\\N"))
        return SLICE("NULL");
    bool is_from_client = d.separator == '\t' || d.separator == ONE_COLUMN;
    return is_from_client && has_client_escapes(cell) ? rows_unescape(r, cell, 0, true) : cell;
}

static size_t find_closing_quote(slice text, bool backslashes)
{
    for (size_t i = 0; i < text.len; i++) {
        bool is_doubled = text.ptr[i] == '"' && i + 1 < text.len && text.ptr[i + 1] == '"';
        if (is_doubled || (backslashes && text.ptr[i] == '\\'))
            i++;
        else if (text.ptr[i] == '"')
            return i;
    }
    return NOT_FOUND;
}

static slice skip_spaces(slice text)
{
    while (text.len && text.ptr[0] == ' ')
        text = slice_from(text, 1);
    return text;
}

static bool is_bare_text(slice cell)
{
    return cell.len && !ascii_is_digit(cell.ptr[0]) && !slice_is(cell, "NULL");
}

/* A tool that leaves some text bare quotes only what needs it. Other quotes are the value's, from the client. */
static bool has_needless_quotes(slice rest)
{
    size_t end = 1;
    while (end < rest.len && !strchr("\"\t\r\n,; ", rest.ptr[end]))
        end++;
    slice after = slice_from(rest, end);
    return end > 1 && (slice_is(after, "\"") || slice_starts_with(after, "\"\t"));
}

/* Splits into r->cells. The last of `most` cells takes all that is left. */
static split_outcome split(rows_reader *r, dialect d, slice rest, bool obey_quotes, size_t most)
{
    r->cells.count = 0;
    bool may_be_from_client = false;
    for (bool more = true; more;) {
        rest = skip_spaces(rest);
        slice cell;
        size_t length = 0;
        if (obey_quotes && rest.len && rest.ptr[0] == '"' && !(may_be_from_client && has_needless_quotes(rest))) {
            size_t close = find_closing_quote(slice_from(rest, 1), d.backslashes_in_quotes);
            if (close == NOT_FOUND)
                return SPLIT_OPEN_QUOTE;
            cell = rows_unescape(r, (slice){rest.ptr + 1, close}, '"', d.backslashes_in_quotes);
            rest = slice_from(rest, close + 2);
            if (d.separator != ' ')
                rest = skip_spaces(rest);
            if (rest.len && rest.ptr[0] != d.separator)
                return SPLIT_BAD_QUOTE;
        } else {
            bool is_last = d.separator == ONE_COLUMN || r->cells.count + 1 == most;
            length = is_last ? rest.len : MIN_OF(slice_find_byte(rest, d.separator), rest.len);
            cell = bare_value(r, d, slice_head(rest, length));
            may_be_from_client |= d.separator == '\t' && is_bare_text(cell);
        }
        more = rows_add_cell(r, cell) && length < rest.len;
        rest = slice_from(rest, length + 1);
    }
    return SPLIT_DONE;
}

/* Logs and SQL also list the names of known columns, but among brackets, escapes and keywords. */
static bool could_be_header(const cell_list *names, char separator)
{
    size_t plain_words = 0;
    for (const slice *name = names->items; name < names->items + names->count; name++) {
        for (size_t i = 0; i < name->len; i++) {
            char c = name->ptr[i];
            if (separator == ' ' ? c != '_' && (c < 'A' || c > 'Z') : strchr("\\[]\"", c) != NULL)
                return false;
        }
        if (slice_count_byte(*name, '(') != slice_count_byte(*name, ')'))
            return false;
        plain_words += slice_find_byte(*name, '_') == NOT_FOUND;
    }
    return separator != ' ' || 2 * plain_words < names->count;
}

static result_shape find_header(rows_reader *r, slice line, dialect *found)
{
    static const char separators[] = {'\t', ',', ';', '|', ONE_COLUMN, ' '};
    slice text = slice_trim(line);
    if (!text.len || line.len > LONGEST_HEADER || ascii_is_digit(text.ptr[0]) || text.ptr[0] == '[')
        return RESULT_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        /* Dumpling quotes its names and parts them by commas. */
        dialect d = {separators[i], separators[i] == ',' && text.ptr[0] == '"'};
        if (d.separator != ONE_COLUMN && slice_find_byte(line, d.separator) == NOT_FOUND)
            continue;
        result_shape shape = RESULT_UNKNOWN;
        if (split(r, d, d.separator == ' ' ? text : line, true, 0) == SPLIT_DONE &&
            (d.separator == '\t' || could_be_header(&r->cells, d.separator)))
            shape = rows_shape_of_cells(r);
        *found = d;
        if (shape != RESULT_UNKNOWN || d.separator == '\t')
            return shape;
    }
    return RESULT_UNKNOWN;
}

bool rows_starts_other_result(rows_reader *r, slice line)
{
    if (session_ends_result(line) || rows_is_box_rule(line) || rows_is_vertical_start(line))
        return true;
    /* A line of a CREATE TABLE can name the very columns of a known result, but it is indented, or has spaces. */
    dialect d;
    return line.len && !ascii_is_space(line.ptr[0]) && find_header(r, line, &d) != RESULT_UNKNOWN && d.separator != ' ';
}

/* Drops empty cells past the header's, and adds those whose loss loses nothing: editors strip a final tab. */
static bool fit_cells(rows_reader *r)
{
    cell_list *cells = &r->cells;
    while (cells->count > r->head.column_count && !cells->items[cells->count - 1].len)
        cells->count--;
    while (cells->count < r->head.column_count &&
           (!r->head.columns[cells->count].len || slice_starts_with_nocase(r->head.columns[cells->count], "comment")))
        cells->items[cells->count++] = SLICE("");
    return cells->count == r->head.column_count;
}

/* Splits the record that begins with the line *last, and extends *last to its end. */
static bool split_quoted(rows_reader *r, dialect d, peeked_line *last)
{
    peeked_line line = *last;
    split_outcome outcome = SPLIT_OPEN_QUOTE;
    while ((outcome = split(r, d, slice_head(rows_peek(r, 0), line.end), true, 0)) == SPLIT_OPEN_QUOTE) {
        arena_reset(&r->cell_memory);
        do {
            if (!rows_peek_line(r, line.next, &line))
                return false;
        } while (find_closing_quote(line.text, d.backslashes_in_quotes) == NOT_FOUND);
        /* Each pass opens a later cell, so there are at most as many passes as columns. */
        if (r->cells.count >= r->head.column_count)
            return false;
    }
    if (outcome != SPLIT_DONE || !fit_cells(r))
        return false;
    *last = line;
    return true;
}

static bool starts_with_id(slice line)
{
    return slice_take_digits(&line).len && (!line.len || line.ptr[0] == '\t');
}

/* With --raw a last column of SQL runs over lines. Only the id that opens each row tells where it stops. */
static bool split_raw(rows_reader *r, dialect d, peeked_line *last)
{
    peeked_line line;
    for (size_t offset = last->next; rows_peek_line(r, offset, &line); offset = line.next) {
        if (starts_with_id(line.text) || session_is_elision(line.text) || rows_starts_other_result(r, line.text))
            break;
        *last = line;
    }
    return split(r, d, slice_head(rows_peek(r, 0), last->end), false, r->head.column_count) == SPLIT_DONE &&
           fit_cells(r);
}

static bool split_record(rows_reader *r, dialect *d, bool ends_in_query, peeked_line *line)
{
    if (ends_in_query && starts_with_id(line->text) && !slice_contains(line->text, "\t\""))
        return split_raw(r, *d, line);
    if (split_quoted(r, *d, line))
        return true;
    dialect other = {d->separator, !d->backslashes_in_quotes};
    if (split_quoted(r, other, line)) {
        *d = other;
        return true;
    }
    bool quotes_may_be_text = d->separator == '\t' || d->separator == ONE_COLUMN;
    return quotes_may_be_text && split(r, *d, slice_head(rows_peek(r, 0), line->end), false, 0) == SPLIT_DONE &&
           fit_cells(r);
}

static bool is_blank(slice line, char separator)
{
    for (size_t i = 0; i < line.len; i++)
        if (line.ptr[i] != separator && line.ptr[i] != '"' && !ascii_is_space(line.ptr[i]) &&
            !(separator == '|' && strchr("-:", line.ptr[i])))
            return false;
    return true;
}

/* Text after the last row may be a remark, or the header of a result that the sink does not know. */
static bool could_be_a_row(slice line, char separator)
{
    slice cell;
    if (slice_starts_with(line, "\""))
        return true;
    bool has_separator = separator != ' ' && slice_find_byte(line, separator) != NOT_FOUND;
    while (slice_split(&line, separator, &cell))
        if (cell.len && ascii_is_digit(cell.ptr[0]))
            return true;
    return has_separator;
}

static void note_misfit(rows_reader *r, dialect d)
{
    if (d.separator == ' ')
        rows_note_flaw(r, FLAW_DAMAGED, "spaces stand where tabs were, so the cells cannot be told apart");
    else if (r->cells.count > r->head.column_count)
        rows_note_flaw(r, FLAW_DAMAGED, "a row has more cells than the header");
    else
        rows_note_flaw(r, FLAW_CUT, "a row is cut");
}

/* Any line fits one column, so a result of that shape ends at whatever is more likely something else. */
static bool is_no_lone_value(slice line, bool is_after_blank)
{
    line = slice_trim(line);
    return slice_find_byte(line, '\t') != NOT_FOUND ||
           (slice_find_byte(line, ' ') != NOT_FOUND && (is_after_blank || session_starts_query(line)));
}

static bool ends_rows(rows_reader *r, dialect d, slice line, bool is_after_blank)
{
    return rows_starts_other_result(r, line) || slice_starts_with(line, "<") ||
           (d.separator != '|' && slice_starts_with(line, "| ")) || slice_is(line, "[") ||
           slice_starts_with(line, "[{") || (d.separator == ONE_COLUMN && is_no_lone_value(line, is_after_blank));
}

static bool is_comment(slice line)
{
    return slice_starts_with(line, "# ") || slice_starts_with(line, "-- ") || slice_starts_with(line, "mysql: ");
}

static void read_rows(rows_reader *r, dialect d, result_shape shape)
{
    bool ends_in_query = d.separator == '\t' && result_column(&r->head, "query") == r->head.column_count - 1;
    bool is_after_remark = false, was_blank = false, is_done = false;
    for (peeked_line line; !is_done && rows_peek_line(r, 0, &line); rows_consume(r, line.next)) {
        bool is_after_blank = was_blank, is_plain_row = d.separator == '\t' && starts_with_id(line.text);
        was_blank = is_blank(line.text, d.separator);
        if (was_blank)
            continue;
        if (!is_plain_row && session_is_elision(line.text)) {
            rows_note_flaw(r, FLAW_ELIDED, "rows are left out");
            continue;
        }
        if (!is_plain_row && ends_rows(r, d, line.text, is_after_blank))
            return;
        if (is_comment(line.text))
            continue;
        if (split_record(r, &d, ends_in_query, &line)) {
            if (is_after_remark)
                rows_note_flaw(r, FLAW_DAMAGED, "a line between the rows is not a row");
            rows_deliver(r, line.end);
            is_done = shape == RESULT_KNOWN_SINGLE_ROW;
            continue;
        }
        if (could_be_a_row(slice_head(rows_peek(r, 0), line.end), d.separator))
            note_misfit(r, d);
        is_after_remark = true;
        arena_reset(&r->cell_memory);
    }
}

/* mysql -N prints no header. */
static bool begin_headless(rows_reader *r, slice line, dialect *d)
{
    *d = (dialect){slice_find_byte(line, '\t') == NOT_FOUND ? ',' : '\t', false};
    return slice_find_byte(line, d->separator) != NOT_FOUND && line.ptr[0] != '[' &&
           split(r, *d, line, d->separator == ',', 0) == SPLIT_DONE && rows_begin_inferred(r);
}

bool rows_read_separated(rows_reader *r)
{
    peeked_line line;
    dialect d;
    if (!rows_peek_line(r, 0, &line))
        return false;
    result_shape shape = find_header(r, line.text, &d);
    if (shape != RESULT_UNKNOWN) {
        rows_begin(r);
        rows_consume(r, line.next);
    } else if (!begin_headless(r, line.text, &d)) {
        return false;
    }
    uint64_t start = stream_offset(r->in);
    read_rows(r, d, shape);
    rows_finish(r);
    return shape != RESULT_UNKNOWN || stream_offset(r->in) != start;
}

/*
 * The client's box table, and Markdown's:
 *
 *     +----+------+          | id | name |
 *     | id | name |          |----|------|
 *     +----+------+          | 1  | a\|b |
 *     |  1 | a|b  |
 *     +----+------+
 *
 * A box escapes nothing, so a cell can hold bars and line ends. The widths in the rule tell those from borders.
 */
#include "formats/base/utf8.h"
#include "formats/text/rows_reader.h"

/* The client draws the rule at a column's full width, but pads a cell to no more than this. */
enum { WIDEST_PADDED_CELL = 1026 };

typedef struct {
    bool is_markdown;
    size_t ruled_columns;
    size_t widths[ROWS_MOST_COLUMNS]; /* between two borders; 0 where no rule has shown it */
} box;

static bool holds_only(slice text, const char *allowed)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '-' && (!text.ptr[i] || !strchr(allowed, text.ptr[i])))
            return false;
    return true;
}

bool rows_is_box_rule(slice line)
{
    line = session_unindent(line);
    return slice_starts_with(line, "+-") && holds_only(line, "+");
}

static bool is_markdown_rule(slice line)
{
    line = session_unindent(line);
    return slice_starts_with(line, "|") && slice_find_byte(line, '-') != NOT_FOUND && holds_only(line, "|: +");
}

static void measure_rule(box *b, slice rule)
{
    slice rest = slice_from(session_unindent(rule), 1), dashes;
    while (b->ruled_columns < ROWS_MOST_COLUMNS && slice_split(&rest, '+', &dashes) && dashes.len)
        b->widths[b->ruled_columns++] = dashes.len;
}

static size_t count_bars(slice text)
{
    return slice_count_byte(text, '|');
}

/* Emphasis that someone added to point at a value. */
static slice without_marks(slice cell, const char *mark)
{
    size_t length = strlen(mark);
    cell = slice_trim(cell);
    bool is_marked = cell.len > 2 * length && slice_starts_with(cell, mark) && slice_ends_with(cell, mark);
    return is_marked ? (slice){cell.ptr + length, cell.len - 2 * length} : cell;
}

static slice markdown_text(rows_reader *r, slice cell)
{
    cell = without_marks(without_marks(cell, "**"), "`");
    char *out = arena_take(&r->cell_memory, cell.len + 1);
    size_t length = 0;
    while (cell.len) {
        if (slice_take(&cell, "<br>") || slice_take(&cell, "<br/>")) {
            out[length++] = '\n';
            continue;
        }
        if (cell.len > 1 && cell.ptr[0] == '\\' && strchr("|_*", cell.ptr[1]))
            cell = slice_from(cell, 1);
        out[length++] = cell.ptr[0];
        cell = slice_from(cell, 1);
    }
    return (slice){out, length};
}

static void split_markdown(rows_reader *r, slice row)
{
    r->cells.count = 0;
    size_t start = 1;
    for (size_t i = 1; i < row.len; i++)
        if (row.ptr[i] == '|' && row.ptr[i - 1] != '\\') {
            rows_add_cell(r, markdown_text(r, (slice){row.ptr + start, i - start}));
            start = i + 1;
        }
}

/* The bar at which a cell of `width` ends. Clients disagree on the width of some characters, hence the slack. */
static size_t find_aligned_bar(slice rest, size_t width)
{
    size_t shown = 0, slack = 0;
    for (slice ahead = rest; ahead.len && shown <= width + slack;) {
        if (ahead.ptr[0] == '|' && shown + slack >= width && ahead.ptr > rest.ptr && ahead.ptr[-1] == ' ')
            return (size_t)(ahead.ptr - rest.ptr);
        slice character = ahead;
        bool is_ascii = utf8_take(&ahead) < 0x80;
        character.len -= ahead.len;
        shown += is_ascii ? character.ptr[0] != '\r' : utf8_width(character);
        slack += !is_ascii;
    }
    return NOT_FOUND;
}

/* The first bar with at most `width` after it. Only ASCII is counted, on whose width all clients agree. */
static size_t find_bar_from_end(slice rest, size_t width)
{
    size_t start = rest.len;
    for (size_t shown = 0; start && shown < width + strlen(" |"); start--)
        shown += (uint8_t)rest.ptr[start - 1] < 0x80;
    size_t space = slice_find(slice_from(rest, start), " |");
    return space == NOT_FOUND ? NOT_FOUND : start + space + 1;
}

/* The bar that ends the first of `count` cells. */
static size_t find_border(slice rest, const size_t *widths, size_t count)
{
    if (widths[0] <= WIDEST_PADDED_CELL)
        return find_aligned_bar(rest, widths[0]);
    size_t after = count - 2;
    for (size_t i = 1; i < count; i++) {
        if (widths[i] > WIDEST_PADDED_CELL) {
            size_t bar = find_aligned_bar(rest, WIDEST_PADDED_CELL);
            return bar != NOT_FOUND ? bar : find_aligned_bar(rest, widths[0]);
        }
        after += widths[i];
    }
    return find_bar_from_end(rest, after);
}

/* Splits what is between the outer borders; by `widths` if they are given, else at the first bars. */
static bool split_cells(rows_reader *r, slice rest, size_t count, const size_t *widths)
{
    r->cells.count = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        size_t bar = widths ? find_border(rest, widths + i, count - i) : slice_find_byte(rest, '|');
        if (bar == NOT_FOUND || !rows_add_cell(r, without_marks(slice_head(rest, bar), "**")))
            return false;
        rest = slice_from(rest, bar + 1);
    }
    return rows_add_cell(r, without_marks(rest, "**"));
}

static bool split_row(rows_reader *r, const box *b, slice row, size_t count)
{
    if (b->is_markdown) {
        split_markdown(r, row);
        return r->cells.count == count;
    }
    if (row.len < 2 || !slice_ends_with(row, "|") || !count)
        return false;
    slice inside = {row.ptr + 1, row.len - 2};
    size_t bars = count_bars(inside);
    if (bars < count)
        return split_cells(r, inside, count, NULL);
    return split_cells(r, inside, count, b->widths) ||
           (rows_column_holds_prose(r->head.columns[count - 1]) && split_cells(r, inside, count, NULL));
}

static bool starts_row(const rows_reader *r, const box *b, slice line)
{
    line = session_unindent(line);
    if (!slice_starts_with(line, "| ") && !(b->is_markdown && slice_starts_with(line, "|")))
        return false;
    return (b->widths[0] + 1 < line.len && line.ptr[b->widths[0] + 1] == '|') ||
           count_bars(line) >= r->head.column_count;
}

/* Extends *last over the further lines of a row whose cells hold line ends. */
static void find_row_end(rows_reader *r, const box *b, peeked_line *last)
{
    bool is_closed = slice_ends_with(slice_trim(last->text), "|");
    size_t bars = count_bars(last->text);
    peeked_line line;
    for (size_t offset = last->next; !b->is_markdown && rows_peek_line(r, offset, &line); offset = line.next) {
        slice text = session_unindent(line.text);
        if (rows_is_box_rule(text) || starts_row(r, b, text))
            return;
        bool could_be_whole = is_closed && bars > r->head.column_count;
        if (could_be_whole && (!text.len || session_is_elision(text) || session_ends_result(text) ||
                               !rows_column_holds_prose(r->head.columns[r->head.column_count - 1])))
            return;
        if (!could_be_whole && session_ends_result(text))
            return;
        is_closed = slice_ends_with(text, "|");
        bars += count_bars(text);
        *last = line;
    }
}

static void read_row(rows_reader *r, const box *b, peeked_line line)
{
    find_row_end(r, b, &line);
    slice row = session_unindent(slice_head(rows_peek(r, 0), line.end));
    if (split_row(r, b, row, r->head.column_count))
        rows_deliver(r, line.end);
    else if (count_bars(row) <= r->head.column_count || !slice_ends_with(row, "|"))
        rows_note_flaw(r, FLAW_CUT, "a row is cut");
    else
        rows_note_flaw(r, FLAW_DAMAGED, "a row has more cells than the header");
    rows_consume(r, line.next);
}

/* Some clients draw a rule after every row. */
static bool rows_follow_rule(rows_reader *r, const box *b)
{
    peeked_line line;
    if (!rows_peek_line(r, 0, &line) || !starts_row(r, b, line.text))
        return false;
    split_markdown(r, session_unindent(line.text));
    return rows_shape_of_cells(r) == RESULT_UNKNOWN;
}

/* Markdown has no closing rule, so its table ends where something else begins. */
static bool ends_markdown(rows_reader *r, const peeked_line *line)
{
    peeked_line after;
    if (!slice_starts_with(session_unindent(line->text), "|"))
        return rows_starts_other_result(r, line->text);
    return rows_peek_line(r, line->next, &after) && is_markdown_rule(after.text);
}

static void read_rows(rows_reader *r, const box *b)
{
    peeked_line line;
    bool is_closed = false, is_after_remark = false;
    while (!is_closed && rows_peek_line(r, 0, &line)) {
        if (b->is_markdown && (ends_markdown(r, &line) || !rows_peek_line(r, 0, &line)))
            return;
        slice text = session_unindent(line.text);
        if (session_is_elision(text)) {
            rows_note_flaw(r, FLAW_ELIDED, "rows are left out");
        } else if (slice_starts_with(text, "|")) {
            if (is_after_remark)
                rows_note_flaw(r, FLAW_DAMAGED, "a line between the rows is not a row");
            read_row(r, b, line);
            continue;
        } else if (rows_is_box_rule(text)) {
            rows_consume(r, line.next);
            is_closed = !rows_follow_rule(r, b);
            continue;
        } else if (rows_starts_other_result(r, text)) {
            break;
        } else {
            is_after_remark |= text.len > 0;
        }
        rows_consume(r, line.next);
    }
    if (is_closed ? is_after_remark : !b->is_markdown)
        rows_note_flaw(r, is_closed ? FLAW_DAMAGED : FLAW_CUT,
                       is_closed ? "a line between the rows is not a row" : "the table's closing rule is missing");
}

/* A name can hold a bar too: SHOW TABLES puts the database's in its header. */
static void split_header(rows_reader *r, const box *b, slice row)
{
    bool has_inner_bars = b->ruled_columns && count_bars(row) > b->ruled_columns + 1 && slice_ends_with(row, "|");
    if (!has_inner_bars || !split_cells(r, (slice){row.ptr + 1, row.len - 2}, b->ruled_columns, b->widths))
        split_markdown(r, row);
}

bool rows_read_box(rows_reader *r)
{
    box b = {0};
    peeked_line line, after;
    if (!rows_peek_line(r, 0, &line) || !slice_starts_with(session_unindent(line.text), "|"))
        return false;

    size_t offset = line.next;
    while (rows_peek_line(r, offset, &after) && !slice_trim(after.text).len)
        offset = after.next;
    b.is_markdown = is_markdown_rule(after.text);
    bool has_rule = b.is_markdown || rows_is_box_rule(after.text);
    if (has_rule && !b.is_markdown)
        measure_rule(&b, after.text);

    rows_peek_line(r, 0, &line);
    split_header(r, &b, session_unindent(line.text));
    if (!r->cells.count)
        return false;
    if (rows_begin_inferred(r)) {
        b = (box){0};
    } else if (has_rule || rows_shape_of_cells(r) != RESULT_UNKNOWN) {
        rows_begin(r);
        rows_consume(r, has_rule ? after.next : line.next);
    } else {
        return false;
    }
    read_rows(r, &b);
    rows_finish(r);
    return true;
}

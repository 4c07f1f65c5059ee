/*
 * The client's \G form. Names are right-aligned, and a value runs over lines with no escaping:
 *
 *     *************************** 1. row ***************************
 *     JOB_ID: 149
 *      QUERY: CREATE TABLE t (
 *       a int)
 */
#include "formats/text/rows_reader.h"

enum { LONGEST_NAME = 256 };

typedef struct {
    size_t name, colon; /* offsets in the window */
    size_t first_line_end, end;
} field;

typedef struct {
    field fields[ROWS_MOST_COLUMNS];
    size_t count;
    size_t end, next;
    size_t colon_column; /* where the first field has its colon */
    bool is_last, is_elided;
} record;

/* Also reads mycli's "***[ 1. row ]***". */
static bool read_row_number(slice line, uint64_t *number)
{
    line = session_unindent(line);
    if (!slice_starts_with(line, "***"))
        return false;
    while (line.len && (line.ptr[0] == '*' || line.ptr[0] == ' ' || line.ptr[0] == '['))
        line = slice_from(line, 1);
    return slice_to_u64(slice_take_digits(&line), number) && slice_starts_with(line, ". row");
}

bool rows_is_vertical_start(slice line)
{
    uint64_t number = 0;
    return read_row_number(line, &number);
}

/* What a column's name looks like where pasting has undone the alignment. */
static bool is_single_case_word(slice name)
{
    bool has_upper = false, has_lower = false;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (!ascii_is_letter(c) && c != '_')
            return false;
        has_upper |= c != ascii_lower(c);
        has_lower |= c >= 'a';
    }
    return has_upper != has_lower;
}

static bool starts_field(const rows_reader *r, const record *rec, slice line, size_t colon, bool names_known)
{
    if (colon > LONGEST_NAME || (colon + 1 < line.len && line.ptr[colon + 1] != ' '))
        return false;
    slice name = session_unindent(slice_head(line, colon));
    if (names_known)
        return rec->count < r->head.column_count && slice_equal(name, r->head.columns[rec->count]);
    return rec->count < ROWS_MOST_COLUMNS && name.len &&
           (!rec->count || colon == rec->colon_column || is_single_case_word(name));
}

/* Looks ahead over the record whose marker line ends at `offset`. */
static void scan_record(rows_reader *r, size_t offset, bool names_known, record *rec)
{
    rec->count = 0;
    rec->end = rec->next = offset;
    rec->is_last = true;
    rec->is_elided = false;
    for (peeked_line line; rows_peek_line(r, offset, &line); rec->next = offset = line.next) {
        size_t colon = slice_find_byte(slice_head(line.text, LONGEST_NAME + 1), ':');
        if (starts_field(r, rec, line.text, colon, names_known)) {
            if (!rec->count)
                rec->colon_column = colon;
            rec->fields[rec->count++] = (field){offset, offset + colon, line.end, line.end};
        } else if (rows_is_vertical_start(line.text)) {
            rec->is_last = false;
            return;
        } else if (rows_starts_other_result(r, line.text)) {
            return;
        } else if (session_is_elision(line.text)) {
            rec->is_elided = true;
        } else if (rec->count && slice_trim(line.text).len) {
            rec->fields[rec->count - 1].end = line.end;
        }
        if (rec->count)
            rec->end = rec->fields[rec->count - 1].end;
    }
}

static slice between(slice window, size_t start, size_t end)
{
    return slice_from(slice_head(window, end), start);
}

static void take_names(rows_reader *r, const record *rec)
{
    r->cells.count = 0;
    for (const field *f = rec->fields; f < rec->fields + rec->count; f++)
        rows_add_cell(r, session_unindent(between(rows_peek(r, 0), f->name, f->colon)));
}

static void deliver_record(rows_reader *r, record *rec)
{
    if (rec->count < r->head.column_count) {
        rows_note_flaw(r, FLAW_CUT, "a row is cut");
        return;
    }
    /* Nothing closes the last value of a result, so other text may follow it. */
    field *last = &rec->fields[rec->count - 1];
    if (rec->is_last && !rows_column_holds_prose(r->head.columns[rec->count - 1])) {
        rec->end = last->end = last->first_line_end;
        rec->next = last->end + 1;
    }
    r->cells.count = 0;
    for (const field *f = rec->fields; f <= last; f++)
        rows_add_cell(r, between(rows_peek(r, 0), f->colon + 1, f->end));
    rows_deliver(r, rec->end);
}

bool rows_read_vertical(rows_reader *r)
{
    peeked_line marker;
    uint64_t number = 0, previous = 0;
    if (!rows_peek_line(r, 0, &marker) || !read_row_number(marker.text, &number))
        return false;
    record rec;
    scan_record(r, marker.next, false, &rec);
    if (!rec.count)
        return false;
    take_names(r, &rec);
    rows_begin(r);
    do {
        if (number != previous + 1)
            rows_note_flaw(r, FLAW_ELIDED, "the row numbers skip");
        previous = number;
        rows_consume(r, marker.next);
        scan_record(r, 0, true, &rec);
        deliver_record(r, &rec);
        rows_consume(r, rec.next);
        if (rec.is_elided)
            rows_note_flaw(r, FLAW_ELIDED, "rows are left out");
    } while (rows_peek_line(r, 0, &marker) && read_row_number(marker.text, &number) && number != 1);
    rows_finish(r);
    return true;
}

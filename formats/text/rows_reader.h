/* What the forms of rows.h share. A form looks ahead by offsets into the stream's window, then consumes. */
#pragma once

#include "formats/text/rows.h"

typedef struct {
    slice items[ROWS_MOST_COLUMNS];
    size_t count;
} cell_list;

typedef struct {
    stream *in;
    const rows_sink *sink;
    status st; /* after a failure the input seems to end */
    error *err;
    uint64_t line; /* of the window's first byte */

    buf statements; /* shown and not yet answered, parted by semicolons */
    buf command;    /* the last shell command */
    buf database;

    result_head head;
    result_end end;
    arena head_memory;
    cell_list cells;
    arena cell_memory; /* reset after each row */
} rows_reader;

typedef struct {
    slice text;  /* without its line end; valid until the next peek */
    size_t end;  /* the offset at which `text` stops */
    size_t next; /* the offset of the line after it */
} peeked_line;

/* ---- rows_reader.c: input, and delivery to the sink ---- */

/* At least `wanted` bytes, fewer only at the end. */
slice rows_peek(rows_reader *r, size_t wanted);
bool rows_peek_line(rows_reader *r, size_t offset, peeked_line *line);
void rows_consume(rows_reader *r, size_t count);

/* Trims the cell. False if the list is full. */
bool rows_add_cell(rows_reader *r, slice cell);

/* These take the names or values in r->cells. A row's text is the first `length` bytes of the window. */
result_shape rows_shape_of_cells(rows_reader *r);
void rows_begin(rows_reader *r);
bool rows_begin_inferred(rows_reader *r);
void rows_deliver(rows_reader *r, size_t length);

void rows_note_flaw(rows_reader *r, result_flaw flaw, const char *cause);

/* Compares the client's row count, if one follows, and ends the result. */
void rows_finish(rows_reader *r);

/* Whether values of the column may run over several lines. */
bool rows_column_holds_prose(slice name);

/* ---- rows_session.c: the lines around results ---- */

/* Less indentation and the marks of a quoted message. */
slice session_unindent(slice line);
bool session_is_elision(slice line);
bool session_starts_query(slice text);
bool session_row_count(slice line, uint64_t *count);

/* A prompt, a row count, an error: a line that no result holds. */
bool session_ends_result(slice line);

/* Consumes the prompt or the statement at the front, if there is one, and remembers it. */
bool session_read_statement(rows_reader *r, slice line);
slice session_take_statement(rows_reader *r);

/* ---- The forms. Each returns false, with nothing consumed, unless a result of its form is at the front. ---- */

bool rows_read_markup(rows_reader *r, slice start);
bool rows_read_inserts(rows_reader *r, slice start);
bool rows_read_box(rows_reader *r);
bool rows_read_vertical(rows_reader *r);
bool rows_read_separated(rows_reader *r);

bool rows_is_box_rule(slice line);
bool rows_is_vertical_start(slice line);

/* The line ends any open result. Overwrites r->cells. */
bool rows_starts_other_result(rows_reader *r, slice line);

/* Undoes the backslash escapes of MySQL, and a doubled `quote` unless that is 0. */
slice rows_unescape(rows_reader *r, slice text, char quote, bool backslashes);

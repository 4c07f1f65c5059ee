/*
 * Finds the result sets in text that a SQL client wrote, and streams their rows. One text may hold any number,
 * in any mix of forms, among prompts, titles and other lines. Memory follows the longest row.
 */
#pragma once

#include "formats/io/stream.h"

#define ROWS_LONGEST_ROW ((size_t)128 << 20)
enum { ROWS_MOST_COLUMNS = 256 };

typedef struct {
    const slice *columns; /* none for the client's "Empty set" */
    size_t column_count;
    slice statement; /* the SQL that gave the result; empty unless the text shows it */
    slice database;  /* from the prompt or a USE before it, or empty */
    uint64_t line;
} result_head;

/* Cells are unescaped and trimmed, one for each column. SQL's NULL is the text NULL, as the client prints it. */
typedef struct {
    const slice *cells;
    slice text; /* as written */
    uint64_t line;
} result_row;

typedef enum {
    FLAW_NONE,
    FLAW_CUT,     /* the result stops before its end */
    FLAW_ELIDED,  /* rows were taken out */
    FLAW_DAMAGED, /* a row or a value cannot be read */
} result_flaw;

typedef struct {
    uint64_t row_count;
    result_flaw flaw;  /* the first one */
    const char *cause; /* static text, such as "a row is cut"; NULL without a flaw */
    uint64_t flaw_line;
} result_end;

typedef enum { RESULT_UNKNOWN, RESULT_KNOWN, RESULT_KNOWN_SINGLE_ROW } result_shape;

/* What a callback is given lasts for that call, but a head lasts until its `end`. */
typedef struct {
    void *context;

    /* Nothing but its names tells the header of separated values from a row or a title. */
    result_shape (*shape_of)(void *context, const result_head *head);

    /* Names, joined by commas, for rows that have no header; or NULL. */
    const char *(*infer_columns)(void *context, const slice *cells, size_t count);

    void (*begin)(void *context, const result_head *head);
    void (*row)(void *context, const result_row *row); /* optional, as is `end` */
    void (*end)(void *context, const result_end *end);

    /*
     * Optional. Offered JSON that starts at the front of `in`, with the shell command before it if one shows.
     * If it consumes any, it adds the line ends among that to *line.
     */
    status (*json)(void *context, stream *in, slice command, uint64_t *line, error *err);
} rows_sink;

/* Fails only if the stream does, or a row is past the limit. The open result is then ended as cut. */
MUST_USE status rows_read(stream *in, const rows_sink *sink, error *err);

/* The place of a column, or NOT_FOUND. Case, spaces and underscores do not count. */
size_t result_column(const result_head *head, const char *name);
static inline bool result_has(const result_head *head, const char *name)
{
    return result_column(head, name) != NOT_FOUND;
}

/* The empty slice for the column NOT_FOUND. */
static inline slice result_cell(const result_row *row, size_t column)
{
    return column == NOT_FOUND ? SLICE("") : row->cells[column];
}

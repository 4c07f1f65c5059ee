/*
 * Turns one kind of SQL result into rows of the case. Each results/NAME.c defines `const result_handler NAME_handler`.
 * Every result set in a file, whatever its form, goes to the handler that bids most on its head.
 */
#pragma once

#include "analyzer/load/reader.h"
#include "formats/text/cell.h"
#include "formats/text/rows.h"

typedef struct {
    loader *l; /* call loader_input() with file->path, as a reader does */
    const input_file *file;
    const result_head *head;
    void *state; /* `state_size` bytes, zeroed for each result */
} result_context;

/* Only `bid` is required. */
typedef struct {
    /*
     * BID_NONE, or up to BID_SURE. In separated values this also decides whether a line is a header, and is then
     * asked without the statement: so bid on names that no row of data would have. An empty result has no columns.
     */
    int (*bid)(const result_head *head);

    /* The line after its row is a header again, known or not. */
    bool has_single_row;

    /* The names of the columns, joined by commas, if a row with no header before it is surely this handler's. */
    const char *(*infer_columns)(const slice *cells, size_t count);

    size_t state_size;
    void (*begin)(const result_context *result);
    void (*row)(const result_context *result, const result_row *row);
    void (*end)(const result_context *result, const result_end *end); /* report end->cause as an input problem */

    /* Told of every result, whoever handled it, after `end`. Its `state` is NULL. */
    void (*observe)(const result_context *result, const result_end *end);
} result_handler;

static inline location location_at_line(uint32_t input, uint64_t line)
{
    return (location){input, (uint32_t)MIN_OF(line, UINT32_MAX)};
}

/* Why a name in a cell cannot be the one that TiDB has, or NULL. */
const char *result_name_fault(slice name);

/* Why a cell is not the number that it should be, as the end of a sentence. */
const char *result_number_fault(cell_outcome outcome);

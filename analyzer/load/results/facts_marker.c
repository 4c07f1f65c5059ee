/* The marker rows of `facts-sql`. */
#include "analyzer/load/facts/markers.h"
#include "analyzer/load/result_handler.h"
#include "analyzer/model/facts_script.h"

static int bid(const result_head *head)
{
    return result_has(head, FACTS_MARKER_COLUMN) ? BID_SURE : BID_NONE;
}

static void read_row(const result_context *result, const result_row *row)
{
    markers_read(result->l, result->file->path, location_at_line(0, row->line).line,
                 result_cell(row, result_column(result->head, FACTS_MARKER_COLUMN)));
}

/* A file that is cut inside its first marker is still this kind, and never clean. */
static void end(const result_context *result, const result_end *ending)
{
    if (!ending->row_count)
        markers_read(result->l, result->file->path, location_at_line(0, result->head->line).line, SLICE(""));
}

static void observe(const result_context *result, const result_end *ending)
{
    if (!bid(result->head))
        markers_count_rows(result->l->c, result->file->path, ending->row_count);
}

const result_handler facts_marker_handler = {
    .bid = bid, .has_single_row = true, .row = read_row, .end = end, .observe = observe};

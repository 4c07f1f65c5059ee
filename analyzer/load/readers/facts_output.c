/* The output of `facts-sql` as a whole. Its results are read like any other, by the handlers of results/. */
#include "analyzer/load/facts/markers.h"
#include "analyzer/model/facts_script.h"

#define FIRST_MARKER "begin " FACTS_SCRIPT_NAME

static bool is_the_script(slice head)
{
    return slice_contains(head, "SELECT '" FIRST_MARKER "'") && !slice_contains(head, " rows=1 ");
}

/* It takes only the two mistakes, to name them. */
static int bid(const input_file *file, slice head)
{
    bool lacks_names = slice_contains(head, FIRST_MARKER) && slice_contains(head, "begin version") &&
                       !slice_contains(head, FACTS_MARKER_COLUMN);
    return lacks_names || (file->is_named && is_the_script(head)) ? BID_SURE : BID_NONE;
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    slice head;
    status st = stream_peek(content, HEAD_BYTES, &head, err);
    if (st != ST_OK)
        return st;
    if (is_the_script(head))
        return error_set(err, ST_UNSUPPORTED, "this is the script; give what the mysql client prints for it");
    input_report_problem(l->c, (location){loader_input(l, file->path, FACTS_INPUT_KIND), 1}, "facts-incomplete",
                         "the column names are missing; run the client without -N or --skip-column-names");
    return ST_OK;
}

static status finish(loader *l, error *err)
{
    (void)err;
    markers_finish(l->c);
    return ST_OK;
}

const reader facts_output_reader = {.bid = bid, .load = load, .finish = finish};

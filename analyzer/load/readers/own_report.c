/* Keeps brlint's own reports from the other readers. */
#include "analyzer/load/own_output.h"
#include "analyzer/load/reader.h"

static int bid_on_report(const input_file *file, slice head)
{
    (void)file;
    return is_own_report(head) ? BID_SURE : BID_NONE;
}

static status pass_over(loader *l, const input_file *file, stream *content, error *err)
{
    (void)l, (void)content;
    if (file->is_named)
        return error_set(err, ST_USAGE,
                         "a report of brlint is not an input; compare with one by --baseline, or keep a run by --case");
    return ST_OK;
}

/* As binary, so that it is asked before any reader of text. */
const reader own_report_reader = {.bid = bid_on_report, .is_binary = true, .load = pass_over};

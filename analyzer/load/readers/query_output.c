/* What a SQL client or the status API printed. Each result set goes to a handler of results/. */
#include "analyzer/load/history/job_recorder.h"
#include "analyzer/load/history/list_recorder.h"
#include "analyzer/load/history/status_api.h"
#include "formats/base/memory.h"
#include "formats/text/encoding.h"

#define ENTRY(name) extern const result_handler name##_handler;
#include "registry/results.inc"
#undef ENTRY

static const result_handler *const handlers[] = {
#define ENTRY(name) &name##_handler,
#include "registry/results.inc"
#undef ENTRY
    NULL,
};

typedef struct {
    result_context result;
    const result_handler *handler; /* of the open result, or NULL */
} dispatch;

static const result_handler *best_handler(const result_head *head)
{
    const result_handler *best = NULL;
    int best_bid = BID_NONE;
    for (const result_handler *const *handler = handlers; *handler; handler++) {
        int bid = (*handler)->bid(head);
        if (bid > best_bid) {
            best = *handler;
            best_bid = bid;
        }
    }
    return best;
}

static result_shape shape_of(void *context, const result_head *head)
{
    (void)context;
    const result_handler *handler = best_handler(head);
    if (!handler)
        return RESULT_UNKNOWN;
    return handler->has_single_row ? RESULT_KNOWN_SINGLE_ROW : RESULT_KNOWN;
}

static const char *infer_columns(void *context, const slice *cells, size_t count)
{
    (void)context;
    const char *names = NULL;
    for (const result_handler *const *handler = handlers; *handler && !names; handler++)
        names = (*handler)->infer_columns ? (*handler)->infer_columns(cells, count) : NULL;
    return names;
}

static void begin(void *context, const result_head *head)
{
    dispatch *d = context;
    d->handler = best_handler(head);
    d->result.head = head;
    d->result.state = d->handler ? memory_new(1, d->handler->state_size + 1) : NULL;
    if (d->handler && d->handler->begin)
        d->handler->begin(&d->result);
}

static void row(void *context, const result_row *next)
{
    dispatch *d = context;
    if (d->handler && d->handler->row)
        d->handler->row(&d->result, next);
}

static void end(void *context, const result_end *ending)
{
    dispatch *d = context;
    if (d->handler && d->handler->end)
        d->handler->end(&d->result, ending);
    free(d->result.state);
    d->result.state = NULL;
    for (const result_handler *const *handler = handlers; *handler; handler++)
        if ((*handler)->observe)
            (*handler)->observe(&d->result, ending);
}

static status load_json(void *context, stream *in, slice command, uint64_t *line, error *err)
{
    dispatch *d = context;
    return status_api_load(d->result.l, d->result.file, in, command, line, err);
}

static status read_plain(stream *content, const rows_sink *sink, error *err)
{
    stream *plain = encoding_to_plain(content);
    status st = rows_read(plain, sink, err);
    stream_close(plain);
    return st;
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    dispatch d = {.result = {.l = l, .file = file}};
    return read_plain(content, &(rows_sink){&d, shape_of, infer_columns, begin, row, end, load_json}, err);
}

static void probe_result(void *context, const result_head *head)
{
    *(bool *)context |= best_handler(head) != NULL;
}

static status probe_json(void *context, stream *in, slice command, uint64_t *line, error *err)
{
    (void)command, (void)line, (void)err;
    *(bool *)context |= status_api_classify(in) != OBJECT_OTHER;
    /* Any status but ST_OK ends the reading, and one known document is enough. */
    return *(bool *)context ? ST_END : ST_OK;
}

static int bid(const input_file *file, slice head)
{
    /* The header of such a result, or its first row, can lie beyond the head. */
    static const char *const openings[] = {"+--------+", "<resultset ", "INSERT INTO ", "mysql> ", "]> "};
    (void)file;
    bool has_known = false;
    error ignored;
    stream *content = stream_from_memory(head);
    (void)!read_plain(content, &(rows_sink){&has_known, shape_of, infer_columns, probe_result, NULL, NULL, probe_json},
                      &ignored);
    stream_close(content);
    if (has_known)
        return BID_SURE - 1;
    for (size_t i = 0; i < COUNT_OF(openings) && head.len == HEAD_BYTES; i++)
        if (slice_contains(head, openings[i]))
            return BID_MAYBE;
    return BID_NONE;
}

static status finish(loader *l, error *err)
{
    (void)err;
    recorder_count_jobs(l->c);
    listing_count_all(l->c);
    return ST_OK;
}

const reader query_output_reader = {.bid = bid, .shares_text = true, .load = load, .finish = finish};

/* mysql.tidb_ddl_history, whose job_meta column holds each job's JSON. */
#include "analyzer/load/history/job_recorder.h"

typedef struct {
    job_recorder recorder;
    size_t column;
    job_record job;
    buf decoded;
} reading;

/* The column may also be an expression, such as HEX(job_meta). */
static size_t find_meta_column(const result_head *head)
{
    static const char *const calls[] = {"hex(job_meta", "to_base64(job_meta", "cast(job_meta", "convert(job_meta"};
    for (size_t i = 0; i < head->column_count; i++)
        for (size_t k = 0; k < COUNT_OF(calls); k++)
            if (slice_starts_with_nocase(head->columns[i], calls[k]) && slice_ends_with(head->columns[i], ")"))
                return i;
    return result_column(head, "job_meta");
}

static int bid(const result_head *head)
{
    bool is_history = result_has(head, "job_id") || head->column_count == 1;
    return find_meta_column(head) != NOT_FOUND && is_history ? BID_SURE : BID_NONE;
}

static const char *infer_columns(const slice *cells, size_t count)
{
    enum { TELLING_BYTES = 16 };
    int64_t id = 0;
    if (count < 2 || !slice_to_i64(cells[0], &id))
        return NULL;
    slice start = slice_head(cells[1], TELLING_BYTES);
    bool holds_job = slice_starts_with(start, "{\"id\":") || slice_find_nocase(start, "7b22696422") != NOT_FOUND ||
                     slice_starts_with(start, "eyJpZCI6");
    return holds_job ? "job_id,job_meta" : NULL;
}

static void begin(const result_context *result)
{
    reading *r = result->state;
    r->column = find_meta_column(result->head);
    r->recorder = recorder_begin(result->l, result->file->path, result->head->line, HISTORY_TABLE, FIELDS_OF_JSON);
    recorder_set_extent(&r->recorder, result->head->statement, statement_extent_of(result->head->statement));
}

static void read_row(const result_context *result, const result_row *row)
{
    reading *r = result->state;
    slice json;
    if (!cell_to_json(row->cells[r->column], &r->decoded, &json)) {
        recorder_flaw(&r->recorder, row->line,
                      "job_meta is cut, or is a placeholder for the blob; select HEX(job_meta)");
        return;
    }
    json_reader reader = json_open(json);
    job_json_read(&reader, &r->job);
    error err;
    if (json_finish(&reader, &err) == ST_OK)
        recorder_add_json(&r->recorder, row->line, &r->job);
    else if (json_was_cut(&reader))
        recorder_flaw(&r->recorder, row->line, "job_meta is cut after %zu bytes", json.len);
    else
        recorder_flaw(&r->recorder, row->line, "job_meta holds %s", err.text);
}

static void end(const result_context *result, const result_end *ending)
{
    reading *r = result->state;
    recorder_end(&r->recorder, ending);
    job_record_free(&r->job);
    buf_free(&r->decoded);
}

const result_handler job_meta_handler = {.bid = bid,
                                         .infer_columns = infer_columns,
                                         .state_size = sizeof(reading),
                                         .begin = begin,
                                         .row = read_row,
                                         .end = end};

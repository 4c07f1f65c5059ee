/* ADMIN SHOW DDL JOBS of the oldest releases, with one job string in the column JOBS. */
#include "analyzer/load/history/job_recorder.h"
#include "formats/history/job_string.h"

static int bid(const result_head *head)
{
    return head->column_count == 2 && result_has(head, "jobs") && result_has(head, "state") ? BID_SURE : BID_NONE;
}

static void begin(const result_context *result)
{
    job_recorder *recorder = result->state;
    *recorder = recorder_begin(result->l, result->file->path, result->head->line, HISTORY_JOB_STRINGS,
                               FIELD_SCHEMA_ID | FIELD_TABLE_ID);
    recorder_set_extent(recorder, result->head->statement, statement_extent_of(result->head->statement));
    recorder_flaw(recorder, result->head->line, "this form shows no names of tables");
}

static void read_row(const result_context *result, const result_row *row)
{
    slice text = result_cell(row, result_column(result->head, "jobs"));
    job_string job;
    if (!job_string_take(&text, &job) || !job.is_whole || job.id <= 0) {
        recorder_flaw(result->state, row->line, "JOBS does not hold a whole job");
        return;
    }
    job_row recorded = {.id = job.id,
                        .schema_id = job.schema_id,
                        .table_id = job.table_id,
                        .created_ts = moment_to_tso(job.started),
                        .type = (uint8_t)job.type,
                        .state = (uint8_t)job.state,
                        .schema_state = (uint8_t)job.schema_state};
    recorder_add(
        result->state, row->line, recorded,
        (job_extras){.text = row->text, .error = job.error, .error_code = job.error_code, .row_count = job.row_count});
}

static void end(const result_context *result, const result_end *ending)
{
    recorder_end(result->state, ending);
}

const result_handler job_strings_handler = {
    .bid = bid, .state_size = sizeof(job_recorder), .begin = begin, .row = read_row, .end = end};

/* Adds one export's jobs to the case, whatever form they came in. */
#pragma once

#include "analyzer/load/result_handler.h"
#include "analyzer/model/relations/jobs.h"
#include "formats/history/job_json.h"
#include "formats/history/statement.h"

typedef struct {
    case_model *c;
    uint32_t input, export;
    size_t first_job;
    uint64_t limit;
    bool has_bad_name;
    buf scratch;
} job_recorder;

/* What a job has beyond its row. Any of it may be empty. */
typedef struct {
    slice query, text, error;
    int64_t error_code, row_count;
} job_extras;

job_recorder recorder_begin(loader *l, const char *path, uint64_t line, history_source source, unsigned fields);
void recorder_set_extent(job_recorder *recorder, slice statement, statement_extent extent);

/* Records an input problem, and marks the export. */
void recorder_flaw(job_recorder *recorder, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* NULL for the empty name. */
const char *recorder_name(job_recorder *recorder, uint64_t line, slice name);

/* Fills in the job's place, export, detail and query fields. The names that follow belong to it. */
void recorder_add(job_recorder *recorder, uint64_t line, job_row job, job_extras extras);
void recorder_add_name(job_recorder *recorder, job_name_role role, slice name, int64_t id);
void recorder_add_json(job_recorder *recorder, uint64_t line, const job_record *job);

/* `end` is NULL for JSON. */
void recorder_end(job_recorder *recorder, const result_end *end);

/* Sets each history's `jobs` property. Call it once, when all files are read. */
void recorder_count_jobs(case_model *c);

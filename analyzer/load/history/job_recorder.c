#include "analyzer/load/history/job_recorder.h"

#include "formats/base/redact.h"
#include "formats/base/utf8.h"
#include "formats/history/job_query.h"

/* Text is kept for every job up to the first figure, for notable jobs up to the second, and then for none. */
enum { TEXT_FOR_ALL_JOBS = 4 << 20, TEXT_FOR_NOTABLE_JOBS = 16 << 20 };
enum { KEPT_ROW_BYTES = 400 };
#define SLOW_JOB (10 * MICROS_PER_SECOND)

static size_t *text_spent(case_model *c)
{
    static const attachment_kind kind = {NULL};
    if (!case_attached(c, &kind))
        case_attach(c, &kind, ARENA_NEW(&c->memory, size_t));
    return case_attached(c, &kind);
}

job_recorder recorder_begin(loader *l, const char *path, uint64_t line, history_source source, unsigned fields)
{
    job_recorder recorder = {.c = l->c,
                             .input = loader_input(l, path, "ddl-history"),
                             .export = (uint32_t)history_export_rows(l->c).count,
                             .first_job = job_rows(l->c).count};
    *history_export_add(l->c) = (history_export_row){
        .at = location_at_line(recorder.input, line), .source = (uint8_t)source, .fields = (uint8_t)fields};
    return recorder;
}

void recorder_set_extent(job_recorder *recorder, slice statement, statement_extent extent)
{
    history_export_row *export = history_export_edit(recorder->c, recorder->export);
    export->statement = statement.len ? case_excerpt(recorder->c, statement) : NULL;
    export->is_filtered = extent.is_filtered || extent.picks_databases;
    export->skips_newest = extent.has_offset;
    recorder->limit = extent.limit;
}

void recorder_flaw(job_recorder *recorder, uint64_t line, const char *format, ...)
{
    buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&cause, format, arguments);
    va_end(arguments);
    input_report_problem(recorder->c, location_at_line(recorder->input, line), "history-incomplete", "%s",
                         buf_text(&cause));
    history_export_edit(recorder->c, recorder->export)->is_flawed = true;
    buf_free(&cause);
}

const char *recorder_name(job_recorder *recorder, uint64_t line, slice name)
{
    const char *fault = recorder->has_bad_name ? NULL : result_name_fault(name);
    if (fault) {
        recorder_flaw(recorder, line, "%s", fault);
        recorder->has_bad_name = true;
    }
    return name.len ? case_intern(recorder->c, name) : NULL;
}

static job_row *last_job(const job_recorder *recorder)
{
    return job_edit(recorder->c, job_rows(recorder->c).count - 1);
}

static void add_name(job_recorder *recorder, job_name_role role, slice db, slice name, int64_t id)
{
    case_model *c = recorder->c;
    job_row *job = last_job(recorder);
    if (job->name_count++ == 0)
        job->first_name = (uint32_t)job_name_rows(c).count;
    job_name_row row = {recorder_name(recorder, job->at.line, db), recorder_name(recorder, job->at.line, name), id,
                        (uint32_t)job_rows(c).count - 1, (uint8_t)role};
    row.name = row.name ? row.name : case_intern(c, SLICE(""));
    *job_name_add(c) = row;
}

void recorder_add_name(job_recorder *recorder, job_name_role role, slice name, int64_t id)
{
    add_name(recorder, role, SLICE(""), name, id);
}

static void add_query_name(void *context, const query_name *found)
{
    static const job_name_role roles[] = {
        [QUERY_CREATES] = NAME_IN_QUERY,
        [QUERY_RENAMES_FROM] = NAME_RENAMED_FROM,
        [QUERY_RENAMES_TO] = NAME_RENAMED_TO,
        [QUERY_EXCHANGES_PARTITION_OF] = NAME_EXCHANGED_PARTITION_OF,
        [QUERY_EXCHANGES_WITH] = NAME_EXCHANGED_WITH,
    };
    job_recorder *recorder = context;
    if (found->role != QUERY_CREATES || !job_state_succeeded(last_job(recorder)->state))
        add_name(recorder, roles[found->role], found->db, found->name, 0);
}

static bool query_adds_facts(const job_row *job)
{
    return job->type == JOB_CREATE_TABLES || job->type == JOB_RENAME_TABLE || job->type == JOB_RENAME_TABLES ||
           job->type == JOB_EXCHANGE_PARTITION ||
           (job_type_creates_tables(job->type) && !job_state_succeeded(job->state));
}

static bool is_notable(const job_row *job)
{
    moment began = moment_from_tso(job->started_ts ? job->started_ts : job->created_ts);
    return !job_state_succeeded(job->state) || job->type == JOB_CREATE_TABLES ||
           (began && moment_from_tso(job->finished_ts) - began >= SLOW_JOB);
}

static const char *keep_query(job_recorder *recorder, slice query)
{
    /* More is redacted than is kept, so that a password is still seen to be one when the clip falls inside it. */
    recorder->scratch.len = 0;
    redact_put(&recorder->scratch, utf8_clip(query, 2 * (size_t)JOB_QUERY_KEPT_BYTES));
    return case_intern(recorder->c, utf8_clip(buf_slice(&recorder->scratch), JOB_QUERY_KEPT_BYTES));
}

static const char *keep_row(job_recorder *recorder, slice text)
{
    buf *line = &recorder->scratch;
    line->len = 0;
    size_t i = 0;
    for (text = slice_head(text, 16 * (size_t)KEPT_ROW_BYTES); i < text.len; i++)
        if (!ascii_is_space(text.ptr[i]))
            buf_put_byte(line, text.ptr[i]);
        else if (i && !ascii_is_space(text.ptr[i - 1]))
            buf_put_byte(line, ' ');
    return case_excerpt(recorder->c, buf_slice(line));
}

static void add_detail(job_recorder *recorder, job_extras extras, uint32_t statement_count)
{
    case_model *c = recorder->c;
    size_t *spent = text_spent(c);
    if (*spent >= TEXT_FOR_ALL_JOBS && !is_notable(last_job(recorder)))
        return;
    job_detail_row detail = {.row_count = extras.row_count,
                             .query_length = (uint32_t)extras.query.len,
                             .statement_count = statement_count,
                             .error_code = (int32_t)extras.error_code};
    if (*spent < TEXT_FOR_NOTABLE_JOBS) {
        detail.query = extras.query.len ? keep_query(recorder, extras.query) : NULL;
        detail.error = extras.error.len ? case_excerpt(c, extras.error) : NULL;
        detail.text = extras.text.len ? keep_row(recorder, extras.text) : NULL;
        *spent += sizeof(detail) + slice_of(detail.query).len + slice_of(detail.error).len + slice_of(detail.text).len;
    } else if (!extras.error_code && statement_count <= 1) {
        return;
    }
    last_job(recorder)->detail = (uint32_t)job_detail_rows(c).count;
    *job_detail_add(c) = detail;
}

void recorder_add(job_recorder *recorder, uint64_t line, job_row job, job_extras extras)
{
    history_export_row *export = history_export_edit(recorder->c, recorder->export);
    export->lowest_id = export->job_count++ ? MIN_OF(export->lowest_id, job.id) : job.id;
    export->highest_id = MAX_OF(export->highest_id, job.id);

    job.at = location_at_line(recorder->input, line);
    job.export = recorder->export;
    job.detail = job.first_name = NO_ROW;
    extras.query = slice_trim(extras.query);
    if (extras.query.len) {
        job.flags |= JOB_HAS_QUERY | (slice_starts_with(extras.query, BR_QUERY_MARK) ? JOB_IS_FROM_BR : 0);
        job.query_hash = job_query_hash(extras.query);
    }
    *job_add(recorder->c) = job;

    uint32_t statement_count = extras.query.len > 0;
    if (query_adds_facts(&job))
        statement_count = job_query_scan(extras.query, add_query_name, recorder).statement_count;
    add_detail(recorder, extras, statement_count);
}

static void add_tables(job_recorder *recorder, job_name_role role, const schema_objects *tables)
{
    FOR_EACH(table, *tables)
        recorder_add_name(recorder, role, table->name, table->id);
}

static bool check_json(job_recorder *recorder, uint64_t line, const job_record *job)
{
    if (job->id <= 0) {
        recorder_flaw(recorder, line, "a job has no id");
        return false;
    }
    const char *missing = !job->type ? "type" : job->state == JOB_STATE_UNKNOWN ? "state" : NULL;
    if (!missing && job->type == JOB_CREATE_TABLES && job_state_succeeded(job->state) && !job->has_binlog)
        missing = "binlog";
    if (missing)
        recorder_flaw(recorder, line, "job %lld has no known \"%s\"", (long long)job->id, missing);

    /* What jq or a script has picked from each job is no longer the whole job. */
    history_export_row *export = history_export_edit(recorder->c, recorder->export);
    export->fields &= (uint8_t) ~((job->has_binlog ? 0 : FIELD_BINLOG) | (job->has_query ? 0 : FIELD_QUERY));
    return true;
}

void recorder_add_json(job_recorder *recorder, uint64_t line, const job_record *job)
{
    if (!check_json(recorder, line, job))
        return;
    slice table = job->table.name.len ? job->table.name : job->table_name;
    bool names_database = job->database.name.len && (!job->schema_name.len || job->database.id == job->schema_id);
    job_row row = {
        .id = job->id,
        .schema_id = job->schema_id,
        .table_id = job->table_id,
        .info_table_id = job->table.id,
        .schema_version = job->schema_version,
        .created_ts = job->start_ts,
        .started_ts = job->real_start_ts,
        .finished_ts = job->finished_ts,
        .db = recorder_name(recorder, line, names_database ? job->database.name : job->schema_name),
        .table = job->tables.count ? NULL : recorder_name(recorder, line, table),
        .seq_num = job->seq_num > 0 && job->seq_num <= UINT32_MAX ? (uint32_t)job->seq_num : 0,
        .type = (uint8_t)job->type,
        .state = (uint8_t)job->state,
        .schema_state = (uint8_t)job->schema_state,
        .flags = job->database.id ? JOB_HAS_DB_INFO : 0,
    };
    recorder_add(
        recorder, line, row,
        (job_extras){
            .query = job->query, .error = job->error, .error_code = job->error_code, .row_count = job->row_count});
    add_tables(recorder, NAME_CARRIED, &job->tables);
    add_tables(recorder, NAME_RECOVERED, &job->recovered);
    if (!job->tables.count && job->table_name.len && !slice_equal_nocase(table, job->table_name))
        recorder_add_name(recorder, NAME_SUBMITTED, job->table_name, job->table_id);
}

void recorder_end(job_recorder *recorder, const result_end *end)
{
    if (end && end->cause)
        recorder_flaw(recorder, end->flaw_line, "%s", end->cause);
    history_export_row *export = history_export_edit(recorder->c, recorder->export);
    if (end && recorder->limit && end->row_count >= recorder->limit && export->job_count)
        export->skips_newest |= job_at(recorder->c, recorder->first_job)->id < last_job(recorder)->id;
    buf_free(&recorder->scratch);
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

void recorder_count_jobs(case_model *c)
{
    VEC(int64_t) ids = {0};
    job_list jobs = job_rows(c);
    FOR_EACH(export, history_export_rows(c))
        input_set_number(c, export->at.input, "jobs", 0);
    for (size_t start = 0, end = 0; start < jobs.count; start = end) {
        uint32_t input = jobs.items[start].at.input;
        for (ids.count = 0; end < jobs.count && jobs.items[end].at.input == input; end++)
            *vec_push(&ids) = jobs.items[end].id;
        vec_sort(&ids, compare_ids);
        int64_t distinct = 1;
        for (size_t i = 1; i < ids.count; i++)
            distinct += ids.items[i] != ids.items[i - 1];
        input_set_number(c, input, "jobs", distinct);
        input_set_number(c, input, "lowest_job_id", ids.items[0]);
        input_set_number(c, input, "highest_job_id", ids.items[ids.count - 1]);
    }
    vec_free(&ids);
}

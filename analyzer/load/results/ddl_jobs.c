/* ADMIN SHOW DDL JOBS and information_schema.ddl_jobs. */
#include "analyzer/load/history/job_recorder.h"
#include "formats/base/utf8.h"

enum {
    JOB_ID,
    DB_NAME,
    TABLE_NAME,
    JOB_TYPE,
    SCHEMA_STATE,
    SCHEMA_ID,
    TABLE_ID,
    ROW_COUNT,
    CREATE_TIME,
    START_TIME,
    END_TIME,
    STATE,
    QUERY,
    COLUMN_COUNT
};
enum { QUOTED_BYTES = 60 };

static const struct {
    const char *name;
    history_field field;
    bool is_needed;
} columns[COLUMN_COUNT] = {
    {"JOB_ID", 0, true},
    {"DB_NAME", FIELD_DB_NAME, true},
    {"TABLE_NAME", FIELD_TABLE_NAME, true},
    {"JOB_TYPE", 0, true},
    {"SCHEMA_STATE", 0, false},
    {"SCHEMA_ID", FIELD_SCHEMA_ID, false},
    {"TABLE_ID", FIELD_TABLE_ID, false},
    {"ROW_COUNT", 0, false},
    {"CREATE_TIME", 0, false},
    {"START_TIME", 0, false},
    {"END_TIME", 0, false},
    {"STATE", 0, true},
    {"QUERY", FIELD_QUERY, false},
};

typedef struct {
    job_recorder recorder;
    size_t places[COLUMN_COUNT];
    const result_row *row;
    date_order dates;
    uint64_t doubtful_date_line;
} reading;

static int bid(const result_head *head)
{
    bool has_id = result_has(head, "job_id"), has_type = result_has(head, "job_type");
    bool has_state = result_has(head, "state") || result_has(head, "schema_state");
    bool has_name = result_has(head, "table_name") && result_has(head, "db_name");
    if ((has_id && has_type) || (has_state && (has_type || (has_id && has_name))))
        return BID_SURE;
    bool asks_for_jobs = slice_find_nocase(head->statement, "ddl jobs") != NOT_FOUND ||
                         slice_find_nocase(head->statement, ".ddl_jobs") != NOT_FOUND;
    return !head->column_count && asks_for_jobs ? BID_LIKELY : BID_NONE;
}

static const char *infer_columns(const slice *cells, size_t count)
{
    int64_t id = 0;
    if ((count != QUERY && count != COLUMN_COUNT) || !slice_to_i64(cells[JOB_ID], &id))
        return NULL;
    keyword type = cell_to_keyword(cells[JOB_TYPE]);
    if (!job_type_parse(slice_of(type.text)) || job_state_parse(cells[STATE]) == JOB_STATE_UNKNOWN)
        return NULL;
    /* A thirteenth column is QUERY or COMMENTS, and nothing tells which. */
    return "JOB_ID,DB_NAME,TABLE_NAME,JOB_TYPE,SCHEMA_STATE,SCHEMA_ID,TABLE_ID,ROW_COUNT,CREATE_TIME,START_TIME,END_"
           "TIME,STATE,COMMENTS";
}

static void begin(const result_context *result)
{
    reading *r = result->state;
    const result_head *head = result->head;
    unsigned fields = 0;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        r->places[i] = result_column(head, columns[i].name);
        fields |= r->places[i] == NOT_FOUND ? 0 : columns[i].field;
    }
    r->recorder = recorder_begin(result->l, result->file->path, head->line, HISTORY_ROWS, fields);
    recorder_set_extent(&r->recorder, head->statement, statement_extent_of(head->statement));
    for (size_t i = 0; i < COLUMN_COUNT && head->column_count; i++)
        if (columns[i].is_needed && r->places[i] == NOT_FOUND)
            recorder_flaw(&r->recorder, head->line, "the column %s is missing", columns[i].name);
}

static slice cell_of(const reading *r, size_t column)
{
    return result_cell(r->row, r->places[column]);
}

static void refuse_cell(reading *r, size_t column, const char *fault)
{
    if (r->places[column] != NOT_FOUND)
        recorder_flaw(&r->recorder, r->row->line, "%s \"%.*s\" %s", columns[column].name,
                      SLICE_ARG(utf8_clip(cell_of(r, column), QUOTED_BYTES)), fault);
}

static int64_t number_of(reading *r, size_t column)
{
    int64_t number = 0;
    cell_outcome outcome = cell_to_integer(cell_of(r, column), &number);
    if (outcome == CELL_OK)
        return number;
    /* No verdict rests on a row count. */
    if (column != ROW_COUNT)
        refuse_cell(r, column, result_number_fault(outcome));
    return 0;
}

static void swap_earlier_dates(reading *r)
{
    case_model *c = r->recorder.c;
    for (size_t row = r->recorder.first_job; row < job_rows(c).count; row++) {
        job_row *job = job_edit(c, row);
        uint64_t *times[] = {&job->created_ts, &job->started_ts, &job->finished_ts};
        for (size_t i = 0; i < COUNT_OF(times); i++)
            *times[i] = moment_to_tso(moment_swap_day_and_month(moment_from_tso(*times[i])));
    }
}

static uint64_t time_of(reading *r, size_t column, job_row *job)
{
    zoned_moment time;
    cell_outcome outcome = cell_to_time(cell_of(r, column), &r->dates, &time);
    if (outcome == CELL_BAD)
        refuse_cell(r, column, "is not a date and time");
    if (outcome != CELL_OK || time.when <= 0)
        return 0;
    job->flags |= time.has_zone ? 0 : JOB_TIMES_LACK_ZONE;
    return moment_to_tso(time.when);
}

static void read_times(reading *r, job_row *job)
{
    date_order before = r->dates;
    for (date_order used = DATE_ORDER_UNKNOWN;; used = r->dates) {
        job->created_ts = time_of(r, CREATE_TIME, job);
        job->started_ts = time_of(r, START_TIME, job);
        job->finished_ts = time_of(r, END_TIME, job);
        /* The row that shows the day to come first is read again, since its first cells may have been misread. */
        if (r->dates != DATE_ORDER_DAY_FIRST || before == DATE_ORDER_DAY_FIRST || used == DATE_ORDER_DAY_FIRST)
            break;
        swap_earlier_dates(r);
    }
    if (r->dates == DATE_ORDER_IN_DOUBT && before != DATE_ORDER_IN_DOUBT)
        r->doubtful_date_line = r->row->line;
    /* Before v6.0 the one time that is called START_TIME is when the job was queued. */
    if (r->places[CREATE_TIME] == NOT_FOUND)
        job->created_ts = job->started_ts;
}

/* A later release adds types such as "alter table something", whereas damage leaves a known name cut or garbled. */
static bool could_be_newer_type(slice name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!ascii_is_letter(name.ptr[i]) && !strchr(" _-", name.ptr[i]))
            return false;
    for (job_type known = 1; known < JOB_TYPE_LAST; known++) {
        slice full = slice_of(job_type_name(known));
        if (slice_equal_nocase(slice_head(full, name.len), name) ||
            (job_type_creates_tables(known) && slice_starts_with(name, full.ptr)))
            return slice_is(name, "none");
    }
    return slice_find_byte(name, ' ') != NOT_FOUND;
}

static void read_kinds(reading *r, job_row *job)
{
    keyword type = cell_to_keyword(cell_of(r, JOB_TYPE)), state = cell_to_keyword(cell_of(r, STATE));
    keyword schema = cell_to_keyword(cell_of(r, SCHEMA_STATE));
    job->type = (uint8_t)job_type_parse(slice_of(type.text));
    job->state = (uint8_t)job_state_parse(slice_of(state.text));
    job->schema_state = (uint8_t)schema_state_parse(slice_of(schema.text));
    if (!job->type && !could_be_newer_type(slice_of(type.text)))
        refuse_cell(r, JOB_TYPE, "is no type of job");
    if (job->state == JOB_STATE_UNKNOWN)
        refuse_cell(r, STATE, "is no state of a job");
}

/* TiDB writes names here in lower case, so NULL in capitals is a client's word for an empty cell. */
static slice name_of(const reading *r, size_t column)
{
    return slice_is(cell_of(r, column), "NULL") ? SLICE("") : cell_of(r, column);
}

static void read_row(const result_context *result, const result_row *row)
{
    reading *r = result->state;
    r->row = row;
    if (slice_contains(cell_of(r, JOB_TYPE), "subjob"))
        return;
    job_row job = {.id = number_of(r, JOB_ID)};
    if (job.id <= 0)
        return;
    job.schema_id = number_of(r, SCHEMA_ID);
    job.table_id = number_of(r, TABLE_ID);
    read_kinds(r, &job);
    read_times(r, &job);

    slice tables = name_of(r, TABLE_NAME), query = name_of(r, QUERY), name;
    bool lists_tables =
        (job.type == JOB_CREATE_TABLES || job.type == JOB_RENAME_TABLES) && job_state_succeeded(job.state);
    job.db = recorder_name(&r->recorder, row->line, name_of(r, DB_NAME));
    job.table = lists_tables ? NULL : recorder_name(&r->recorder, row->line, tables);
    if (lists_tables && (!tables.len || slice_ends_with(tables, "...") || slice_ends_with(tables, "…")))
        refuse_cell(r, TABLE_NAME, "does not list all tables of the job");
    recorder_add(&r->recorder, row->line, job,
                 (job_extras){.query = query, .text = row->text, .row_count = number_of(r, ROW_COUNT)});
    while (lists_tables && slice_split(&tables, ',', &name))
        recorder_add_name(&r->recorder, NAME_CARRIED, name, 0);
}

static void end(const result_context *result, const result_end *ending)
{
    reading *r = result->state;
    if (r->dates == DATE_ORDER_IN_DOUBT)
        recorder_flaw(&r->recorder, r->doubtful_date_line,
                      "no date shows whether the day or the month comes first; write them as 2024-02-01");
    recorder_end(&r->recorder, ending);
}

const result_handler ddl_jobs_handler = {.bid = bid,
                                         .infer_columns = infer_columns,
                                         .state_size = sizeof(reading),
                                         .begin = begin,
                                         .row = read_row,
                                         .end = end};

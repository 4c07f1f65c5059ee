#include "formats/history/job_json.h"

#include "formats/text/cell.h"

/* Tools that hold numbers as doubles, or that quote them, respell a number. */
static slice read_number_text(json_reader *r)
{
    return json_peek(r) == JSON_STRING ? json_read_string(r).raw : json_read_number(r);
}

static int64_t read_integer(json_reader *r)
{
    int64_t number = 0;
    slice text = read_number_text(r);
    if (!slice_to_i64(text, &number) && cell_to_integer(text, &number) != CELL_OK)
        json_fail(r, "a number is not a whole number, or was rounded");
    return number;
}

/* A rounded TSO loses only its counter, so it still tells the time. */
static uint64_t read_tso(json_reader *r)
{
    uint64_t tso = 0;
    slice text = read_number_text(r);
    if (slice_to_u64(text, &tso))
        return tso;
    keyword spelt = cell_to_keyword(text);
    double number = strtod(spelt.text, NULL);
    return number > 0 && number < 1e19 ? (uint64_t)number : 0;
}

static int read_code(json_reader *r, int unknown, int most)
{
    if (json_peek(r) == JSON_NULL) {
        json_skip(r);
        return unknown;
    }
    int64_t code = read_integer(r);
    return code < 0 || code > most ? unknown : (int)code;
}

static slice read_kept_text(json_reader *r, arena *memory)
{
    json_string string = json_read_string(r);
    if (string.is_plain)
        return string.raw;
    buf text = {0};
    json_decode(string.raw, &text);
    size_t length = text.len;
    slice kept = {arena_copy(memory, buf_slice(&text)), length};
    buf_free(&text);
    return kept;
}

static slice read_name(json_reader *r, arena *memory)
{
    if (json_peek(r) == JSON_STRING)
        return read_kept_text(r, memory);
    slice name = SLICE(""), key;
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);)
        if (slice_is(key, "O") || (slice_is(key, "L") && !name.len))
            name = read_kept_text(r, memory);
        else
            json_skip(r);
    return name;
}

static bool skip_is_not_null(json_reader *r)
{
    return !slice_is(json_skip(r), "null");
}

schema_object schema_object_read(json_reader *r, arena *memory)
{
    schema_object object = {.name = SLICE("")};
    slice key;
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);) {
        object.has_columns |= slice_is(key, "cols");
        if (slice_is(key, "id"))
            object.id = read_integer(r);
        else if (slice_is(key, "name") || slice_is(key, "db_name"))
            object.name = read_name(r, memory);
        else if (slice_is(key, "view"))
            object.is_view = skip_is_not_null(r);
        else if (slice_is(key, "sequence"))
            object.is_sequence = skip_is_not_null(r);
        else if (slice_is(key, "pk_is_handle"))
            object.pk_is_handle = json_read_bool(r);
        else if (slice_is(key, "is_common_handle"))
            object.is_common_handle = json_read_bool(r);
        else
            json_skip(r);
    }
    return object;
}

static void read_table_into(json_reader *r, schema_objects *tables, arena *memory)
{
    schema_object table = schema_object_read(r, memory);
    if (table.id)
        *vec_push(tables) = table;
}

static void read_binlog(json_reader *r, job_record *job)
{
    slice key;
    job->has_binlog = true;
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);)
        if (slice_is(key, "SchemaVersion"))
            job->schema_version = read_integer(r);
        else if (slice_is(key, "FinishedTS"))
            job->finished_ts = read_tso(r);
        else if (slice_is(key, "DBInfo"))
            job->database = schema_object_read(r, &job->memory);
        else if (slice_is(key, "TableInfo"))
            job->table = schema_object_read(r, &job->memory);
        else if (slice_is(key, "MultipleTableInfos"))
            for (bool any = json_enter_array(r); any && json_next_item(r);)
                read_table_into(r, &job->tables, &job->memory);
        else
            json_skip(r);
}

static void read_error(json_reader *r, job_record *job)
{
    slice key;
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);)
        if (slice_is(key, "code"))
            job->error_code = read_integer(r);
        else if (slice_is(key, "message"))
            job->error = read_kept_text(r, &job->memory);
        else
            json_skip(r);
}

/* The arguments are an array in version 1 of a job and an object in version 2; both end in TableInfo keys. */
static void find_recovered_tables(json_reader *r, job_record *job)
{
    slice key;
    if (json_peek(r) == JSON_ARRAY) {
        for (json_enter_array(r); json_next_item(r);)
            find_recovered_tables(r, job);
    } else if (json_peek(r) == JSON_OBJECT) {
        for (json_enter_object(r); json_next_key(r, &key);)
            if (slice_is(key, "TableInfo"))
                read_table_into(r, &job->recovered, &job->memory);
            else
                find_recovered_tables(r, job);
    } else {
        json_skip(r);
    }
}

static bool read_number_field(json_reader *r, slice key, job_record *job)
{
    if (slice_is(key, "id"))
        job->id = read_integer(r);
    else if (slice_is(key, "type"))
        job->type = (job_type)read_code(r, JOB_TYPE_UNKNOWN, JOB_TYPE_LAST);
    else if (slice_is(key, "state"))
        job->state = (job_state)read_code(r, JOB_STATE_UNKNOWN, JOB_STATE_UNKNOWN);
    else if (slice_is(key, "schema_state"))
        job->schema_state = (schema_state)read_code(r, SCHEMA_STATE_UNKNOWN, SCHEMA_STATE_UNKNOWN);
    else if (slice_is(key, "schema_id"))
        job->schema_id = read_integer(r);
    else if (slice_is(key, "table_id"))
        job->table_id = read_integer(r);
    else if (slice_is(key, "row_count"))
        job->row_count = read_integer(r);
    else if (slice_is(key, "seq_num"))
        job->seq_num = read_integer(r);
    else if (slice_is(key, "start_ts"))
        job->start_ts = read_tso(r);
    else if (slice_is(key, "real_start_ts"))
        job->real_start_ts = read_tso(r);
    else
        return false;
    return true;
}

static void reset(job_record *job)
{
    job_record old = *job;
    *job = (job_record){.state = JOB_STATE_UNKNOWN,
                        .schema_state = SCHEMA_STATE_UNKNOWN,
                        .tables = old.tables,
                        .recovered = old.recovered,
                        .memory = old.memory,
                        .decoded_query = old.decoded_query};
    job->tables.count = job->recovered.count = 0;
    arena_reset(&job->memory);
}

void job_json_read(json_reader *r, job_record *job)
{
    reset(job);
    slice key, arguments = SLICE("null");
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);) {
        if (slice_is(key, "query")) {
            job->query = json_read_text(r, &job->decoded_query);
            job->has_query = true;
        } else if (slice_is(key, "schema_name")) {
            job->schema_name = read_kept_text(r, &job->memory);
        } else if (slice_is(key, "table_name")) {
            job->table_name = read_kept_text(r, &job->memory);
        } else if (slice_is(key, "binlog")) {
            read_binlog(r, job);
        } else if (slice_is(key, "err")) {
            read_error(r, job);
        } else if (slice_is(key, "raw_args")) {
            arguments = json_skip(r);
        } else if (!read_number_field(r, key, job)) {
            json_skip(r);
        }
    }
    if (job->type == JOB_FLASHBACK_SCHEMA) {
        json_reader inner = json_open(arguments);
        find_recovered_tables(&inner, job);
    }
}

static bool is_one_of(slice key, const char *const *names)
{
    while (*names && !slice_is(key, *names))
        names++;
    return *names;
}

object_kind job_json_classify(json_reader r)
{
    static const char *const job_keys[] = {"schema_state", "binlog", "raw_args", "reorg_meta", "dependency_id", NULL};
    static const char *const table_keys[] = {"cols", "index_info", "pk_is_handle", "max_col_id", NULL};
    size_t key_count = 0, job_hints = 0;
    bool has_id = false, has_table_name = false;
    slice key;
    for (bool more = json_enter_object(&r); more && json_next_key(&r, &key); json_skip(&r), key_count++) {
        has_id |= slice_is(key, "id");
        job_hints += (slice_is(key, "type") || slice_is(key, "schema_id") || slice_is(key, "table_id")) &&
                     json_peek(&r) == JSON_NUMBER;
        if (is_one_of(key, job_keys) || (has_id && job_hints >= 2))
            return OBJECT_JOB;
        if (is_one_of(key, table_keys))
            return OBJECT_TABLE;
        if (slice_is(key, "db_name") && json_peek(&r) == JSON_OBJECT)
            return OBJECT_DATABASE;
        has_table_name |= slice_is(key, "name") && json_peek(&r) == JSON_OBJECT;
    }
    return has_id && has_table_name && key_count == 2 ? OBJECT_TABLE : OBJECT_OTHER;
}

void job_record_free(job_record *job)
{
    vec_free(&job->tables);
    vec_free(&job->recovered);
    arena_free(&job->memory);
    buf_free(&job->decoded_query);
}

#include "analyzer/model/verify_result.h"

static uint64_t number_in(const void *row, const column *col)
{
    const char *field = (const char *)row + col->offset;
    return col->size == 1   ? *(const uint8_t *)field
           : col->size == 4 ? *(const uint32_t *)field
                            : *(const uint64_t *)field;
}

/* False if it does not fit. */
static bool set_number(void *row, const column *col, uint64_t number)
{
    char *field = (char *)row + col->offset;
    if (col->size == 1)
        *(bool *)field = number;
    else if (col->size == 4)
        *(uint32_t *)field = (uint32_t)number;
    else
        *(uint64_t *)field = number;
    return number_in(row, col) == number;
}

static void put_columns(json_writer *w, const relation *kind, const void *row)
{
    for (const column *col = kind->columns; col->name; col++) {
        if (col->type == COLUMN_TEXT)
            json_put_text(w, col->name, *(const char *const *)((const char *)row + col->offset));
        else if (col->type == COLUMN_ENUM)
            json_put_text(w, col->name, col->enum_names[number_in(row, col)]);
        else if (col->type == COLUMN_BIG)
            json_put_big(w, col->name, number_in(row, col));
        else if (col->size == sizeof(bool))
            json_put_bool(w, col->name, number_in(row, col));
        else if (col->type != COLUMN_REFERENCE)
            json_put_int(w, col->name, (int64_t)number_in(row, col));
    }
}

void verify_result_put(const case_model *c, json_writer *w)
{
    json_begin_object(w, NULL);
    json_put_int(w, "format_version", VERIFY_RESULT_VERSION);
    json_begin_array(w, "runs");
    for (uint32_t run = 0; run < verification_rows(c).count; run++) {
        json_begin_object(w, NULL);
        put_columns(w, &verification_relation, verification_at(c, run));
        json_begin_array(w, "bad_files");
        FOR_EACH(bad, bad_file_rows(c)) {
            if (bad->verification != run)
                continue;
            json_begin_object(w, NULL);
            json_on_one_line(w);
            put_columns(w, &bad_file_relation, bad);
            json_end_object(w);
        }
        json_end_array(w);
        json_end_object(w);
    }
    json_end_array(w);
    json_end_object(w);
}

static bool read_column(case_model *c, const json_value *object, const column *col, void *row)
{
    const char *text = json_member_text(object, col->name);
    int64_t number = 0;
    uint64_t big = 0;
    switch (col->type) {
    case COLUMN_REFERENCE:
        return set_number(row, col, NO_ROW);
    case COLUMN_TEXT:
        *(const char **)((char *)row + col->offset) = text ? case_intern(c, slice_of(text)) : NULL;
        return json_member(object, col->name) != NULL;
    case COLUMN_ENUM:
        while (big < col->enum_count && !text_equal(text, col->enum_names[big]))
            big++;
        return big < col->enum_count && set_number(row, col, big);
    case COLUMN_BIG:
        return json_member_u64(object, col->name, &big) && set_number(row, col, big);
    default:
        if (col->size == sizeof(bool))
            return (text_equal(text, "true") || text_equal(text, "false")) && set_number(row, col, text[0] == 't');
        return json_member_i64(object, col->name, &number) && set_number(row, col, (uint64_t)number);
    }
}

static status read_columns(case_model *c, const json_value *object, const relation *kind, void *row, error *err)
{
    for (const column *col = kind->columns; col->name; col++)
        if (!read_column(c, object, col, row))
            return error_set(err, ST_CORRUPT, "byte %zu: \"%s\" is missing or malformed", object->offset, col->name);
    return ST_OK;
}

static status load_run(case_model *c, uint32_t input, const json_value *object, error *err)
{
    verification_row run = {0};
    const json_value *bad_files = json_member(object, "bad_files");
    status st = read_columns(c, object, &verification_relation, &run, err);
    if (st != ST_OK)
        return st;
    if (!run.path || !run.fingerprint || !run.filter || run.shard >= run.shard_count || run.shard_count > MOST_SHARDS ||
        !bad_files || bad_files->type != JSON_ARRAY)
        return error_set(err, ST_CORRUPT, "byte %zu: this is not a run that `verify` wrote", object->offset);

    size_t earlier_rows = bad_file_rows(c).count;
    JSON_EACH(item, bad_files) {
        bad_file_row *bad = bad_file_add(c);
        if ((st = read_columns(c, item, &bad_file_relation, bad, err)) != ST_OK) {
            relation_truncate(c, &bad_file_relation, earlier_rows);
            return st;
        }
        bad->verification = (uint32_t)verification_rows(c).count;
    }
    run.input = input;
    *verification_add(c) = run;
    return ST_OK;
}

status verify_result_load(case_model *c, uint32_t input, const json_value *result, error *err)
{
    int64_t version = 0;
    const json_value *runs = json_member(result, "runs");
    if (json_member_i64(result, "format_version", &version) && version > VERIFY_RESULT_VERSION)
        return error_set(err, ST_UNSUPPORTED,
                         "a later release of brlint wrote this result of `verify`; merge it with that release");
    if (version != VERIFY_RESULT_VERSION || !runs || runs->type != JSON_ARRAY)
        return error_set(err, ST_CORRUPT, "\"" VERIFY_RESULT_KEY "\" lacks its format_version or its runs");
    status st = ST_OK;
    for (const json_value *run = json_first(runs); run && st == ST_OK; run = run->next)
        st = load_run(c, input, run, err);
    return st;
}

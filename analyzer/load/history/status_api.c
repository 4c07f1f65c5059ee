#include "analyzer/load/history/status_api.h"

#include "analyzer/load/history/job_recorder.h"
#include "analyzer/load/history/list_recorder.h"
#include "formats/text/json_items.h"

static json_reader open_first_item(stream *in)
{
    enum { TELLING_BYTES = 64 * 1024 };
    slice start;
    error ignored;
    /* A failure is sticky, so whoever reads on meets it again. */
    (void)!stream_peek(in, TELLING_BYTES, &start, &ignored);
    json_reader r = json_open(slice_head(start, TELLING_BYTES));
    if (json_peek(&r) == JSON_ARRAY)
        json_enter_array(&r);
    return r;
}

object_kind status_api_classify(stream *in)
{
    json_reader r = open_first_item(in);
    object_kind kind = job_json_classify(r);
    /* An indented table or database is part of some other document. */
    return kind == OBJECT_JOB || (r.begin < r.end && r.begin[0] != ' ') ? kind : OBJECT_OTHER;
}

static const char *problem_start(const json_items *items)
{
    return items->is_cut ? "the JSON is cut" : "the JSON is damaged";
}

static void read_job(json_reader *r, void *job)
{
    job_json_read(r, job);
}

static status load_jobs(loader *l, const input_file *file, json_items *items, slice command, error *err)
{
    job_recorder recorder = recorder_begin(l, file->path, items->line, HISTORY_API, FIELDS_OF_JSON);
    recorder_set_extent(&recorder, command, request_extent_of(command));
    job_record job = {0};
    status st = ST_OK;
    while ((st = json_items_next(items, read_job, &job, err)) == ST_OK)
        recorder_add_json(&recorder, items->line, &job);
    if (items->problem || st != ST_END)
        recorder_flaw(&recorder, items->line, "%s: %s", problem_start(items),
                      items->problem ? items->problem : err->text);
    recorder_end(&recorder, NULL);
    job_record_free(&job);
    return st;
}

typedef struct {
    schema_object object;
    arena memory;
} object_reading;

static void read_object(json_reader *r, void *out)
{
    object_reading *reading = out;
    arena_reset(&reading->memory);
    reading->object = schema_object_read(r, &reading->memory);
}

static listed_table_row table_of(const schema_object *object)
{
    listed_table_row table = {.id = object->id};
    if (object->has_columns) {
        table.kind = object->is_view ? LISTED_VIEW : object->is_sequence ? LISTED_SEQUENCE : LISTED_TABLE;
        table.key = object->is_common_handle ? KEY_COMMON_HANDLE
                    : object->pk_is_handle   ? KEY_INTEGER_HANDLE
                                             : KEY_NONCLUSTERED;
    }
    return table;
}

static status load_list(loader *l, const input_file *file, json_items *items, list_subject subject, slice command,
                        error *err)
{
    statement_extent extent = request_extent_of(command);
    extent.is_filtered |= open_first_item(items->in).depth == 0;
    list_recorder recorder = listing_begin(l, file->path, items->line, subject, extent.database, extent);
    object_reading reading = {0};
    status st = ST_OK;
    while ((st = json_items_next(items, read_object, &reading, err)) == ST_OK)
        if (subject == LIST_OF_DATABASES)
            listing_add_database(&recorder, items->line, reading.object.name, reading.object.id);
        else
            listing_add_table(&recorder, items->line, SLICE(""), reading.object.name, table_of(&reading.object));
    if (items->problem || st != ST_END)
        listing_flaw(&recorder, items->line, "%s: %s", problem_start(items),
                     items->problem ? items->problem : err->text);
    listing_end(&recorder, NULL);
    arena_free(&reading.memory);
    return st;
}

static bool is_empty_database(stream *in, slice command)
{
    json_reader r = open_first_item(in);
    return r.depth && !json_next_item(&r) && !r.problem && request_extent_of(command).database.len;
}

status status_api_load(loader *l, const input_file *file, stream *in, slice command, uint64_t *line, error *err)
{
    json_items items = {.in = in, .line = *line};
    object_kind kind = status_api_classify(in);
    status st = ST_END;
    if (kind == OBJECT_JOB)
        st = load_jobs(l, file, &items, command, err);
    else if (kind != OBJECT_OTHER || is_empty_database(in, command))
        st = load_list(l, file, &items, kind == OBJECT_DATABASE ? LIST_OF_DATABASES : LIST_OF_TABLES, command, err);
    *line = items.line;
    return st == ST_END ? ST_OK : st;
}

/*
 * The JSON of TiDB's status API and of the job_meta column: a job, a table or a database. Unknown keys are skipped.
 *
 *     {"id":88,"type":11,"schema_id":80,"table_id":85,"schema_name":"app","state":6,"err":null,"raw_args":..,
 *      "query":"..","binlog":{"SchemaVersion":53,"DBInfo":null,"TableInfo":{"id":87,"name":{"O":"b","L":"b"},..},..}}
 */
#pragma once

#include "formats/base/vec.h"
#include "formats/history/job_kind.h"
#include "formats/text/json.h"

/* A table or a database. */
typedef struct {
    int64_t id;
    slice name;
    bool has_columns; /* without them, as under id_name_only, the rest is unknown */
    bool is_view, is_sequence, pk_is_handle, is_common_handle;
} schema_object;

typedef VEC(schema_object) schema_objects;

/* A zeroed one is ready for use, and can be read into again. Its text is valid as long as the JSON and until then. */
typedef struct {
    int64_t id, schema_id, table_id, row_count, schema_version, seq_num;
    uint64_t start_ts, real_start_ts, finished_ts;
    job_type type;
    job_state state;
    schema_state schema_state;
    slice schema_name, table_name, query, error;
    int64_t error_code;
    bool has_query, has_binlog;    /* the keys are there */
    schema_object database, table; /* from the binlog info; an id of 0 if absent */
    schema_objects tables;         /* its MultipleTableInfos */
    schema_objects recovered;      /* from the arguments of `flashback schema` */
    arena memory;
    buf decoded_query;
} job_record;

typedef enum { OBJECT_OTHER, OBJECT_JOB, OBJECT_TABLE, OBJECT_DATABASE } object_kind;

/* Tells by its keys what the object at `r` is. The text may be cut. */
object_kind job_json_classify(json_reader r);

/* These leave any problem in `r`. */
void job_json_read(json_reader *r, job_record *job);
schema_object schema_object_read(json_reader *r, arena *memory);

void job_record_free(job_record *job);

/*
 * A job as TiDB, BR and the drainer print it:
 *
 *     ID:144, Type:create tables, State:cancelled, SchemaState:none, SchemaID:2, TableID:90, RowCount:0, ArgLen:0,
 *     start time: 2023-05-09 16:20:49.12 +0800 CST, Err:<nil>, ErrCount:0, SnapshotVersion:0
 */
#pragma once

#include "formats/base/moment.h"
#include "formats/history/job_kind.h"

/* What a cut string lacks is 0, empty or UNKNOWN. */
typedef struct {
    int64_t id, schema_id, table_id, row_count;
    job_type type;
    job_state state;
    schema_state schema_state;
    moment started;
    slice error;    /* borrowed; empty for <nil> */
    int error_code; /* the 8025 of "[kv:8025]" */
    bool is_whole;  /* it reaches ArgLen, with which the oldest releases end */
} job_string;

/* Finds the next job string anywhere in *text, and removes all up to its end. False if there is none. */
bool job_string_take(slice *text, job_string *out);

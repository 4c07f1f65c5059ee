/* DDL history as it was exported. Overlapping exports repeat jobs here; history_view.h has each once. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"
#include "formats/history/job_kind.h"

typedef enum {
    HISTORY_ROWS,        /* ADMIN SHOW DDL JOBS, or information_schema.ddl_jobs if it has FIELD_QUERY */
    HISTORY_API,         /* /ddl/history */
    HISTORY_TABLE,       /* mysql.tidb_ddl_history, a best-effort copy that may lack jobs */
    HISTORY_JOB_STRINGS, /* the JOBS column of the oldest releases */
} history_source;

/* What an export shows of its jobs. Any other field of theirs is 0 or NULL. */
typedef enum {
    FIELD_DB_NAME = 1,
    FIELD_TABLE_NAME = 2,
    FIELD_SCHEMA_ID = 4,
    FIELD_TABLE_ID = 8,
    FIELD_QUERY = 16,
    FIELD_BINLOG = 32, /* the whole job: binlog info, schema version, error, sequence number, exact times */
} history_field;

enum { FIELDS_OF_JSON = 2 * FIELD_BINLOG - 1 };

/* One result set, or one page of JSON. */
typedef struct {
    location at;
    const char *statement; /* NULL unless the text shows it */
    int64_t lowest_id, highest_id;
    uint32_t job_count;
    uint8_t source;    /* history_source */
    uint8_t fields;    /* history_field bits */
    bool is_flawed;    /* cut, elided or damaged; an input problem says where and how */
    bool is_filtered;  /* its statement picks jobs by a condition */
    bool skips_newest; /* by OFFSET, start_job_id, or a LIMIT on rows that run oldest first */
} history_export_row;
DECLARE_RELATION(history_export);

typedef enum {
    JOB_HAS_QUERY = 1,       /* a query that is not empty; see FIELD_QUERY for whether it could show */
    JOB_IS_FROM_BR = 2,      /* the query carries BR's mark */
    JOB_HAS_DB_INFO = 4,     /* its binlog info holds a database */
    JOB_TIMES_LACK_ZONE = 8, /* they are the exporting session's wall clock, read as UTC */
} job_flag;

/* 120 bytes, a million times over. */
typedef struct {
    int64_t id, schema_id, table_id;
    int64_t info_table_id; /* the table in its binlog info, or 0: the new id after a truncate */
    int64_t schema_version;
    uint64_t created_ts, started_ts, finished_ts; /* TSOs, also where rows gave a date; 0 if unknown */
    uint64_t query_hash;                          /* job_query_hash(), where JOB_HAS_QUERY */

    /*
     * As the export spells them (rows have lower case), or NULL. `table` is the name in the binlog info, else the
     * one in the job. On a failed `create tables` row it is the present name of `table_id`, which thus exists.
     * A job that carries several tables has them as NAME_CARRIED, and no `table`.
     */
    const char *db, *table;

    location at;
    uint32_t export;
    uint32_t detail;                 /* or NO_ROW */
    uint32_t first_name, name_count; /* its job_name rows */
    uint32_t seq_num;                /* counts finished jobs from 1; 0 if unknown */
    uint8_t type, state, schema_state, flags;
} job_row;
DECLARE_RELATION(job);

/* Every job has one until a memory budget is spent; then only failed, unfinished, slow and `create tables` jobs. */
typedef struct {
    const char *query; /* its first JOB_QUERY_KEPT_BYTES, less secrets; or NULL */
    const char *error; /* or NULL */
    const char *text;  /* the row as written, less its padding; NULL for JSON */
    int64_t row_count;
    uint32_t query_length, statement_count;
    int32_t error_code;
} job_detail_row;
DECLARE_RELATION(job_detail);

enum { JOB_QUERY_KEPT_BYTES = 1024 };

typedef enum {
    NAME_CARRIED,      /* a table of a successful `create tables` or `rename tables`; rows give no ids */
    NAME_SUBMITTED,    /* the job's own table name, where its binlog info has another: before a rename */
    NAME_RECOVERED,    /* a table that `flashback schema` brought back, where its arguments are kept */
    NAME_IN_QUERY,     /* the query of a create job that did not succeed creates it; BR's halves name the whole batch */
    NAME_RENAMED_FROM, /* from the query, as are the rest; each is followed by its NAME_RENAMED_TO */
    NAME_RENAMED_TO,
    NAME_EXCHANGED_PARTITION_OF, /* followed by its NAME_EXCHANGED_WITH */
    NAME_EXCHANGED_WITH,
} job_name_role;

/* A table that a job carries or names. Those of one role are in the job's own order. */
typedef struct {
    const char *db; /* NULL unless the query qualifies the name */
    const char *name;
    int64_t id; /* 0 if unknown */
    uint32_t job;
    uint8_t role;
} job_name_row;
DECLARE_RELATION(job_name);

static inline bool job_shows(const case_model *c, const job_row *job, history_field field)
{
    return history_export_at(c, job->export)->fields & field;
}

job_name_list job_names(const case_model *c, const job_row *job);

/* All zeros if the job has none. */
const job_detail_row *job_detail_of(const case_model *c, const job_row *job);

/* The job as evidence: its row where that was kept, else its fields. */
const char *job_evidence_text(const case_model *c, const job_row *job, arena *memory);

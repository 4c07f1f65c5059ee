/*
 * The size of a create job's row, from how each release encodes it.
 *
 * BR writes the row at submit and the DDL owner at update, each with its own release's structs. In
 * mysql.tidb_ddl_job the row is a 19-byte key and, in the old row format, a pair of column id and value for each of
 * reorg, schema_ids, table_ids, job_meta, type and processing. job_meta is the job as JSON.
 */
#pragma once

#include "analyzer/sim/batch/plan.h"
#include "formats/base/release.h"
#include "formats/schema/table_measure.h"

typedef struct {
    release br, owner;
    bool single; /* a `create table` job, not `create tables` */
} job_format;

/* What differs from job to job outside its tables. The numbers count only by their digits. */
typedef struct {
    uint64_t db_name_bytes; /* lower case, as JSON */
    int64_t schema_id, job_id, table_id, schema_version;
} job_header;

/* The row less what its tables add. */
uint64_t job_envelope_bytes(job_format format, job_write write, const job_header *header);

/* How a write spells each table. Work it out once: there may be a million tables. */
typedef struct {
    job_write write;
    bool single;
    bool lists_table, lists_shared, names_table;
    uint64_t punctuation;
} job_table_cost;

job_table_cost job_table_cost_of(job_format format, job_write write);

/* What one table adds to the query text, and to the rest of the row. */
uint64_t job_query_bytes(job_format format, const table_sizes *sizes);
uint64_t job_table_bytes(const job_table_cost *cost, const job_header *header, const table_sizes *sizes,
                         uint64_t name_bytes);

/* The decimal digits of `count` consecutive numbers. */
int64_t digits_of_run(int64_t first, int64_t count);

static inline int64_t digits_of(int64_t number)
{
    return digits_of_run(number, 1);
}

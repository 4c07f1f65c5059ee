#include "analyzer/model/relations/jobs.h"

#include "formats/base/buf.h"

static const char *const source_names[] = {[HISTORY_ROWS] = "rows",
                                           [HISTORY_API] = "status-api",
                                           [HISTORY_TABLE] = "tidb_ddl_history",
                                           [HISTORY_JOB_STRINGS] = "job-strings"};

static const char *const role_names[] = {[NAME_CARRIED] = "carried",
                                         [NAME_SUBMITTED] = "submitted",
                                         [NAME_RECOVERED] = "recovered",
                                         [NAME_IN_QUERY] = "in-query",
                                         [NAME_RENAMED_FROM] = "renamed-from",
                                         [NAME_RENAMED_TO] = "renamed-to",
                                         [NAME_EXCHANGED_PARTITION_OF] = "exchanged-partition-of",
                                         [NAME_EXCHANGED_WITH] = "exchanged-with"};

#define ROW history_export_row
const relation history_export_relation = {
    "history_exports",
    "One result set or page of DDL history",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("statement", statement),
        NUMBER_COLUMN("lowest_job_id", lowest_id),
        NUMBER_COLUMN("highest_job_id", highest_id),
        NUMBER_COLUMN("job_count", job_count),
        ENUM_COLUMN("source", source, source_names),
        NUMBER_COLUMN("fields", fields),
        NUMBER_COLUMN("is_flawed", is_flawed),
        NUMBER_COLUMN("is_filtered", is_filtered),
        NUMBER_COLUMN("skips_newest", skips_newest),
        {0},
    },
};
#undef ROW

#define ROW job_row
const relation job_relation = {
    "jobs",
    "A DDL job in one export",
    sizeof(ROW),
    (const column[]){
        NUMBER_COLUMN("id", id),
        ENUM_COLUMN("state", state, job_state_names),
        NUMBER_COLUMN("type", type),
        ENUM_COLUMN("schema_state", schema_state, schema_state_names),
        TEXT_COLUMN("db_name", db),
        TEXT_COLUMN("table_name", table),
        NUMBER_COLUMN("schema_id", schema_id),
        NUMBER_COLUMN("table_id", table_id),
        NUMBER_COLUMN("info_table_id", info_table_id),
        NUMBER_COLUMN("schema_version", schema_version),
        BIG_COLUMN("created_ts", created_ts),
        BIG_COLUMN("started_ts", started_ts),
        BIG_COLUMN("finished_ts", finished_ts),
        BIG_COLUMN("query_hash", query_hash),
        NUMBER_COLUMN("seq_num", seq_num),
        NUMBER_COLUMN("flags", flags),
        LOCATION_COLUMNS(at),
        REFERENCE_COLUMN("export", export, history_export_relation),
        REFERENCE_COLUMN("detail", detail, job_detail_relation),
        REFERENCE_COLUMN("first_name", first_name, job_name_relation),
        NUMBER_COLUMN("name_count", name_count),
        {0},
    },
};
#undef ROW

#define ROW job_detail_row
const relation job_detail_relation = {
    "job_details",
    "The query, error and source text of a job",
    sizeof(ROW),
    (const column[]){
        TEXT_COLUMN("query", query),
        NUMBER_COLUMN("query_length", query_length),
        NUMBER_COLUMN("statement_count", statement_count),
        NUMBER_COLUMN("row_count", row_count),
        NUMBER_COLUMN("error_code", error_code),
        TEXT_COLUMN("error", error),
        TEXT_COLUMN("text", text),
        {0},
    },
};
#undef ROW

#define ROW job_name_row
const relation job_name_relation = {
    "job_names",
    "A table that a job carries, or that its query names",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("job", job, job_relation),
        ENUM_COLUMN("role", role, role_names),
        TEXT_COLUMN("db_name", db),
        TEXT_COLUMN("table_name", name),
        NUMBER_COLUMN("table_id", id),
        {0},
    },
};
#undef ROW

const relation *const jobs_relations[] = {&history_export_relation, &job_relation, &job_detail_relation,
                                          &job_name_relation, NULL};

job_name_list job_names(const case_model *c, const job_row *job)
{
    job_name_list all = job_name_rows(c);
    if (job->first_name >= all.count)
        return (job_name_list){NULL, 0};
    return (job_name_list){all.items + job->first_name, MIN_OF(job->name_count, all.count - job->first_name)};
}

const job_detail_row *job_detail_of(const case_model *c, const job_row *job)
{
    static const job_detail_row none;
    return job->detail == NO_ROW ? &none : job_detail_at(c, job->detail);
}

const char *job_evidence_text(const case_model *c, const job_row *job, arena *memory)
{
    const job_detail_row *detail = job_detail_of(c, job);
    if (detail->text)
        return detail->text;
    buf text = {0};
    buf_printf(&text, "job %lld: %s, %s", (long long)job->id, job_type_name(job->type), job_state_name(job->state));
    if (job->db || job->table)
        buf_printf(&text, ", %s%s%s", job->db ? job->db : "", job->db && job->table ? "." : "",
                   job->table ? job->table : "");
    if (job->table_id)
        buf_printf(&text, ", table id %lld", (long long)job->table_id);
    if (detail->error)
        buf_printf(&text, ", error %d: %s", detail->error_code, detail->error);
    return buf_finish(&text, memory);
}

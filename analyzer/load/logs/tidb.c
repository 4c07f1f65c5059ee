/* TiDB's start-up and its DDL jobs. BR embeds the submitter's side, and sometimes is the owner too. */
#include "analyzer/load/log_topic.h"
#include "analyzer/model/restore_log.h"
#include "formats/history/job_query.h"
#include "formats/history/job_string.h"

static void keep_known_number(log_draft *draft, const char *key, int64_t number)
{
    if (number)
        log_draft_keep_number(draft, key, number);
}

static void read_config(log_draft *draft)
{
    slice config = log_draft_value(draft, "config");
    if (!log_draft_keep_values(draft, "\"txn-entry-size-limit\": {#limit},", config) &&
        !log_draft_keep_values(draft, "\"txn-entry-size-limit\": {#limit}}", config))
        draft->retention = LOG_DROP;
    draft->text = slice_head(draft->text, slice_find(draft->text, "config=") - 1);
}

static void keep_error(log_draft *draft, slice text)
{
    log_draft_keep(draft, "error", text);
    if (slice_contains(text, "[kv:8025]")) {
        log_draft_keep_number(draft, "too-large", 1);
        draft->retention = LOG_KEEP;
    }
    (void)log_draft_keep_values(draft, "the max entry size is {#limit}, the size of data is {#size}", text);
    (void)log_draft_keep_values(draft, "Table '{existing-table}' already exists", text);
}

static job_string keep_job(log_draft *draft)
{
    job_string job = {.state = JOB_STATE_UNKNOWN};
    slice text = log_draft_value(draft, log_entry_field(draft->entry, SLICE("jobs")) ? "jobs" : "job");
    (void)log_draft_keep_values(draft, "SchemaState:{schema-state},", text);
    if (job_string_take(&text, &job)) {
        keep_known_number(draft, "job", job.id);
        keep_known_number(draft, "schema", job.schema_id);
        keep_known_number(draft, "table", job.table_id);
        keep_known_number(draft, "started", job.started);
        if (job.type != JOB_TYPE_UNKNOWN)
            log_draft_keep(draft, "type", slice_of(job_type_name(job.type)));
        if (job.state != JOB_STATE_UNKNOWN)
            log_draft_keep(draft, "state", slice_of(job_state_name(job.state)));
    } else {
        log_draft_keep(draft, "job", log_draft_value(draft, "jobID"));
        log_draft_keep(draft, "job", log_draft_value(draft, "job_id"));
    }
    keep_error(draft, job.error.len ? job.error : log_draft_value(draft, "error"));
    return job;
}

static void read_job(log_draft *draft)
{
    (void)keep_job(draft);
}

static void read_filed_job(log_draft *draft)
{
    job_string job = keep_job(draft);
    if (job.type == JOB_CREATE_TABLES && (job.table_id || job.state != JOB_SYNCED))
        draft->retention = LOG_KEEP;
}

static void note_created_name(void *names, const query_name *found)
{
    if (found->role == QUERY_CREATES) {
        buf_put(names, found->name);
        buf_put_byte(names, LOGGED_NAME_END);
    }
}

/* BR writes: CREATE DATABASE IF NOT EXISTS `name` options. */
static void keep_database_name(log_draft *draft, slice query)
{
    (void)slice_take(&query, BR_QUERY_MARK);
    if (!slice_take(&query, "CREATE DATABASE "))
        return;
    (void)slice_take(&query, "IF NOT EXISTS ");
    bool is_quoted = slice_take(&query, "`");
    buf name = {0};
    for (size_t i = 0; i < query.len; i++) {
        bool is_end = is_quoted ? query.ptr[i] == '`' : query.ptr[i] == ' ' || query.ptr[i] == ';';
        if (is_end && !(is_quoted && ++i < query.len && query.ptr[i] == '`'))
            break;
        buf_put_byte(&name, query.ptr[i]);
    }
    log_draft_keep_list(draft, "database", buf_slice(&name));
    buf_free(&name);
}

static void read_submitted_job(log_draft *draft)
{
    job_string job = keep_job(draft);
    const log_atom *written = log_entry_field(draft->entry, SLICE("query"));
    slice query = log_draft_value(draft, "query");
    bool is_from_br = slice_starts_with(query, BR_QUERY_MARK);
    keep_known_number(draft, "from-br", is_from_br);
    if (job.type == JOB_CREATE_SCHEMA)
        keep_database_name(draft, query);
    if (!written || !job_type_creates_tables(job.type))
        return;

    buf names = {0};
    query_summary summary = job_query_scan(query, note_created_name, &names);
    log_draft_keep_list(draft, "names", buf_slice(&names));
    keep_known_number(draft, "names-are-cut", summary.is_cut || written->is_cut || draft->entry->is_shortened);
    if (is_from_br && job.type == JOB_CREATE_TABLES)
        draft->retention = LOG_KEEP;
    buf_free(&names);
}

/* 1 << JOB_CREATE_TABLES, which is how the releases that lose history log that action. */
#define CREATE_TABLES_ACTION "1152921504606846976"

/* Keeps the ids that `create tables` jobs added, in order. */
static void read_schema_diff(log_draft *draft)
{
    const log_atom *ids = log_entry_field(draft->entry, SLICE("phyTblIDs"));
    const log_atom *actions = log_entry_field(draft->entry, SLICE("actionTypes"));
    slice id_list = ids ? ids->raw : SLICE("");
    slice action_list = actions ? actions->raw : SLICE("");
    buf created = {0};
    for (log_atom id, action; log_list_next(&id_list, &id) && log_list_next(&action_list, &action);)
        if (slice_is(action.raw, CREATE_TABLES_ACTION))
            buf_printf(&created, "%.*s,", SLICE_ARG(id.raw));
    log_draft_keep_list(draft, "ids", buf_slice(&created));
    draft->retention = created.len ? LOG_KEEP : LOG_DROP;
    buf_free(&created);
}

#define JOB(text, kind, kept, reader) \
    { \
        text, kind, .retention = (kept), .read = (reader) \
    }

static const log_message messages[] = {
    {"Welcome to TiDB.", "tidb.start", "Release Version=release", .starts_process = true},
    {"loaded config", "tidb.config", .read = read_config},
    {"server is running MySQL protocol", "tidb.mark", .retention = LOG_DROP, .identifies = true},
    {"diff load InfoSchema success", "tidb.schema-loaded", .only_with = CREATE_TABLES_ACTION, .read = read_schema_diff},

    JOB("add DDL jobs", "tidb.job-step", LOG_ROUTINE, read_job),
    JOB("add DDL jobs failed", "tidb.job-refused", LOG_ROUTINE, read_job),
    JOB("start DDL job", "tidb.job-submitted", LOG_ROUTINE, read_submitted_job),
    JOB("DDL job submitted", "tidb.job-submitted", LOG_ROUTINE, read_submitted_job),
    JOB("DDL job is finished", "tidb.job-finished", LOG_ROUTINE, read_job),
    JOB("DDL job is failed", "tidb.job-failed", LOG_KEEP, read_job),
    JOB("DDL job is cancelled", "tidb.job-failed", LOG_KEEP, read_job),

    JOB("run DDL job", "tidb.job-step", LOG_ROUTINE, read_job),
    JOB("run one job step", "tidb.job-step", LOG_ROUTINE, read_job),
    JOB("update DDL job failed", "tidb.job-update-failed", LOG_KEEP, read_job),
    JOB("finish DDL job", "tidb.job-filed", LOG_ROUTINE, read_filed_job),
    JOB("run DDL job error", "tidb.job-error", LOG_ROUTINE, read_job),
    JOB("run DDL job failed", "tidb.job-error", LOG_ROUTINE, read_job),
    JOB("run DDL job failed, sleeps a while then retries it.", "tidb.job-error", LOG_ROUTINE, read_job),
    JOB("handle DDL job failed", "tidb.job-error", LOG_ROUTINE, read_job),
    {"DDL job error count exceed the limit, cancelling it now", "tidb.job-given-up", .retention = LOG_ROUTINE},
    {"run statement failed", "tidb.statement-failed", "error", .retention = LOG_ROUTINE, .is_common = true,
     .only_with = "[schema:"},
    {0},
};

const log_topic tidb_topic = {
    .component = "tidb",
    .input_kind = "tidb-log",
    .embedded_in = "br",
    .marks = (const char *const[]){"[session.go:", "[2pc.go:", "[conn.go:", "[domain.go:", "[gc_worker.go:", NULL},
    .messages = messages,
};

/* The drainer's log: how it started, how far it came, and why it ended. */
#include "analyzer/load/drainer_config.h"
#include "analyzer/load/log_topic.h"
#include "analyzer/model/relations/drainer_checkpoints.h"
#include "formats/history/job_string.h"

static void read_banner(log_draft *draft)
{
    log_draft_claim(draft, "drainer", log_draft_value(draft, "Release Version"), "the drainer's banner");
}

static void read_config(log_draft *draft)
{
    drainer_config_from_json(draft->c, draft->record.at, draft->record.when, log_draft_value(draft, "config"));
    draft->text = SLICE("start drainer..."); /* the rest holds the downstream's password */
}

static void note_checkpoint(log_draft *draft, slice ts)
{
    uint64_t number = 0;
    if (slice_to_u64(ts, &number))
        drainer_checkpoint_note(draft->c, draft->record.at, number);
}

static void read_first_checkpoint(log_draft *draft)
{
    slice ts = log_draft_value(draft, "checkpoint");
    note_checkpoint(draft, ts);
    log_draft_claim(draft, "drainer.started-at", ts, "the drainer's log");
    draft->text = slice_trim(slice_head(draft->text, slice_find(draft->text, "[cfg=")));
}

static void read_save_point(log_draft *draft)
{
    note_checkpoint(draft, log_draft_value(draft, "ts"));
}

/* Keeps the cause's values, and as `replay_error` its text. False if no replay of history gives this cause. */
static bool keep_replay_cause(log_draft *draft, slice text)
{
    static const struct {
        const char *opening, *template;
    } causes[] = {
        {"not found table id", "not found table id: {#missing_table}"},
        {"TableByID empty", "TableByID empty table id: {#missing_table}"},
        {"table(", "table({#missing_table}) or it's schema not found"},
        {"table ", "table {#missing_table} not found"},
        {"table ", "table {table}({#missing_table}) not found"},
        {"schema ", "schema {#missing_schema} not found"},
        {"schema ", "schema {db}({#missing_schema}) not found"},
        {"table ", "table {db}.{table} already exists"},
        {"schema ", "schema {db}({#}) already exists"},
        {"version: ", "version: {#} not found"},
    };
    text = slice_head(text, MIN_OF(slice_find(text, "\"]"), slice_find_byte(text, '\n')));
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (log_draft_keep_values(draft, causes[i].template, text)) {
            log_draft_keep(draft, "replay_error", slice_from(text, slice_find(text, causes[i].opening)));
            return true;
        }
    }
    return false;
}

/* What follows the dump of the drainer's schema; empty if a paste lost it. */
static slice after_schema_dump(slice error)
{
    slice cause = SLICE("");
    for (size_t end; (end = slice_find(error, "}: ")) != NOT_FOUND;)
        cause = error = slice_from(error, end + strlen("}: "));
    return cause;
}

/* The dump has a line `"name": id` for each database. */
static void keep_database_name(log_draft *draft, slice error, int64_t schema_id)
{
    slice names = slice_from(error, slice_find(error, "schemaNameToID"));
    names = slice_head(names, slice_find(names, "tableIDToName"));
    for (slice line; slice_split(&names, '\n', &line);) {
        line = slice_trim(line);
        size_t colon = slice_find_last_byte(line, ':');
        slice rest = slice_from(line, colon);
        int64_t id = 0;
        if (colon > 2 && slice_take(&rest, ": ") && slice_to_i64(slice_take_digits(&rest), &id) && id == schema_id)
            log_draft_keep(draft, "db", slice_from(slice_head(line, colon - 1), 1));
    }
}

static bool keep_failed_job(log_draft *draft, slice error)
{
    size_t no_query = slice_find(error, "[ddl job sql miss]");
    slice rest = slice_from(error, MIN_OF(no_query, slice_find(error, "handle ddl job ID:")));
    job_string job;
    if (!job_string_take(&rest, &job))
        return false;
    log_draft_keep_number(draft, "job", job.id);
    log_draft_keep_number(draft, "job_type", job.type);
    log_draft_keep_number(draft, "schema_id", job.schema_id);
    log_draft_keep_number(draft, "table_id", job.table_id);
    keep_database_name(draft, rest, job.schema_id);
    if (no_query != NOT_FOUND)
        log_draft_keep(draft, "replay_error", SLICE("[ddl job sql miss]"));
    return true;
}

static void read_death(log_draft *draft)
{
    bool has_field = log_entry_field(draft->entry, SLICE("error"));
    slice error = has_field ? log_draft_value(draft, "error") : log_draft_message(draft);
    bool has_job = keep_failed_job(draft, error);
    slice cause = after_schema_dump(error);
    if (!has_job && !cause.len)
        cause = error;
    if (keep_replay_cause(draft, cause) || has_job) {
        if (has_job && !cause.len)
            (void)keep_replay_cause(draft, log_draft_value(draft, "errorVerbose"));
        draft->record.kind = "drainer.replay-failed";
    } else if (draft->entry->is_loose) {
        draft->retention = LOG_DROP;
    } else {
        log_draft_keep(draft, "error", error);
    }
}

static bool quotes_the_drainer(const log_entry *entry)
{
    return slice_contains(entry->text, "tidb-binlog/drainer") || slice_contains(entry->text, "tbl-name");
}

/* Old releases print the job's JSON in the message. */
static void read_old_job(log_draft *draft)
{
    const char *template = "\"id\":{#job},\"type\":{#job_type},\"schema_id\":{#schema_id},";
    if (!log_draft_keep_values(draft, template, log_draft_message(draft)))
        draft->retention = LOG_DROP;
}

/* Pump and other tools share these messages, so they count only in a file that is known to be the drainer's. */
static bool proves_nothing(const log_entry *entry)
{
    (void)entry;
    return false;
}

#define DEATH(text, match) \
    { \
        text, "drainer.failed", NULL, match, .identifies = true, .read = read_death \
    }

static const log_message messages[] = {
    {"Welcome to Drainer", "drainer.start", "Release Version=release", .starts_process = true, .read = read_banner},
    {"start drainer...", "drainer.config", .identifies = true, .read = read_config},
    {"initialize checkpoint", "drainer.checkpoint", "checkpoint=ts", .identifies = true, .read = read_first_checkpoint},
    {"write save point", "drainer.progress", "ts", .retention = LOG_TALLY, .identifies = true, .read = read_save_point},
    {"add ddl item to syncer", "drainer.ddl", "sql,commit ts=ts", LOG_PREFIX, LOG_ROUTINE, .identifies = true},
    {"Syncer skips Batch Create Tables", "drainer.batch-skipped", "ts", LOG_PREFIX, LOG_TALLY, .identifies = true},
    {"get ddl binlog job", "drainer.job", NULL, LOG_PREFIX, LOG_ROUTINE, .identifies = true, .read = read_old_job},
    {"exec failed", "drainer.downstream-error", "sql,error", .retention = LOG_ROUTINE, .proves = proves_nothing},
    {"Rollback failed", "drainer.rollback-failed", "sql,error", .retention = LOG_ROUTINE, .proves = proves_nothing},
    {"got signal to exit.", "drainer.signal", "signal", .proves = proves_nothing},
    {"Recovered from panic", "drainer.failed", "err=error", .proves = proves_nothing},
    {"begin to close drainer server", "drainer.closing", .identifies = true},

    DEATH("syncer exited abnormal", LOG_EXACT),
    DEATH("syncer exited, error", LOG_PREFIX),
    DEATH("start drainer server failed", LOG_EXACT),
    DEATH("create drainer server failed", LOG_EXACT),
    {"save checkpoint failed", "drainer.failed", .proves = proves_nothing, .read = read_death},
    DEATH("handle ddl job ID:", LOG_LOOSE),
    DEATH("[ddl job sql miss]", LOG_LOOSE),
    DEATH("not found table id: ", LOG_LOOSE),
    {" not found", "drainer.failed", NULL, LOG_LOOSE, .proves = quotes_the_drainer, .read = read_death},
    {0},
};

const log_topic drainer_topic = {
    .component = "drainer",
    .input_kind = "drainer-log",
    .marks = (const char *const[]){"tidb-binlog/drainer", NULL},
    .messages = messages,
};

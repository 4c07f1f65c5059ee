/* TiCDC's log, classic and new. Releases name a DDL and its changefeed in many ways; each is kept under one name. */
#include "analyzer/load/changefeed_json.h"
#include "analyzer/load/log_topic.h"
#include "formats/history/job_query.h"

static slice first_value(log_draft *draft, const char *keys)
{
    slice value = SLICE("");
    for (slice key, rest = slice_of(keys); !value.len && slice_split(&rest, ',', &key);)
        value = log_draft_value(draft, arena_copy(&draft->memory, key));
    return slice_of(arena_copy(&draft->memory, value));
}

static const json_value *json_in(log_draft *draft, slice text)
{
    json_reader reader = json_open(text);
    return slice_starts_with(text, "{") ? json_read_tree(&reader, &draft->memory) : NULL;
}

static void keep_member(log_draft *draft, const char *key, const json_value *object, const char *name)
{
    log_draft_keep(draft, key, slice_of(json_member_text(object, name)));
}

static void keep_statement(log_draft *draft, slice sql)
{
    if (!sql.len)
        return;
    log_draft_keep(draft, "sql", sql);
    log_draft_keep_number(draft, "sql_hash", (int64_t)job_query_hash(sql));
}

static void keep_event(log_draft *draft, const json_value *event)
{
    keep_statement(draft, slice_of(json_member_text(event, "Query")));
    keep_member(draft, "start_ts", event, "StartTs");
    keep_member(draft, "commit_ts", event, "CommitTs");
    keep_member(draft, "type", event, "Type");
    const json_value *table = json_member(event, "TableInfo");
    if (json_member(table, "TableName"))
        table = json_member(table, "TableName");
    keep_member(draft, "db", table, "Schema");
    keep_member(draft, "table", table, "Table");
}

/* The new architecture writes "Query info: <sql>; : <cause>", and the SQL may end in a semicolon of its own. */
static slice statement_in_error(slice error)
{
    slice sql = slice_from(error, slice_find(error, "Query info: "));
    return slice_take(&sql, "Query info: ") ? slice_head(sql, slice_find(sql, "; :")) : SLICE("");
}

static changefeed_row named_changefeed(log_draft *draft)
{
    slice space = first_value(draft, "namespace,keyspace");
    slice id = first_value(draft, "changefeed,changefeedID");
    size_t slash = slice_find_last_byte(id, '/');
    if (slice_starts_with(id, "{")) {
        id = SLICE("");
    } else if (slash != NOT_FOUND) {
        space = slice_head(id, slash);
        id = slice_from(id, slash + 1);
    }
    return (changefeed_row){draft->record.at, space.len ? case_excerpt(draft->c, space) : NULL,
                            id.len ? case_excerpt(draft->c, id) : NULL};
}

static void claim_architecture(log_draft *draft, const char *name, const char *source)
{
    log_draft_claim(draft, "cdc-arch", slice_of(name), source);
    input_set_text(draft->c, draft->record.at.input, "architecture", name);
}

static void read_caller(log_draft *draft)
{
    slice caller = draft->entry->header.caller;
    if (slice_starts_with(caller, "mysql_writer_ddl.go") || slice_starts_with(caller, "basic_dispatcher.go") ||
        slice_starts_with(caller, "maintainer.go"))
        claim_architecture(draft, "new", "the source files in TiCDC's log");
    else if (slice_starts_with(caller, "mysql_ddl_sink.go") || slice_starts_with(caller, "ddl_sink.go"))
        claim_architecture(draft, "classic", "the source files in TiCDC's log");
}

static void read_ddl(log_draft *draft)
{
    read_caller(draft);
    changefeed_row feed = named_changefeed(draft);
    log_draft_keep(draft, "namespace", slice_of(feed.space));
    log_draft_keep(draft, "changefeed", slice_of(feed.id));

    slice error = first_value(draft, "error,err");
    slice ddl = first_value(draft, "result,runningDDL,ddl,sql,query");
    const json_value *event = json_in(draft, ddl);
    if (event)
        keep_event(draft, event);
    else
        keep_statement(draft, ddl.len ? ddl : statement_in_error(error));
    log_draft_keep(draft, "error", error);
}

static void read_rewrite(log_draft *draft)
{
    read_ddl(draft);
    log_draft_keep_number(draft, "upstream_hash", (int64_t)job_query_hash(log_draft_value(draft, "DDL")));
}

static void read_sink_failure(log_draft *draft)
{
    read_ddl(draft);
    if (!slice_is(log_draft_value(draft, "action"), "writeDDLEvent"))
        draft->retention = LOG_DROP;
}

static void read_banner(log_draft *draft)
{
    slice version = log_draft_value(draft, "release-version");
    log_draft_claim(draft, "cdc", version, "TiCDC's banner");
    input_set_text(draft->c, draft->record.at.input, "release", case_excerpt(draft->c, version));
}

static void read_architecture(log_draft *draft)
{
    bool is_new = slice_contains(log_draft_message(draft), " new ");
    claim_architecture(draft, is_new ? "new" : "classic", "TiCDC's log");
}

/* Its stored error is left out: it may be long past. */
static void read_changefeed(log_draft *draft)
{
    size_t row = changefeed_rows(draft->c).count;
    const json_value *info = json_in(draft, first_value(draft, "info,changefeedInfo,changefeed"));
    if (changefeed_from_json(draft->c, named_changefeed(draft), info) && changefeed_rows(draft->c).count > row)
        changefeed_edit(draft->c, row)->error = changefeed_edit(draft->c, row)->state = NULL;
    draft->retention = LOG_DROP;
}

#define TIMES "startTs=start_ts,commitTs=commit_ts"
#define WAIT TIMES ",ddlCreateTime=created,ddlState=state,readTimeout=read_timeout"
#define DDL(text, kind, fields) \
    { \
        text, kind, fields, .identifies = true, .read = read_ddl \
    }
#define OPENS(text, kind, fields) \
    { \
        text, kind, fields, LOG_PREFIX, .identifies = true, .read = read_ddl \
    }

static const log_message messages[] = {
    {"Welcome to Change Data Capture (CDC)", "ticdc.start", "release-version=release", .starts_process = true,
     .read = read_banner},
    {"Running TiCDC server in", "ticdc.architecture", NULL, LOG_PREFIX, .identifies = true, .read = read_architecture},
    {"changefeed initialized", "ticdc.changefeed", .identifies = true, .read = read_changefeed},
    {"Create changefeed successfully!", "ticdc.changefeed", .identifies = true, .read = read_changefeed},

    {"add special comment to DDL", "ticdc.rewritten", .identifies = true, .read = read_rewrite},
    DDL("begin emit ddl event", "ticdc.begin", TIMES),
    DDL("dispatcher receive ddl event", "ticdc.begin", TIMES),
    DDL("Start exec DDL", "ticdc.try", TIMES),
    DDL("Exec DDL succeeded", "ticdc.executed", TIMES),
    DDL("Execute DDL with error, retry later", "ticdc.try-failed", TIMES),
    DDL("Execute DDL failed, but error can be ignored", "ticdc.ignored", TIMES),
    DDL("Execute DDL succeeded", "ticdc.round-succeeded", TIMES),
    DDL("Execute DDL failed", "ticdc.round-failed", TIMES),
    {"owner ddl sink fails on action", "ticdc.round-failed", .identifies = true, .read = read_sink_failure},

    DDL("async exec add index ddl start", "ticdc.begin", TIMES),
    DDL("async add index ddl is still running", "ticdc.index-released", TIMES),
    DDL("async add index ddl exits as canceled", "ticdc.index-released", TIMES),
    DDL("async exec add index ddl done", "ticdc.index-done", TIMES),
    DDL("async exec add index ddl failed", "ticdc.index-failed", TIMES),
    {"async ddl is still running", "ticdc.held", "jobID=job", .retention = LOG_ROUTINE, .identifies = true},
    {"The previous asynchronous ddl is still running", "ticdc.held", "jobID=job", .retention = LOG_ROUTINE,
     .identifies = true},

    DDL("Wait the asynchronous ddl to synchronize", "ticdc.wait", WAIT),
    OPENS("DDL is still running downstream", "ticdc.still-waiting", WAIT),
    DDL("DDL replicate success", "ticdc.wait-succeeded", WAIT),
    DDL("DDL is running downstream", "ticdc.index-released", WAIT),
    OPENS("Unexpected DDL state", "ticdc.wait-missed", WAIT),

    DDL("dispatcher report an error", "ticdc.error", NULL),
    DDL("an error occurred in Owner", "ticdc.error", NULL),
    OPENS("changefeed retry on warning for a very long time", "ticdc.gave-up", NULL),
    OPENS("query count not match table count", "ticdc.batch-panic", NULL),
    {0},
};

const log_topic ticdc_topic = {
    .component = "ticdc",
    .input_kind = "cdc-log",
    .marks = (const char *const[]){"[changefeed=", "ddl_sink.go", NULL},
    .messages = messages,
};

/* BR's log and its console output. The lines of its embedded DDL client are the tidb topic's. */
#include "analyzer/load/br_arguments.h"
#include "analyzer/load/br_errors.h"
#include "formats/log/template.h"

static bool has_release(const log_entry *entry)
{
    return log_entry_field(entry, SLICE("release-version"));
}

static void read_old_banner(log_draft *draft)
{
    if (!has_release(draft->entry))
        draft->retention = LOG_DROP;
}

static void read_ids(log_draft *draft)
{
    (void)log_draft_keep_values(draft, "ID:[{#first},{#end})", log_draft_value(draft, "ids"));
}

static bool has_step(const log_entry *entry)
{
    return log_entry_field(entry, SLICE("step"));
}

/* The first name of a data file in a `file` or `files` field, however the release spells that. */
static void keep_file_name(log_draft *draft, slice description)
{
    size_t end = slice_find(description, ".sst");
    if (end == NOT_FOUND)
        return;
    size_t start = end;
    while (start && !strchr("\"= ,[{", description.ptr[start - 1]))
        start--;
    log_draft_keep(draft, "text.file", slice_from(slice_head(description, end + strlen(".sst")), start));
}

static void read_error(log_draft *draft)
{
    keep_file_name(draft, log_draft_value(draft, "file"));
    keep_file_name(draft, log_draft_value(draft, "files"));
    slice region = log_draft_value(draft, "region");
    if (slice_take(&region, "{ID=") || slice_take(&region, "id:"))
        log_draft_keep(draft, "number.region", slice_take_digits(&region));
    if (log_entry_field(draft->entry, SLICE("error")))
        br_error_keep(draft, log_draft_value(draft, "error"));
}

static void read_checksum_failure(log_draft *draft)
{
    log_draft_keep(draft, "rule", SLICE("checksum-mismatch"));
}

static bool names_a_task(const log_entry *entry)
{
    slice message = entry->header.message.raw;
    return slice_find_nocase(message, "restore") != NOT_FOUND || log_entry_field(entry, SLICE("total-ranges"));
}

/* "<task> success summary"; v4.0 goes on with the figures, which later releases give as fields. */
static void read_summary(log_draft *draft)
{
    slice message = log_draft_message(draft);
    size_t end = MIN_OF(slice_find_nocase(message, "success"), slice_find_nocase(message, "failed"));
    log_draft_keep(draft, "task", slice_trim(slice_head(message, end)));
    (void)log_draft_keep_values(draft, "total restore files: {#files}", message);
    (void)log_draft_keep_values(draft, "total kv: {#kvs}", message);
    read_error(draft);
}

/* BR's default log file is named after the time, which its console shows nowhere else. */
static void read_console_start(log_draft *draft)
{
    template_values parts;
    zoned_moment time;
    (void)log_draft_keep_values(draft, "Detail BR log in {path}", draft->text);
    if (!template_search("br.log.{date}T{#hour}.{#minute}.{rest}", draft->text, &parts) || parts.count != 4)
        return;
    const template_value *part = parts.items;
    slice text = slice_of(arena_printf(&draft->memory, "%.*sT%.*s:%.*s:%.*s", SLICE_ARG(part[0].text),
                                       SLICE_ARG(part[1].text), SLICE_ARG(part[2].text), SLICE_ARG(part[3].text)));
    if (moment_take(&text, &time) && time.has_zone) {
        log_draft_keep_number(draft, "is-dated", 1);
        draft->record.when = time.when;
        draft->record.zone_minutes = (int16_t)time.zone_minutes;
    }
}

/* "Full Restore <------......> 61.86%", drawn again and again on one line: the last is the furthest. */
static bool find_progress_bar(slice text, slice *percent)
{
    bool found = false;
    for (size_t at; (at = slice_find(text, "> ")) != NOT_FOUND;) {
        bool is_bar = at && strchr("-./\\|", text.ptr[at - 1]);
        text = slice_from(text, at + 2);
        size_t sign = slice_find_byte(slice_head(text, sizeof "100.00%"), '%');
        if (is_bar && sign != NOT_FOUND) {
            *percent = slice_head(text, sign + 1);
            found = true;
        }
    }
    return found;
}

static bool is_progress_bar(const log_entry *entry)
{
    slice percent;
    return find_progress_bar(entry->text, &percent);
}

/* What follows `opening`, unless that is only the end of a longer word. */
static slice console_text_after(slice text, const char *opening)
{
    size_t at = slice_find(text, opening);
    if (at == NOT_FOUND || (at && ascii_is_letter(text.ptr[at - 1])))
        return SLICE("");
    text = slice_from(text, at + strlen(opening));
    while (slice_ends_with(text, "`") && slice_find_byte(text, '`') + 1 >= text.len)
        text.len--;
    return slice_trim(text);
}

static bool is_br_error(const log_entry *entry)
{
    return br_error_is_distinctive(console_text_after(entry->text, "Error: "));
}

static void read_console_error(log_draft *draft)
{
    slice text = console_text_after(draft->entry->text, "Error: ");
    if (!text.len)
        draft->retention = LOG_DROP;
    else if (!br_error_is_distinctive(text))
        draft->record.kind = "br.stray-error"; /* in a terminal session it may be another program's */
    br_error_keep(draft, text);
}

static void read_panic(log_draft *draft)
{
    br_error_keep(draft, slice_from(draft->entry->text, slice_find(draft->entry->text, "panic: ")));
}

static void read_progress_bar(log_draft *draft)
{
    slice text = draft->entry->text;
    slice percent;
    if (find_progress_bar(text, &percent))
        log_draft_keep(draft, "progress", percent);
    else
        draft->retention = LOG_DROP;
}

static void read_error_fragment(log_draft *draft)
{
    slice text = draft->entry->text;
    text = slice_head(text, MIN_OF(slice_find(text, "[errorVerbose="), slice_find(text, "\"]")));
    size_t field = slice_find(text, "[error=\"");
    buf *decoded = &draft->scratch;
    decoded->len = 0;
    log_put_unescaped(decoded, field == NOT_FOUND ? text : slice_from(text, field + strlen("[error=\"")));
    br_error_keep(draft, buf_slice(decoded));
}

#define STEP(text, kind, fields, kept) \
    { \
        text, kind, fields, .retention = (kept), .identifies = true \
    }
#define FAULT(text, kind) \
    { \
        text, kind, "db,table,sql", .retention = LOG_ROUTINE, .identifies = true, .read = read_error \
    }
#define OTHER_CONSOLE(text) \
    { \
        text, "br.other-task", NULL, LOG_LOOSE, LOG_TALLY \
    }
#define SUMMARY(text, kind) \
    { \
        text, kind, \
            "total-take=duration,total-kv=kvs,total-kv-count=kvs,Size=size,BackupTS=backup-ts,RestoreTS=restore-ts," \
            "Result=result,total-ranges=ranges", \
            LOG_CONTAINS, .proves = names_a_task, .read = read_summary \
    }

static const log_message messages[] = {
    {"Welcome to Backup", "br.start", "release-version=release", LOG_PREFIX, .starts_process = true},
    {"BR", "br.release", "release-version=release", .proves = has_release, .read = read_old_banner},
    {"arguments", "br.arguments", .proves = br_arguments_prove, .read = br_arguments_read},
    STEP("set tidb_placement_mode success", "br.mark", NULL, LOG_DROP),
    STEP("reusing table ID", "br.mark", NULL, LOG_DROP),
    STEP("import file done", "br.mark", NULL, LOG_DROP),
    STEP("import files done", "br.mark", NULL, LOG_DROP),
    STEP("client to create tables", "br.mark", NULL, LOG_DROP),

    STEP("load backupmeta", "br.metadata", "databases,jobs", LOG_KEEP),
    STEP("loaded backup meta", "br.metadata", "databases,jobs", LOG_KEEP),
    STEP("execute ddl query", "br.replay-ddl", NULL, LOG_TALLY),
    STEP("create database", "br.create-database", "name", LOG_ROUTINE),
    STEP("start create tables", "br.create-tables", "total count=tables", LOG_KEEP),
    {"registering the table IDs", "br.ids", .identifies = true, .read = read_ids},
    STEP("create tables", "br.slice", "table end=end", LOG_KEEP),
    STEP("entry too large, split batch create table", "br.split", "num table=tables", LOG_KEEP),
    STEP("fall back to the sequential create table", "br.fall-back", NULL, LOG_KEEP),
    STEP("table created", "br.table-created", NULL, LOG_TALLY),
    STEP("tables created", "br.table-created", "num=tables", LOG_KEEP),
    STEP("range and file prepared", "br.files", "file count=files,range count=ranges", LOG_KEEP),
    STEP("restore batch start", "br.ingest", NULL, LOG_TALLY),
    STEP("restore table done", "br.ingest", NULL, LOG_TALLY),

    {"progress", "br.progress", "step,progress", .retention = LOG_ROUTINE, .proves = has_step},
    STEP("Start to validate checksum", "br.checksum", NULL, LOG_TALLY),
    STEP("success in validate checksum", "br.checksum", NULL, LOG_TALLY),
    STEP("success in validating checksum", "br.checksum", NULL, LOG_TALLY),
    STEP("all checksum ended", "br.checksum", NULL, LOG_TALLY),
    STEP("start restore on point", "br.log-restore", NULL, LOG_KEEP),
    STEP("start point in time restore", "br.log-restore", NULL, LOG_KEEP),
    STEP("update global schema version", "br.schema-version", "global-schema-version=version", LOG_KEEP),

    STEP("nothing to restore, all databases and tables are filtered out", "br.nothing-selected", NULL, LOG_KEEP),
    STEP("table has no checksum, skipping checksum", "br.no-checksum", "db,table", LOG_ROUTINE),
    STEP("query of ddl job is empty, ignore it", "br.ddl-skipped", "db,type", LOG_ROUTINE),
    {"table does not satisfy tiflash replica requirements", "br.replica-dropped",
     "db,table,expect tiflash replica=replicas,actual tiflash store=stores", LOG_PREFIX, .identifies = true},
    {"Failed to restore tiflash replica config", "br.replica-not-reset", "sql", LOG_PREFIX, .identifies = true},
    {"analyze table failed", "br.statistics-failed", .retention = LOG_TALLY, .is_common = true},
    FAULT("error during merging temporary tables into system tables", "br.merge-failed"),
    {"skip removing pd sche", "br.schedulers-left", NULL, LOG_PREFIX, .identifies = true},
    {"received signal to exit", "br.signal", "signal", .is_common = true},

    FAULT("download file failed", "br.retry"),
    FAULT("download file failed, retry later", "br.retry"),
    FAULT("ingest file failed", "br.retry"),
    FAULT("ingest file failed, retry later", "br.retry"),
    FAULT("batch create table from tidb failure", "br.error"),
    FAULT("create tables fail", "br.error"),
    FAULT("create table failed", "br.error"),
    FAULT("create database failed", "br.error"),
    FAULT("restore meta sql failed", "br.error"),
    FAULT("execute ddl query failed", "br.error"),
    FAULT("restore files failed", "br.error"),
    FAULT("import sst file failed after retry, stop the whole progress", "br.error"),
    {"failed in validate checksum", "br.error",
     "db,table,origin tidb crc64=text.expected_crc64,expected tidb crc64=text.expected_crc64,"
     "calculated crc64=text.actual_crc64,origin tidb total kvs=number.expected_kvs,"
     "expected tidb total kvs=number.expected_kvs,calculated total kvs=number.actual_kvs,"
     "origin tidb total bytes=number.expected_bytes,expected tidb total bytes=number.expected_bytes,"
     "calculated total bytes=number.actual_bytes",
     .identifies = true, .read = read_checksum_failure},

    SUMMARY("success summary", "br.succeeded"),
    SUMMARY("failed summary", "br.failed"),
    FAULT("failed to restore", "br.final-error"),
    FAULT("failed to restore raw kv", "br.final-error"),
    FAULT("failed to restore txn kv", "br.final-error"),
    FAULT("br failed", "br.final-error"),
    FAULT("failed to backup", "br.other-task"),

    /* What ends a run is often glued to its last progress bar, so the order counts. */
    {"Error: ", "br.final-error", NULL, LOG_LOOSE, LOG_ROUTINE, .proves = is_br_error, .read = read_console_error},
    {"panic: ", "br.stray-error", NULL, LOG_LOOSE, LOG_ROUTINE, .read = read_panic},
    {"Detail BR log in", "br.console", NULL, LOG_LOOSE, .identifies = true, .read = read_console_start},
    {"[BR:", "br.retry", NULL, LOG_LOOSE, LOG_ROUTINE, .identifies = true, .read = read_error_fragment},
    {"estore <", "br.progress", NULL, LOG_LOOSE, LOG_ROUTINE, .proves = is_progress_bar, .read = read_progress_bar},
    {"Backup <", "br.other-task", NULL, LOG_LOOSE, LOG_TALLY, .proves = is_progress_bar},
    OTHER_CONSOLE("Tasks."), /* br log status */
    OTHER_CONSOLE("No Task Yet."),
    OTHER_CONSOLE("estimate_qps"),
    OTHER_CONSOLE("backupmeta decoded at"), /* br debug */
    OTHER_CONSOLE("backup data checksum succeed"),
    {0},
};

const log_topic br_topic = {.component = "br", .input_kind = "br-log", .messages = messages};

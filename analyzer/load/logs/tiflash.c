/* TiFlash's log: schema syncs, tombstones and GC. Its values sit inside the message, whose wording varies by release.
 */
#include "analyzer/load/log_topic.h"

static void read_banner(log_draft *draft)
{
    slice text = log_draft_message(draft);
    text = slice_from(text, slice_find(text, "Release Version:"));
    if (slice_take(&text, "Release Version:")) {
        slice version = slice_trim(slice_head(text, slice_find_byte(text, '\n')));
        log_draft_keep(draft, "release", version);
        log_draft_claim(draft, "tiflash", version, "TiFlash's banner");
    }
}

static void keep_figures(log_draft *draft, slice text)
{
    static const char *const templates[] = {
        "current version is: {#from} and try to sync schema version to: {#to}",
        "schema_version={#version}",
        "diff for version {#version}",
        "diff_type={#diff_type}",
        "database_id={#database}",
        "table_id={#table_id}",
        "table_name={}t_{#table_id}",
        "database_tombstone={#tombstone}",
        "table_tombstone={#table_tombstone}",
        "db_name={}tombstone={#tombstone}",
        "last_safepoint={} safepoint={#safepoint}",
        "safe point {#safepoint}",
    };
    for (size_t i = 0; i < COUNT_OF(templates); i++)
        (void)log_draft_keep_values(draft, templates[i], text);
}

static void read_values(log_draft *draft)
{
    slice text = log_draft_message(draft);
    keep_figures(draft, text);
    (void)log_draft_keep_values(draft, "db_{#database}", text);
}

/* A table is db.name, after the last figure or else after the word "table". Later releases write db_2.t_70. */
static void read_table(log_draft *draft)
{
    slice text = log_draft_message(draft);
    keep_figures(draft, text);
    if (log_draft_keep_values(draft, "db_{#database}.t_{#table_id}", text))
        return;
    static const char *const ends[] = {" syncing during", ", database_id=", " database_id=", " table_id="};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        text = slice_head(text, slice_find(text, ends[i]));
    size_t figure = slice_find(text, "safepoint=");
    text = slice_from(text, figure == NOT_FOUND ? slice_find_nocase(text, "table ") : figure);
    text = slice_from(text, slice_find_byte(text, ' '));
    slice db;
    if (slice_split(&text, '.', &db) && text.len) {
        log_draft_keep(draft, "db", slice_trim(db));
        log_draft_keep(draft, "table", text);
    }
}

/* The same words are written for a table. */
static void read_dropped_by_sync(log_draft *draft)
{
    read_values(draft);
    if (slice_starts_with(log_draft_message(draft), "Table"))
        draft->retention = LOG_DROP;
}

#define STAGE(text, kind, match, retention) \
    { \
        text, kind, NULL, match, retention, .identifies = true, .read = read_values \
    }
#define OPENS(text, kind) STAGE(text, kind, LOG_PREFIX, LOG_KEEP)
#define TABLE(text, kind, match) \
    { \
        text, kind, NULL, match, .identifies = true, .read = read_table \
    }

static const log_message messages[] = {
    {"Welcome to TiFlash", "tiflash.start", NULL, LOG_PREFIX, .starts_process = true},
    {"TiFlash build info", "tiflash.release", NULL, LOG_PREFIX, .identifies = true, .read = read_banner},

    STAGE("start to sync schemas. current version", "tiflash.sync", LOG_CONTAINS, LOG_KEEP),
    STAGE("end sync schema, version has been updated", "tiflash.sync-end", LOG_CONTAINS, LOG_ROUTINE),
    OPENS("The schema diff is empty", "tiflash.gap"),
    OPENS("The schema diff for version", "tiflash.gap"),
    OPENS("Meets a schema diff with regenerate_schema_map flag", "tiflash.flag"),
    OPENS("Sync all schemas begin", "tiflash.full-sync"),
    OPENS("Syncing all schemas.", "tiflash.full-sync"),
    OPENS("Sync all schemas end", "tiflash.full-sync-end"),
    OPENS("Loaded all schemas.", "tiflash.full-sync-end"),
    OPENS("Drop all schemas begin", "tiflash.drop-all"),
    OPENS("Dropping all schemas.", "tiflash.drop-all"),
    TABLE("syncing during sync all schemas", "tiflash.alive", LOG_CONTAINS),

    OPENS("Tombstone database", "tiflash.mark"),
    OPENS("Tombstoning database", "tiflash.mark"),
    OPENS("Tombstoned database", "tiflash.mark"),
    {"dropped during sync all schemas", "tiflash.mark", NULL, LOG_CONTAINS, .identifies = true,
     .read = read_dropped_by_sync},
    OPENS("Recover database end", "tiflash.recovered"),

    STAGE("Schema GC begin", "tiflash.gc", LOG_PREFIX, LOG_ROUTINE),
    STAGE("Performing GC using safe point", "tiflash.gc", LOG_PREFIX, LOG_ROUTINE),
    OPENS("Detect stale table", "tiflash.stale"),
    TABLE("Physically drop table is skip", "tiflash.held", LOG_PREFIX),
    TABLE("Physically drop table", "tiflash.table-deleted", LOG_PREFIX),
    TABLE("Physically dropping table", "tiflash.table-deleted", LOG_PREFIX),
    TABLE("Physically dropped table", "tiflash.table-deleted", LOG_PREFIX),
    OPENS("Physically dropping database", "tiflash.database-deleted"),
    OPENS("Physically dropped database", "tiflash.database-deleted"),
    OPENS("Physically drop database", "tiflash.database-deleted"),
    {0},
};

const log_topic tiflash_topic = {
    .component = "tiflash",
    .input_kind = "tiflash-log",
    .marks = (const char *const[]){".cpp:", NULL},
    .messages = messages,
};

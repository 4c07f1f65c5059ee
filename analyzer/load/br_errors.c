#include "analyzer/load/br_errors.h"

#include "formats/base/redact.h"
#include "formats/log/error_chain.h"
#include "formats/log/template.h"

typedef struct {
    const char *rule; /* NULL for a row that only gives values */
    const char *template;
    const char *reason; /* tells one rule's errors apart */
    bool is_generic;    /* other programs print it too */
} known_error;

/* The first row that matches names the rule. Every matching row of that rule, or of none, gives its values. */
static const known_error known_errors[] = {
    {"batch-restore-fails", "[kv:8025]entry too large", "entry-too-large", true},
    {"batch-restore-fails", "[kv:8004]Transaction is too large", "transaction-too-large", true},
    {NULL, "the max entry size is {#limit}, the size of data is {#size}"},
    {NULL, "Transaction is too large, size: {#size}"},

    {"checksum-mismatch", "ErrRestoreChecksumMismatch"},
    {"checksum-mismatch", "failed to validate checksum"},
    {"checksum-mismatch", "checksum mismatch for table '{tables}' (ID: {#table_id})"},
    {NULL, "crc64xor (expected: {expected_crc64}, actual: {actual_crc64})"},
    {NULL, "totalKvs (expected: {#expected_kvs}, actual: {#actual_kvs})"},
    {NULL, "totalBytes (expected: {#expected_bytes}, actual: {#actual_bytes})"},

    {"table-exists", "table already exists: {tables}"},
    {"table-exists", "tables {tables} existed in restored cluster, please drop"},
    {"table-exists", "ErrTablesAlreadyExisted"},
    {"table-exists", "cannot find rewrite rule", "rewrite-rule"},
    {"cluster-not-fresh", "user db/tables: {objects}"},
    {"cluster-not-fresh", "databases {databases} existed in restored cluster, please drop"},
    {"cluster-not-fresh", "ErrRestoreNotFreshCluster"},
    {"cluster-not-fresh", "ErrDatabasesAlreadyExisted"},
    {"clustered-index-mismatch", "Clustered index option mismatch"},
    {NULL, "(backup table = {clustered_in_backup}, created table = {clustered_in_target})"},

    {"system-table-incompatible", "missed system table: {system_table}", "missing-table"},
    {"system-table-incompatible",
     "column count mismatch, table: {system_table}, col in cluster: {#target_columns}, col in backup: "
     "{#backup_columns}",
     "column-count"},
    {"system-table-incompatible", "missing column in backup data, table: {system_table}, col: {column} {}",
     "missing-in-backup"},
    {"system-table-incompatible", "missing column in cluster data, table: {system_table}, col: {column} {}",
     "missing-in-target"},
    {"system-table-incompatible", "incompatible column, table: {system_table},", "column-type"},
    {"system-table-incompatible", "error during merging temporary tables into system tables", "merge"},
    {"system-table-incompatible", "ErrRestoreIncompatibleSys"},
    {NULL, "col in cluster: {column} {target_type}, col in backup: {} {backup_type}"},
    {NULL, "into system tables, table: {system_table}:"},

    {"new-collation-mismatch", "not match, upstream:{backup_value}, downstream: {target_value}"},
    {"new-collation-unknown", "not found in backupmeta"},

    {"backup-newer-than-target",
     "backup with cluster version {backup_release} cannot be restored at cluster of version {target_release}:"},
    {"pitr-version-mismatch", "when use PiTR"},
    {"pitr-version-mismatch", "is too old because the PITR id map"},
    {"br-version-mismatch", "ErrVersionMismatch", NULL, true},
    {"br-version-mismatch", "version mismatch, please use the same version of BR"},
    {NULL, "TiKV node {store_address} version {tikv_release} {}"},
    {NULL, " and BR {br_release} {}"},
    {"backup-schema-too-new",
     "backupmeta requires schema version {#required_version}, current BR supports up to {#supported_version}"},
    {"table-info-too-new", "not support table {table} with version {#version}"},
    {"api-version-mismatch", "with imcompatible api version"},
    {"api-version-mismatch", "cluster only supports legacy rewrite mode", "keyspace"},

    {"changefeed-present", "found CDC changefeed(s)"},
    {NULL, "cluster/namespace: {namespace} changefeed(s): [{changefeeds}]"},
    {"log-backup-running", "log backup task is running: {task},"},
    {"log-backup-running", "log backup task is running: {task}"},

    {"disk-space", "store {#store} has no space left on device, available {available}, necessary {necessary}"},
    {"disk-space", "ErrKVDiskFull"},
    {"disk-space", "No space left on device (os error 28)", "midway", true},

    {"restore-failed", "load backupmeta failed{}send request failed"},
    {"restore-failed", "load backupmeta failed{}dial tcp"},
    {"restore-failed", "load backupmeta failed{}NoCredentialProviders"},
    {"file-unreadable", "load backupmeta failed{}ermission denied", "backupmeta"},
    {"file-unreadable", "load backupmeta failed{}AccessDenied", "backupmeta"},
    {"backup-unfinished", "load backupmeta failed"},
    {"encryption-key", "decrypt failed with wrong key"},
    {"metafile-corrupt", "parse backupmeta failed because of wrong aes cipher", "unparsable"},
    {"metafile-corrupt", "checksum mismatch expect {expected_sha256}, got {actual_sha256}", "part-changed"},
    {"metafile-corrupt", "ErrInvalidMetaFile"},
    {"metafile-corrupt", "/backupmeta.{}: no such file or directory", "part-missing"},

    {"pitr-file-missing", ".log: no such file or directory", NULL, true},
    {"pitr-file-missing", "Cannot read {}.log into {}No such file or directory"},
    {"file-size-mismatch", "downloaded size {#actual_size}, expected {#expected_size}"},
    {"file-missing", "Cannot read {} into {}No such file or directory"},
    {"file-missing", "Cannot read {} into {}NoSuchKey"},
    {"file-missing", "Cannot read {} into {}no key "},
    {"file-missing", "CannotReadExternalStorage({}NotFound"},
    {"file-unreadable", "Cannot read {} into {}Permission denied"},
    {"file-unreadable", "Cannot read {} into {}AccessDenied"},
    {"file-unreadable", "CannotReadExternalStorage({}PermissionDenied"},
    {"file-corrupt", "Corruption: ", NULL, true},
    {NULL, "Cannot read {url} into"},
    {NULL, "CannotReadExternalStorage(\"{storage}\", \"{file}\""},

    {"pitr-gap", "it has gap between full backup ts:{backup_ts}({} and log backup ts:{log_min_ts}("},
    {"pitr-out-of-range", "restore log from {start_ts}({} to {restored_ts}({}but the current existed log from "
                          "{log_min_ts}({} to {log_max_ts}("},
    {"pitr-out-of-range", "must set timezone when using datetime format ts", "no-time-zone"},
    {"pitr-cluster-mismatch", "come from different cluster"},
    {NULL, "snapshot(from cluster ID:{backup_cluster_id}) and log(from cluster ID:{log_cluster_id})"},

    {"checkpoint-stale", "recorded in checkpoint"},
    {"checkpoint-stale", "checkpoint hash mismatch"},
    {NULL, "upstream cluster id[{backup_cluster_id}] {} that[{checkpoint_cluster_id}]"},
    {NULL, "the BackupTS[{backup_ts}], {} that[{checkpoint_backup_ts}]"},
    {"filter-matches-nothing", "[database: {databases}] has not been backup"},
    {"filter-matches-nothing", "[table: {tables}] has not been backup"},
    {"filter-matches-nothing", "ErrUndefinedDbOrTable"},
    {"incremental-ddl-blocked", "is not allowed in incremental restore"},
    {NULL, "DDL job ID:{#job}, Type:{job_type},"},
    {"wrong-backup-kind", "cannot do transactional restore from raw", "raw-backup"},
    {"wrong-backup-kind", "cannot do raw restore from transactional data", "transactional-backup"},
    {"wrong-backup-kind", "the storage has been used for full backup", "snapshot-as-log"},

    {"too-many-indexes", "[ddl:1069]Too many keys specified", NULL, true},
    {NULL, "max {#limit} keys allowed"},
    {"too-many-columns", "[ddl:1117]Too many columns", NULL, true},
    {"vector-index-needs-tiflash", "unsupported TiFlash store count is 0", NULL, true},
    {"charset-unsupported", "Unknown character set: '{charset}'", NULL, true},
    {"charset-unsupported", "Unsupported collation when new collation is enabled: '{collation}'", NULL, true},
    {"charset-unsupported", "Unknown collation: '{collation}'", NULL, true},
    {"placement-policy-missing", "Unknown placement policy '{policy}'", NULL, true},
    {"tiflash-replica-dropped", "failed to reset tiflash replicas", "reset-failed"},

    /* `restore point` gives protobuf's own words for a backupmeta that it cannot parse. */
    {"restore-failed", "rpc error: ", NULL, true},
    {"metafile-corrupt", "proto: ", "unparsable"},
};

/* Retries repeat the error, so its start has all that there is to learn. */
static slice searched_part(slice text)
{
    enum { SEARCHED_BYTES = 256 << 10 };
    return slice_head(text, SEARCHED_BYTES);
}

static const known_error *recognise(slice text)
{
    template_values values;
    for (const known_error *known = known_errors; known < known_errors + COUNT_OF(known_errors); known++)
        if (known->rule && template_search(known->template, searched_part(text), &values))
            return known;
    return NULL;
}

bool br_error_is_distinctive(slice text)
{
    const known_error *known = recognise(text);
    return slice_contains(text, "[BR:") || (known && !known->is_generic);
}

static void keep_value(log_draft *draft, const template_value *value)
{
    const char *key =
        arena_printf(&draft->memory, "%s.%.*s", value->is_number ? "number" : "text", SLICE_ARG(value->name));
    if (slice_is(value->name, "url")) {
        slice address = slice_head(value->text, slice_find_byte(value->text, '?'));
        size_t slash = slice_find_last_byte(address, '/');
        log_draft_keep(draft, "text.storage", slice_head(address, slash));
        log_draft_keep(draft, "text.file", slice_from(value->text, slice_find_last_byte(value->text, '/') + 1));
    } else if (slice_is(value->name, "tables") || slice_is(value->name, "databases")) {
        log_draft_keep_list(draft, key, value->text);
    } else {
        log_draft_keep(draft, key, value->text);
    }
}

void br_error_keep(log_draft *draft, slice text)
{
    /* First, since a value that is cut out of the text no longer shows that it is part of a secret. */
    buf redacted = {0};
    redact_put(&redacted, searched_part(slice_trim(text)));
    text = buf_slice(&redacted);

    error_chain chain = error_chain_parse(text);
    log_draft_keep(draft, "error", text);
    log_draft_keep(draft, "innermost", chain.innermost);
    log_draft_keep(draft, "code", chain.code);
    if (chain.is_cancellation)
        log_draft_keep_number(draft, "is-cancellation", 1);

    const known_error *first = recognise(text);
    if (first && !text_equal(first->rule, "restore-failed")) {
        log_draft_keep(draft, "rule", slice_of(first->rule));
        log_draft_keep(draft, "reason", slice_of(first->reason));
    }
    for (const known_error *known = known_errors; known < known_errors + COUNT_OF(known_errors); known++) {
        template_values values;
        if ((!known->rule || (first && text_equal(known->rule, first->rule))) &&
            template_search(known->template, text, &values))
            for (size_t i = 0; i < values.count; i++)
                keep_value(draft, &values.items[i]);
    }
    buf_free(&redacted);
}

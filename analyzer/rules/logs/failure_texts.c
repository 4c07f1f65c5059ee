#include "analyzer/rules/logs/failure_texts.h"

#define CHECK_FIRST "brlint check BACKUP"
#define VERIFY_FIRST "brlint verify BACKUP"

/* A row with a reason comes before its rule's general one. */
static const failure_text texts[] = {
    {"restore-failed", NULL, NULL, NULL,
     "Fix this cause and run the restore again. The errors after it are its retries and cancellations."},
    {"batch-restore-fails", "transaction-too-large", "a create job was too large for one transaction (error 8004)",
     "It was {size} bytes.", "Restore with a smaller --ddl-batch-size."},
    {"batch-restore-fails", NULL, "a create job was too large (error 8025), and no split could save it",
     "It was {size} bytes, and the limit is {limit}.",
     "Drop the tables that this run created, and restore with a smaller --ddl-batch-size. This gives the largest safe "
     "one, or names the table that is too large by itself:",
     CHECK_FIRST},
    {"checksum-mismatch", "fewer-keys", "a restored table has fewer keys than the backup says, so rows are missing",
     "The table has {actual_kvs} keys, and the backup {expected_kvs}.",
     "Do not use the table as it is. Check the backup's files; if they are sound, drop the table, keep writers away, "
     "and restore it again:",
     VERIFY_FIRST " --level rows"},
    {"checksum-mismatch", NULL,
     "a restored table's checksum differs from the backup's. That often means no damage, but that the table existed "
     "in the target with rows of its own, or was written to during the restore",
     "The table has {actual_kvs} keys, and the backup {expected_kvs}.",
     "Do not use the table as it is. Drop it, keep writers away, and restore it again. If it was new and idle, check "
     "the backup's files:",
     VERIFY_FIRST " --level rows"},
    {"table-exists", "rewrite-rule",
     "BR found no place for a file's keys, as happens when a table exists in the target with other indexes or "
     "partitions",
     NULL, "Drop or rename the table in the target, or leave it out with -f."},
    {"table-exists", NULL, "a table of the backup exists in the target", NULL,
     "Drop or rename these tables in the target, or leave them out with -f."},
    {"cluster-not-fresh", NULL, "the target is not empty", "It has {objects}.",
     "Drop the target's own databases, with any that an earlier try left; or select what to restore with -f."},
    {"clustered-index-mismatch", NULL, "a table exists in the target with the other kind of primary key", NULL,
     "Drop that table. Whatever BR's message says, tidb_enable_clustered_index makes no difference."},
    {"system-table-incompatible", NULL, "a system table of the backup differs from the target's",
     "Column {column} of mysql.{system_table} is {target_type} in the target, and {backup_type} in the backup.",
     "Restore without the system tables, and create the accounts afterwards:", "--with-sys-table=false"},
    {"new-collation-mismatch", NULL, "the backup and the target differ in whether new collations are enabled",
     "The backup has {backup_value}, and the target {target_value}.",
     "Restore into a new cluster that was first started with the backup's value of "
     "new_collations_enabled_on_first_bootstrap. No flag skips this check."},
    {"new-collation-unknown", NULL, "the backup does not record whether new collations were enabled", NULL,
     "Compare new_collation_enabled in mysql.tidb of both clusters. Only if they agree, restore with:",
     "--check-requirements=false"},
    {"br-version-mismatch", NULL, "BR's release does not suit TiKV's",
     "BR is {br_release}, and TiKV at {store_address} is {tikv_release}.", "Use the BR of the target's release."},
    {"pitr-version-mismatch", NULL, "TiKV is too old for this BR's point-in-time restore",
     "TiKV at {store_address} is {tikv_release}.", "Use the BR of the target's release, or upgrade the target."},
    {"backup-newer-than-target", NULL, "the backup is from a much newer release than the target",
     "The backup is from {backup_release}, and the target is {target_release}.",
     "Restore into a cluster of the backup's release."},
    {"backup-schema-too-new", NULL, "the backup's format is newer than this BR reads",
     "It has version {required_version}, and BR reads up to {supported_version}.",
     "Use a BR at least as new as the one that took the backup."},
    {"table-info-too-new", NULL, "a table's definition is newer than this BR reads", "It is that of {table}.",
     "Use the BR of the cluster's release."},
    {"api-version-mismatch", NULL, "the backup's key format does not suit the target's TiKV", NULL,
     "Restore into a cluster with the source's storage.api-version and keyspace support."},
    {"changefeed-present", NULL, "the target has a TiCDC changefeed", "It is {changefeeds}, in {namespace}.",
     "Remove the changefeed; pausing it is not enough, whatever BR's message says. Restored rows are not replicated, "
     "so load the downstream too, and create the changefeed anew afterwards."},
    {"log-backup-running", NULL, "a log backup task is running on the target", "It is {task}.",
     "Stop it with `br log stop`. After the restore, start a new one and take a full backup."},
    {"disk-space", NULL, "a store has too little free space", "Store {store} has {available}, and needs {necessary}.",
     "Add stores or free space, or restore less with -f."},
    {"backup-unfinished", NULL, "BR found no backupmeta, so either the path is wrong or the backup never finished",
     NULL, "Check the path. If it is right, take or resume the backup again. This shows what is there:",
     "brlint inspect BACKUP"},
    {"encryption-key", NULL,
     "BR could not parse backupmeta with the key given: either the key or method is wrong, or the file is damaged",
     NULL, "Give the backup's own --crypter.method and --crypter.key-file. This tries them, offline:",
     CHECK_FIRST " --crypter.method METHOD --crypter.key-file FILE"},
    {"metafile-corrupt", "unparsable",
     "BR could not parse backupmeta. It is damaged, or encrypted and was read without its key; BR blames the cipher, "
     "or protobuf, for either",
     NULL,
     "If the backup is encrypted, give --crypter.method and --crypter.key-file. Else copy it again. This tells "
     "where it is damaged:",
     CHECK_FIRST},
    {"metafile-corrupt", NULL, "a part of the backup's metadata is missing or changed", NULL,
     "Copy the backupmeta.* files again from the original. This lists the bad ones:", CHECK_FIRST},
    {"file-missing", NULL, "TiKV could not find a data file", "It is {file}, in {storage}.",
     "Every TiKV must see every file: with local:// each holds only its own part of a backup, so merge the parts on "
     "shared storage. This lists all that are missing:",
     VERIFY_FIRST " --level size"},
    {"file-unreadable", "backupmeta", "BR was not allowed to read backupmeta", NULL,
     "Give the user or the credentials that BR runs with read access to the backup."},
    {"file-unreadable", NULL, "TiKV was not allowed to read a data file", "It is {file}, in {storage}.",
     "Give the user or the credentials that every TiKV runs with read access to the backup."},
    {"file-size-mismatch", NULL, "a data file has the wrong size",
     "{file} has {actual_size} bytes, and should have {expected_size}.",
     "Copy it again, or leave its table out with -f. This lists all such files with their tables:",
     VERIFY_FIRST " --level size"},
    {"file-corrupt", NULL, "a data file is damaged; TiKV's message names only its own temporary copy", NULL,
     "Copy the file again, or leave its table out with -f. This names both:", VERIFY_FIRST},
    {"pitr-file-missing", NULL, "a file of the log backup is missing", NULL,
     "Copy it back, or restore to an earlier time. This lists all that are missing:", "brlint check LOG_BACKUP"},
    {"pitr-gap", NULL, "the log backup starts after the full backup",
     "The full backup is at {backup_ts}, and the log starts at {log_min_ts}.", "Use a later full backup."},
    {"pitr-out-of-range", "no-time-zone", "a time was given without its zone", NULL,
     "Give --restored-ts and --start-ts as a TSO, or with an offset such as +0800."},
    {"pitr-out-of-range", NULL, "the log backup does not cover the time asked for",
     "It covers {log_min_ts} to {log_max_ts}, not {start_ts} to {restored_ts}.", "Pick a time that it covers."},
    {"pitr-cluster-mismatch", NULL, "the full backup and the log backup are of different clusters",
     "They are {backup_cluster_id} and {log_cluster_id}.", "Use a full backup of the cluster that wrote the log."},
    {"checkpoint-stale", NULL, "the target has the checkpoint of another restore", NULL,
     "Repeat that restore's command to finish it; or clean the target, and drop the checkpoint database that the "
     "error names."},
    {"filter-matches-nothing", NULL, "--db or --table names something that the backup lacks", NULL,
     "Correct the name. This lists what the backup has:", "brlint inspect BACKUP"},
    {"incremental-ddl-blocked", NULL, "the incremental backup has a DDL job that rewrites data",
     "It is job {job}, {job_type}.",
     "If no log restore will follow, restore with:", "--allow-pitr-from-incremental=false"},
    {"wrong-backup-kind", NULL, "this kind of backup needs another restore command", NULL,
     "Use the command for its kind, which this shows:", "brlint inspect BACKUP"},
    {"too-many-indexes", NULL, "a table has more indexes than this BR allows, whatever the target's limit", NULL,
     "Use a newer BR. This names the tables, and the release:", CHECK_FIRST},
    {"too-many-columns", NULL, "a table has more columns than this BR allows, whatever the target's limit", NULL,
     "Use a newer BR. This names the tables, and the release:", CHECK_FIRST},
    {"vector-index-needs-tiflash", NULL, "a table has a vector index, and the target has no TiFlash", NULL,
     "Add a TiFlash node, or leave the table out with -f."},
    {"charset-unsupported", NULL, "a table has a character set or collation that this release lacks", NULL,
     "Restore into a newer release, with its BR. This names the tables:", CHECK_FIRST},
    {"placement-policy-missing", NULL, "a placement policy is in neither the backup nor the target", "It is {policy}.",
     "Create the policy in the target, or restore without placement:", "--with-tidb-placement-mode=IGNORE"},
    {"tiflash-replica-dropped", NULL, "BR could not set the TiFlash replicas again after the log restore", NULL,
     "Compare information_schema.tiflash_replica with the source's, and run ALTER TABLE ... SET TIFLASH REPLICA for "
     "each table that lacks them."},
};

const failure_text *failure_text_for(const char *rule_id, const char *reason)
{
    for (const failure_text *text = texts; text < texts + COUNT_OF(texts); text++)
        if (text_equal(text->rule, rule_id) && (!text->reason || text_equal(text->reason, reason)))
            return text;
    return &texts[0];
}

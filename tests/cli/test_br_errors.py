"""BR's errors, each under the rule that predicts it: synthetic ones in BR's wording, and those of public reports."""

from harness import TestCase, brlint, check, shared_data, table_names
from log_builder import TOO_LARGE, br_failure, br_start, br_success, record

DOWNLOAD = ": [BR:KV:ErrKVDownloadFailed]download sst failed"
MISSING = f"Cannot read local:///b/1_2_write.sst into /tmp/x.sst: No such file or directory (os error 2){DOWNLOAD}"
SYSTEM = ": [BR:Restore:ErrRestoreIncompatibleSys]incompatible system table"
MODE = ": [BR:Restore:ErrRestoreModeMismatch]restore mode mismatch"
TIME = "(2023-05-09 16:20:49.12 +0800 CST)"

ERRORS = [
    (TOO_LARGE, "batch-restore-fails", {"limit": 6291456, "size": 7000000}),
    ("[kv:8004]Transaction is too large, size: 104857601", "batch-restore-fails", {"size": 104857601}),
    (
        "checksum mismatch for table 'd.t' (ID: 9): crc64xor (expected: 18446744073709551615, actual: 2), "
        "totalKvs (expected: 3, actual: 4), totalBytes (expected: 5, actual: 6)",
        "checksum-mismatch",
        {"tables": ["d.t"], "expected_crc64": "18446744073709551615", "actual_kvs": 4, "actual_bytes": 6},
    ),
    (
        "table already exists: d.a d.b : [BR:Restore:ErrTablesAlreadyExisted]x",
        "table-exists",
        {"tables": ["d.a", "d.b"]},
    ),
    ("cannot find rewrite rule: [BR:Restore:ErrRestoreInvalidRewrite]invalid rewrite rule", "table-exists", {}),
    ("user db/tables: a, b: [BR:Restore:ErrRestoreNotFreshCluster]x", "cluster-not-fresh", {"objects": ["a", "b"]}),
    (
        "Clustered index option mismatch. Restored cluster's @@tidb_enable_clustered_index should be OFF "
        f"(backup table = false, created table = true).{MODE}",
        "clustered-index-mismatch",
        {"clustered_in_backup": "false"},
    ),
    (f"missed system table: user{SYSTEM}", "system-table-incompatible", {"system_table": "user"}),
    (
        f"column count mismatch, table: db, col in cluster: 23, col in backup: 22{SYSTEM}",
        "system-table-incompatible",
        {"system_table": "db", "target_columns": 23, "backup_columns": 22},
    ),
    (f"missing column in backup data, table: db, col: X int{SYSTEM}", "system-table-incompatible", {"column": "X"}),
    (f"missing column in cluster data, table: db, col: Y int{SYSTEM}", "system-table-incompatible", {"column": "Y"}),
    (
        "error during merging temporary tables into system tables, table: user: failed",
        "system-table-incompatible",
        {"system_table": "user"},
    ),
    (
        "the config 'new_collation_enabled' not match, upstream:True, downstream: False: [BR:Common:ErrUnknown]x",
        "new-collation-mismatch",
        {"backup_value": "True", "target_value": "False"},
    ),
    ("the value 'new_collation_enabled' not found in backupmeta. you can use", "new-collation-unknown", {}),
    (
        "TiKV node h:1 version 5.4.0 and BR v7.1.0 major version mismatch, please use the same version of BR",
        "br-version-mismatch",
        {"tikv_release": "5.4.0", "br_release": "v7.1.0"},
    ),
    (
        "TiKV node h:1 version 6.0.0 is too low when use PiTR, please",
        "pitr-version-mismatch",
        {"tikv_release": "6.0.0"},
    ),
    ("TiKV node h:1 version 8.1.0 is too old because the PITR id map is written", "pitr-version-mismatch", {}),
    (
        "backup with cluster version 8.5.0 cannot be restored at cluster of version 6.5.0: major version mismatches"
        ": [BR:Common:ErrVersionMismatch]version mismatch",
        "backup-newer-than-target",
        {"backup_release": "8.5.0", "target_release": "6.5.0"},
    ),
    (
        "backupmeta requires schema version 2, current BR supports up to 1",
        "backup-schema-too-new",
        {"required_version": 2},
    ),
    ("backup doesn't not support table t with version 6, maybe try", "table-info-too-new", {"version": 6}),
    (f"Importing a SST file with imcompatible api version{DOWNLOAD}", "api-version-mismatch", {}),
    (f"cluster only supports legacy rewrite mode{MODE}", "api-version-mismatch", {"reason": "keyspace"}),
    (
        "found CDC changefeed(s): cluster/namespace: default/default changefeed(s): [a b], please remove",
        "changefeed-present",
        {"changefeeds": ["a", "b"]},
    ),
    ("log backup task is running: pitr, please stop the task before restore", "log-backup-running", {"task": "pitr"}),
    (
        "store 4 has no space left on device, available 1GiB, necessary 2.5GiB: [BR:KV:ErrKVDiskFull]disk is full",
        "disk-space",
        {"store": 4, "available": "1GiB", "necessary": "2.5GiB"},
    ),
    (f"Cannot read s3://b/1.sst into /x: No space left on device (os error 28){DOWNLOAD}", "disk-space", {}),
    ("load backupmeta failed: open /b/backupmeta: no such file or directory", "backup-unfinished", {}),
    ("load backupmeta failed: open /b/backupmeta: permission denied", "file-unreadable", {"reason": "backupmeta"}),
    (
        "load backupmeta failed: RequestError: send request failed: dial tcp: connect: connection refused",
        "restore-failed",
        {"cause": "connect: connection refused"},
    ),
    ("decrypt failed with wrong key: invalid key size", "encryption-key", {}),
    ("parse backupmeta failed because of wrong aes cipher: unexpected EOF", "metafile-corrupt", {}),
    (
        "checksum mismatch expect ab, got cd: [BR:Common:ErrInvalidMetaFile]x",
        "metafile-corrupt",
        {"actual_sha256": "cd"},
    ),
    ("open /b/backupmeta.schema.000000001: no such file or directory", "metafile-corrupt", {"reason": "part-missing"}),
    (f"{MISSING}; {MISSING}", "file-missing", {"file": "1_2_write.sst", "storage": "local:///b"}),
    (f"Cannot read s3://b/p/1.sst into /x: no key p/1.sst at bucket b{DOWNLOAD}", "file-missing", {"file": "1.sst"}),
    (f"Cannot read local:///b/1.sst into /x: Permission denied (os error 13){DOWNLOAD}", "file-unreadable", {}),
    (
        f"Cannot read local:///b/1.sst into /x: downloaded size 10, expected 20{DOWNLOAD}",
        "file-size-mismatch",
        {"file": "1.sst", "actual_size": 10, "expected_size": 20},
    ),
    (f'Engine(Status {{ state: "Corruption: block checksum mismatch" }}){DOWNLOAD}', "file-corrupt", {}),
    ("Cannot read local:///l/v1/1.log into /x: No such file or directory", "pitr-file-missing", {"file": "1.log"}),
    (
        f"it has gap between full backup ts:441{TIME} and log backup ts:442{TIME}. ",
        "pitr-gap",
        {"backup_ts": "441", "log_min_ts": "442"},
    ),
    (
        f"restore log from 1{TIME} to 4{TIME},  but the current existed log from 2{TIME} to 3{TIME}",
        "pitr-out-of-range",
        {"start_ts": "1", "restored_ts": "4", "log_min_ts": "2", "log_max_ts": "3"},
    ),
    ("must set timezone when using datetime format ts, e.g.", "pitr-out-of-range", {"reason": "no-time-zone"}),
    (
        "the full snapshot(from cluster ID:71) and log(from cluster ID:72) come from different cluster.",
        "pitr-cluster-mismatch",
        {"backup_cluster_id": "71", "log_cluster_id": "72"},
    ),
    (
        "The upstream cluster id[71] of the current snapshot restore does not match that[72] recorded in checkpoint.",
        "checkpoint-stale",
        {"backup_cluster_id": "71", "checkpoint_cluster_id": "72"},
    ),
    ("checkpoint hash mismatch", "checkpoint-stale", {}),
    ("[database: `shop`] has not been backup, please", "filter-matches-nothing", {"databases": ["`shop`"]}),
    (
        "DDL job ID:9, Type:add index, State:synced is not allowed in incremental restore when",
        "incremental-ddl-blocked",
        {"job": 9, "job_type": "add index"},
    ),
    (f"cannot do transactional restore from raw kv data{MODE}", "wrong-backup-kind", {"reason": "raw-backup"}),
    (f"cannot do raw restore from transactional data{MODE}", "wrong-backup-kind", {}),
    ("the storage has been used for full backup", "wrong-backup-kind", {}),
    ("[ddl:1069]Too many keys specified; max 64 keys allowed", "too-many-indexes", {"limit": 64}),
    ("[ddl:1117]Too many columns", "too-many-columns", {}),
    ("unsupported TiFlash store count is 0", "vector-index-needs-tiflash", {}),
    ("[ddl:1115]Unknown character set: 'gb18030'", "charset-unsupported", {"charset": "gb18030"}),
    ("Unsupported collation when new collation is enabled: 'x_ci'", "charset-unsupported", {"collation": "x_ci"}),
    ("[schema:8239]Unknown placement policy 'p1'", "placement-policy-missing", {"policy": "p1"}),
    ("failed to reset tiflash replicas: [domain:8028]changed", "tiflash-replica-dropped", {"code": "domain:8028"}),
    ("rpc error: code = Internal desc = proto: cannot parse", "restore-failed", {}),
    (
        "an outer part: region 4 has no leader: [BR:PD:ErrPDLeaderNotFound]PD leader not found; context canceled",
        "restore-failed",
        {"cause": "region 4 has no leader: [BR:PD:ErrPDLeaderNotFound]PD leader not found"},
    ),
]

# File number: the exit code, the first finding's rule, its tables, and values in its data.
REPORTS = {
    "restore/02": (1, "batch-restore-fails", set(), {"limit": 6291456, "size": 7314276}),
    "restore/04": (
        1,
        "checksum-mismatch",
        {"test.sbtest14"},
        {"actual_crc64": "17480924250060856295", "expected_kvs": 20000000, "actual_bytes": 2160000000},
    ),
    "restore/06": (1, "checksum-mismatch", set(), {}),
    "restore/08": (1, "checksum-mismatch", set(), {}),
    "restore/09": (1, "table-exists", {"demo.person"}, {}),
    "restore/10": (1, "cluster-not-fresh", {"ddl_test.None"}, {"failed_runs": 2}),
    "restore/12": (
        1,
        "br-version-mismatch",
        set(),
        {"tikv_release": "5.4.0-alpha", "store_address": "192.0.2.92:20160"},
    ),
    "restore/14": (1, "new-collation-unknown", set(), {}),
    "restore/15": (1, "system-table-incompatible", {"mysql.columns_priv"}, {"column": "DB"}),
    "restore/16": (
        1,
        "file-missing",
        set(),
        {"file": "1_2_22_51_write.sst", "storage": "local:///var/lib/tikv/backup"},
    ),
    "restore/18": (1, "restore-failed", set(), {"region": 1756, "code": "BR:KV:ErrKVDownloadFailed"}),
    "restore/19": (1, "metafile-corrupt", set(), {}),
    "restore/20": (1, "metafile-corrupt", set(), {}),
    "restore/21": (1, "restore-failed", set(), {"br_task": "Full restore"}),
    "restore/23": (3, "restore-incomplete", set(), {}),
    "restore/25": (1, "restore-failed", set(), {"br_task": "DataBase Restore", "code": "BR:Common:ErrInvalidArgument"}),
    "restore/27": (3, "restore-incomplete", set(), {"br_release": "v4.0.0-rc.2"}),
    "restore/31": (3, "restore-incomplete", set(), {"progress": "61.86%"}),
    "consumers/15": (1, "changefeed-present", set(), {"changefeeds": ["feed-all-schemas"]}),
    "consumers/17": (1, "changefeed-present", set(), {"changefeeds": ["test-task"]}),
    "consumers/18": (1, "tiflash-replica-dropped", set(), {"code": "domain:8028"}),
}

# File number: the kind of input, and what its timeline tells.
HARMLESS_REPORTS = {
    "restore/28": ("br-log", ["reports success", "files 35", "kvs 1000", "bytes 845351"]),
    "restore/29": ("br-log", ["reports success", "Nothing to restore", "BackupTS 433736092199682086"]),
    "restore/44": ("tidb-log", ["job 49566 (truncate table, schema 39165, table 49536) has no outcome"]),
    "restore/45": ("tidb-log", ["job 126 (add column, schema 3, table 5) is synced", "running, delete only"]),
    "restore/46": ("tidb-log", ["job 300 (update tiflash replica status, schema 2, table 295)"]),
    "restore/48": ("tidb-log", ["job 4 (create schema, mysql, schema 3) is synced"]),
    "restore/49": ("tidb-log", ["[schema:1050]"]),
}


def picked(data, wanted):
    return {key: data.get(key) for key in wanted}


class KnownErrors(TestCase):
    def test_each_error_gives_its_rule_and_values_from_the_log_and_from_the_console(self):
        for error, rule, values in ERRORS:
            for text in (br_start() + br_failure(1, error), f"Detail BR log in x.log \nError: {error}\n"):
                with self.subTest(error):
                    run = check("-", stdin=text)
                    self.assertEqual((run.code, run.rules()), (1, {rule}))
                    self.assertEqual(picked(run.finding(rule)["data"], values), values)
                    self.assertEqual(run.status(rule), "failed")

    def test_with_a_key_an_unparsable_backupmeta_may_be_the_keys_fault(self):
        failure = br_failure(1, "parse backupmeta failed because of wrong aes cipher: unexpected EOF")
        with_key = check("-", stdin=br_start(flags={"crypter.method": "aes128-ctr"}) + failure)
        self.assertIn("damaged", with_key.finding("encryption-key")["message"])
        self.assertIn("encrypted", check("-", stdin=failure).finding("metafile-corrupt")["message"])

    def test_a_checksum_mismatch_points_to_an_existing_table_unless_rows_are_missing(self):
        for calculated, words in ((30, "the table existed"), (10, "rows are missing")):
            fields = {"db": "d", "table": "t", "expected tidb total kvs": 20, "calculated total kvs": calculated}
            log = record(1, "failed in validate checksum", fields) + br_failure(2, "failed to validate checksum")
            finding = check("-", stdin=log).finding("checksum-mismatch")
            self.assertIn(words, finding["message"])
            self.assertEqual(table_names(finding), {"d.t"})


class FirstCause(TestCase):
    retries = "".join(record(n, "download file failed, retry later", {"error": MISSING}, "WARN") for n in (1, 2, 3))
    cancellation = record(4, "restore files failed", {"error": "context canceled"}, "ERROR")

    def test_it_is_told_from_the_retries_and_cancellations(self):
        run = check("-", stdin=br_start() + self.retries + self.cancellation + br_failure(5, "context canceled"))
        finding = run.finding("file-missing")
        self.assertEqual(run.rules(), {"file-missing"})
        self.assertEqual((finding["data"]["retries"], finding["data"]["cancellations"]), (3, 2))
        self.assertEqual(finding["evidence"][0]["line"], 3)

    def test_retries_that_passed_are_no_cause(self):
        self.assertEqual(check("-", stdin=br_start() + self.retries + br_success(5)).findings(), [])
        self.assertEqual(
            check("-", stdin=br_start() + self.retries + br_failure(5, "boom")).rules(), {"restore-failed"}
        )

    def test_the_errors_of_two_runs_alone_are_both_reported(self):
        errors = ("failed to validate checksum", TOO_LARGE)
        console = "".join(f"Error: [BR:Common:ErrUnknown]{error}\n" for error in errors)
        log = "".join(record(n * 600, "br failed", {"error": error}, "ERROR") for n, error in enumerate(errors))
        for text in (console, log):
            self.assertEqual(check("-", stdin=text).rules(), {"checksum-mismatch", "batch-restore-fails"})

    def test_a_signal_explains_the_cancellations(self):
        log = br_start() + record(1, "received signal to exit", {"signal": "interrupt"}, "WARN") + self.cancellation
        finding = check("-", stdin=log + br_failure(5, "context canceled")).finding("restore-failed")
        self.assertIn("a signal stopped BR", finding["message"])

    def test_a_panic_glued_to_the_progress_bar(self):
        console = "Detail BR log in x\nFull Restore <--...> 9.00%panic: index out of range\n\ngoroutine 1 [running]:\n"
        self.assertIn("index out of range", check("-", stdin=console).finding("restore-failed")["message"])

    def test_another_programs_error_after_a_success_is_not_brs(self):
        self.assertEqual(check("-", stdin=br_success(1) + "$ tiup cluster display x\nError: not found\n").code, 0)

    def test_what_br_only_logs_is_reported_though_it_succeeds(self):
        table = {"db": "d", "table": "t"}
        for message, rule, severity in (
            ("nothing to restore, all databases and tables are filtered out", "filter-matches-nothing", "warning"),
            ("table has no checksum, skipping checksum", "checksum-skipped", "note"),
            ("query of ddl job is empty, ignore it", "incremental-ddl-skipped", "warning"),
            ("table does not satisfy tiflash replica requirements, set it", "tiflash-replica-dropped", "warning"),
            ("Failed to restore tiflash replica config, you may", "tiflash-replica-dropped", "warning"),
            ("analyze table failed", "statistics-absent", "note"),
            ("error during merging temporary tables into system tables", "system-table-incompatible", "error"),
        ):
            run = check("-", stdin=br_start() + record(1, message, table, "WARN") + br_success(2))
            self.assertEqual((run.rules(), run.finding(rule)["severity"]), ({rule}, severity))


class PublicReports(TestCase):
    def path(self, name):
        return next(shared_data("reports").glob(f"{name}-*"))

    def test_failures(self):
        for name, (code, rule, tables, values) in REPORTS.items():
            path = self.path(name)
            with self.subTest(name):
                run = check(path)
                first = run.findings()[0]
                self.assertEqual((run.code, first["rule"], table_names(first)), (code, rule, tables))
                self.assertEqual(picked(first["data"], values), values)
                self.assertLessEqual(run.rules("error"), {rule})

    def test_a_hang_names_the_job_that_br_waits_for(self):
        self.assertEqual(check(self.path("restore/23")).finding("restore-incomplete")["jobs"], [134])

    def test_harmless_ones(self):
        for name, (kind, parts) in HARMLESS_REPORTS.items():
            path = self.path(name)
            with self.subTest(name):
                run = check(path)
                self.assertEqual((run.findings(), [item["kind"] for item in run.json["inputs"]]), ([], [kind]))
                told = " ".join(brlint("timeline", path).stdout.split())
                for part in parts:
                    self.assertIn(part, told)

"""Point-in-time restore, on synthetic log backups."""

import shutil

import log_backup_builder as logs
from backup_builder import table, write_backup
from harness import TestCase, brlint, check, table_names
from log_backup_builder import LogBackup, at, job, message

RANGE_RULES = ("pitr-gap", "pitr-out-of-range", "pitr-cluster-mismatch")
DATA_KEY, MASTER_KEY = b"\x22" * 32, b"\x11" * 32

# DATA_KEY under MASTER_KEY, by AES-256-GCM with the IV 0, 1, ... 11: the ciphertext, then the tag.
SEALED = bytes.fromhex(
    "31c19431598117d6369af1bde68dd504eb83224a3757700d8bc29d5ddf62410c02285483ec70276669ce6f7e681bb897"
)


class LogTest(TestCase):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "backups"
        self.snapshot("full", 0)

    def snapshot(self, title, minute, **more):
        return write_backup(self.root / title, [table("shop.old")], "v7.5.1", fields={6: at(minute)}, **more)

    def log(self, **options):
        return LogBackup(self.root / "log", **options)

    def check(self, *flags):
        command = ["--restore", " ".join(["br restore point -s s3://b/log", *flags])] if flags else []
        return check(self.root, *command)

    def pitr_rules(self, run):
        return {rule for rule in run.rules() if rule.startswith("pitr-")}

    def points(self):
        found = brlint("inspect", self.root, "--format", "json").json["recovery_points"]
        return [(int(point["from_ts"]), int(point["until_ts"])) for point in found]


class Window(LogTest):
    def test_the_history_key_is_the_one_that_tidb_writes(self):
        key = logs.memcomparable(logs.history_key(100)).hex()
        self.assertEqual(key[:40], "6d44444c4a6f6248ff69ff73746f727900ff0000")

    def test_a_snapshot_inside_a_whole_log_is_clean(self):
        log = self.log()
        log.values(5)
        log.commits(6, begun=5)
        log.ddl(7, job(1, logs.ADD_COLUMN, "shop", [(1000, "old")]))
        run = self.check()
        self.assertEqual(run.code, 0)
        for rule in (*RANGE_RULES, "pitr-file-missing", "pitr-loses-history"):
            self.assertEqual(run.status(rule), "passed")
        self.assertEqual(self.points(), [(at(0), at(60))])

    def test_a_log_that_starts_later_or_was_truncated_leaves_a_gap(self):
        self.log(start=1)
        self.assertEqual(self.pitr_rules(self.check()), {"pitr-gap"})
        self.log().write("v1_stream_trancate_safepoint.txt", str(at(2)).encode())
        self.assertEqual(self.check().finding("pitr-gap")["data"]["log_min_ts"], str(at(2)))
        self.assertEqual(self.points(), [(at(0), at(0))])

    def test_the_snapshot_that_joins_is_taken_unless_the_command_names_another(self):
        self.log(start=1)
        self.snapshot("later", 30)
        self.snapshot("too-late", 90)
        self.assertEqual(self.pitr_rules(self.check()), set())
        self.assertEqual(self.pitr_rules(self.check("--full-backup-storage s3://b/full")), {"pitr-gap"})
        self.assertEqual(self.pitr_rules(self.check("--full-backup-storage s3://b/too-late/")), {"pitr-out-of-range"})

    def test_times_are_read_as_br_reads_them(self):
        self.log()
        full = "--full-backup-storage s3://b/full"
        refused = [
            (full, f"--restored-ts {at(60) + 1}"),
            (full, f"--restored-ts {at(-1)}"),
            (full, "--restored-ts '2024-05-25 13:00:00'"),
            (full, "--restored-ts '2024-05-25 05:30:00+0800'"),
            (full, f"--start-ts {at(1)}"),
            (f"--start-ts {at(-11)}",),
        ]
        for flags in refused:
            self.assertEqual(self.pitr_rules(self.check(*flags)), {"pitr-out-of-range"}, flags)
        for flags in [
            (full, f"--restored-ts {at(60)}"),
            (full, "--restored-ts '2024-05-25 13:30:00+0800'"),
            (f"--start-ts {at(-10)}",),
        ]:
            self.assertEqual(self.pitr_rules(self.check(*flags)), set(), flags)

    def test_a_log_of_another_cluster_is_refused(self):
        self.log(cluster_id=42)
        self.assertEqual(self.pitr_rules(self.check()), {"pitr-cluster-mismatch"})
        self.assertEqual(self.points(), [(at(0), at(0))])

    def test_the_root_alone_clears_nothing_and_raises_no_alarm(self):
        shutil.rmtree(self.log().folder / "v1")
        run = self.check()
        self.assertEqual(self.pitr_rules(run), set())
        for rule in ("pitr-out-of-range", "pitr-file-missing", "pitr-loses-history"):
            self.assertEqual(run.status(rule), "skipped")


class Files(LogTest):
    def setUp(self):
        super().setUp()
        self.backup = self.log()
        self.early, self.late = self.backup.values(-5), self.backup.commits(20)

    def test_a_lost_or_cut_file_ends_the_window(self):
        path = self.backup.folder / self.late
        path.write_bytes(path.read_bytes()[:-1])
        for _ in range(2):
            found = self.check().finding("pitr-file-missing")
            self.assertEqual((found["severity"], found["data"]["files"]), ("error", [self.late]))
            self.assertEqual(self.points(), [(at(0), at(20) - 1)])
            path.unlink(missing_ok=True)
        self.snapshot("later", 30)
        self.assertEqual(self.check().finding("pitr-file-missing")["severity"], "warning")
        self.assertEqual(self.points(), [(at(0), at(20) - 1), (at(30), at(60))])

    def test_values_from_before_the_snapshot_count_if_they_commit_after_it(self):
        (self.backup.folder / self.early).unlink()
        self.assertEqual(self.check().finding("pitr-file-missing")["severity"], "warning")
        self.backup.commits(1, begun=-5)
        self.assertEqual(self.check().finding("pitr-file-missing")["severity"], "error")

    def test_what_truncation_removed_is_not_missed(self):
        (self.backup.folder / self.early).unlink()
        self.backup.write("v1_stream_trancate_safepoint.txt", str(at(-1)).encode())
        self.assertEqual(self.check().status("pitr-file-missing"), "passed")

    def test_a_compacted_file_is_not_missed_but_its_replacement_is(self):
        output = self.backup.compact(self.late, 20)
        self.assertEqual(self.check().status("pitr-file-missing"), "passed")
        (self.backup.folder / output).unlink()
        self.assertEqual(self.check().finding("pitr-file-missing")["data"]["files"], [output])

    def test_a_lost_flush_shows_in_the_file_that_it_listed(self):
        (self.backup.folder / self.backup.flushes[self.late]).unlink()
        found = self.check().finding("pitr-file-missing")
        self.assertEqual((found["certainty"], found["data"]["files"]), ("possible", [self.late]))

    def test_a_flush_cut_at_any_byte_is_never_clean_with_files_forgotten(self):
        flush = self.backup.folder / self.backup.flushes[self.late]
        whole = flush.read_bytes()
        for length in (0, 2, 3, len(whole) // 2, len(whole) - 3):
            flush.write_bytes(whole[:length])
            self.assertEqual(self.check().code, 1, length)

    def test_only_verify_reads_the_rows(self):
        path = self.backup.folder / self.early
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
        self.assertEqual(check(self.backup.folder).code, 0)
        run = brlint("verify", self.backup.folder, "--format", "json")
        self.assertEqual((run.code, run.finding("pitr-file-missing")["data"]["files"]), (1, [self.early]))

    def test_metadata_alone_is_not_checked(self):
        shutil.rmtree(self.backup.folder / "v1" / "20240101")
        self.assertEqual(self.check().status("pitr-file-missing"), "skipped")
        self.assertEqual(brlint("verify", self.backup.folder).code, 1)


class History(LogTest):
    def write_jobs(self, log):
        jobs = [
            job(1, logs.CREATE_TABLE, "shop", [(300, "before")]),
            job(2, logs.CREATE_TABLES, "shop", [(301, "a"), (302, "dropped"), (303, "misnamed")]),
            job(3, logs.DROP_TABLE, "shop", [(302, "dropped")]),
            job(4, logs.RENAME, "shop", [(303, "renamed")]),
            job(5, logs.TRUNCATE, "shop", [(304, "old")], old_id=1000),
            job(6, logs.CREATE_SCHEMA, "Fresh", db_id=310),
            job(7, logs.CREATE_SCHEMA, "gone", db_id=320),
            job(8, logs.CREATE_TABLE, "gone", [(321, "t")], db_id=320),
            job(9, logs.DROP_SCHEMA, "gone", db_id=320),
            job(10, logs.CREATE_TABLE, "shop", [(305, "cancelled")], state=logs.CANCELLED),
            job(11, logs.DROP_TABLE, "shop", [(300, "before")]),
            job(12, logs.RECOVER, "shop", [(300, "before")]),
        ]
        for position, finished in enumerate(jobs):
            log.ddl(position - 0.5, finished)
        log.ddl(20, job(13, logs.CREATE_TABLE, "shop", [(306, "rolled_back")]), committed=False)
        log.ddl(61, job(14, logs.CREATE_TABLE, "shop", [(307, "past_the_checkpoint")]))

    def lost(self, run):
        return table_names(run.finding("pitr-loses-history"))

    def test_what_the_log_creates_and_keeps_is_listed(self):
        for flat in (False, True):
            shutil.rmtree(self.root / "log", ignore_errors=True)
            self.write_jobs(self.log(flat=flat))
            run = self.check()
            self.assertEqual((run.code, self.lost(run)), (1, {"shop.a", "shop.renamed", "shop.old", "Fresh.None"}))
        early = self.check("--full-backup-storage s3://b/full", f"--restored-ts {at(1)}")
        self.assertEqual(self.lost(early), {"shop.a", "shop.dropped", "shop.misnamed"})
        self.assertEqual(self.lost(check(self.root, "-f", "shop.a", "-f", "shop.x")), {"shop.a"})
        self.assertEqual(check(self.root, "--drainer", "none").finding("pitr-loses-history")["severity"], "warning")

    def test_an_archive_and_a_case_file_give_the_same(self):
        log = self.log()
        log.ddl(1, job(1, logs.CREATE_TABLE, "shop", [(301, "a")]))
        log.values(2)
        lost = log.values(3)
        (log.folder / lost).unlink()
        first = check(self.root, "--case", self.folder / "case.db")
        self.assertEqual(check(self.folder / "case.db").findings(), first.findings())
        run = check(shutil.make_archive(self.folder / "all", "zip", self.root))
        self.assertEqual((self.lost(run), run.finding("pitr-file-missing")["data"]["files"]), ({"shop.a"}, [lost]))

    def test_damaged_ddl_is_found_by_check_and_clears_nothing(self):
        log = self.log()
        path = log.folder / log.ddl(1, job(1, logs.CREATE_TABLE, "shop", [(301, "a")]))
        path.write_bytes(path.read_bytes()[:20] + b"?" + path.read_bytes()[21:])
        run = self.check()
        self.assertEqual((self.pitr_rules(run), run.status("pitr-loses-history")), ({"pitr-file-missing"}, "skipped"))

    def assert_needs_key(self, right, wrong):
        self.assertEqual(self.lost(check(self.root, *right)), {"shop.a"})
        self.assertEqual(check(self.root, *wrong).rules("error"), {"encryption-key"})
        run = self.check()
        self.assertEqual((run.rules("error"), run.status("pitr-loses-history")), (set(), "skipped"))

    def test_an_encrypted_log_opens_with_its_key(self):
        self.log(key=DATA_KEY).ddl(1, job(1, logs.CREATE_TABLE, "shop", [(301, "a")]))
        self.assert_needs_key(["--log.crypter.key", DATA_KEY.hex()], ["--log.crypter.key", MASTER_KEY.hex()])

    def test_or_with_its_master_key(self):
        properties = {"method": "aes256-gcm", "iv": bytes(range(12)), "aes_gcm_tag": SEALED[32:]}
        wrapped = message({1: tuple(message({1: k, 2: v}) for k, v in properties.items()), 2: SEALED[:32]})
        self.log(key=DATA_KEY, wrapped_key=wrapped).ddl(1, job(1, logs.CREATE_TABLE, "shop", [(301, "a")]))
        right, wrong = (self.write(key.hex()[:2], key.hex() + "\n") for key in (MASTER_KEY, DATA_KEY))
        self.assert_needs_key(["--master-key", f"local://{right}"], ["--master-key", f"local://{wrong}"])

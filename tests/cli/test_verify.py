"""`verify` on backups on disk."""

import os
import shlex
import subprocess
import tarfile

from data_backups import (
    FILE_COUNT,
    KEY,
    KEY_OPTIONS,
    PAIR_COUNT,
    damaged_backups,
    data_file,
    file_names,
    flip_bit,
    remove,
    run_of,
    verify,
    write_data_backup,
)
from harness import (
    BRLINT,
    ENVIRONMENT,
    RECORDED,
    Run,
    TestCase,
    brlint,
    check,
    shared_data,
    table_names,
)

NOBODY = 65534


class CleanBackups(TestCase):
    def test_every_form_is_clean_at_every_level(self):
        forms = [{"compression": name} for name in ("zstd", "lz4", "snappy", "none")]
        forms += [{"meta": 2, "part_bytes": 300}, {"key": KEY}, {"key": KEY, "meta": 2}]
        for number, form in enumerate(forms):
            backup = write_data_backup(self.folder / str(number), **form)
            for level in ("size", "sha256", "rows"):
                with self.subTest(level=level, **form):
                    report = verify(backup, "--level", level, *(KEY_OPTIONS if "key" in form else ()))
                    self.assertEqual((report.code, report.findings()), (0, []))
                    self.assertEqual(run_of(report)["sampled_files"], FILE_COUNT)
                    self.assertEqual(run_of(report)["total_kvs"], PAIR_COUNT if level == "rows" else 0)
                    self.assertEqual(report.status("file-corrupt"), "skipped" if level == "size" else "passed")

    def test_a_large_encrypted_file_is_read_from_its_tail(self):
        backup = write_data_backup(self.folder, ["a:t:0:1:6000:500"], key=KEY, compression="none")
        report = verify(backup, "--level", "rows", *KEY_OPTIONS)
        self.assertEqual((report.code, run_of(report)["total_kvs"]), (0, 6000))

    def test_raw_backups_that_br_wrote(self):
        for name, sums, size in (
            ("raw-v5", 14689893359140782766 ^ 16880284908704488181, 85000),
            ("raw-ttl-v5", None, 93000),
        ):
            report = verify(shared_data("upstream") / name, "--level", "rows")
            run = run_of(report)
            self.assertEqual((report.code, report.findings()), (0, []))
            self.assertEqual((run["total_kvs"], run["total_bytes"]), (1000, size))
            if sums:
                self.assertEqual(run["crc64xor"], str(sums))

    def test_the_report_does_not_depend_on_the_threads(self):
        backup = write_data_backup(self.folder, ["a:t:0:40:50:40"])
        for number in (3, 17, 40):
            flip_bit(data_file(backup, number))
        self.assertEqual(len({verify(backup, "--level", "rows", "--jobs", n).stdout for n in (1, 2, 7)}), 1)

    def test_several_backups_are_checked_as_a_chain_too(self):
        chain = [RECORDED / "backups" / f"chain-v8.5.3-{number}" for number in (0, 2)]
        self.assertEqual(verify(*chain).rules(), {"incremental-chain-gap"})


class Damage(TestCase):
    def test_each_kind_gives_exactly_its_finding(self):
        for name, settings, options in (("plain", {}, ()), ("encrypted", {"key": KEY}, KEY_OPTIONS)):
            (self.folder / name).mkdir()
            for backup, expect in damaged_backups(self.folder / name, **settings):
                for level in ("sha256", "rows"):
                    with self.subTest(backup=backup, level=level):
                        expect(self, verify(backup, "--level", level, *options))

    def test_a_wrong_key(self):
        backup = write_data_backup(self.folder, key=KEY)
        report = verify(backup, *KEY_OPTIONS[:-1], "11" * 32)
        self.assertEqual((report.code, report.rules()), (1, {"encryption-key"}))
        self.assertEqual(report.status("file-corrupt"), "skipped")

    def test_a_listing_shows_missing_and_cut_files_to_check_too(self):
        for backup, expect in damaged_backups(self.folder):
            if backup.name in ("missing", "cut"):
                expect(self, verify(backup, "--level", "size"))
                self.assertEqual(check(backup).rules("error"), verify(backup).rules())
            elif backup.name == "flipped":
                self.assertEqual(check(backup).status("file-corrupt"), "skipped")

    def test_in_an_archive(self):
        backup = write_data_backup(self.folder / "b")
        names = flip_bit(data_file(backup, 2))
        with tarfile.open(self.folder / "b.tar.gz", "w:gz") as archive:
            archive.add(backup, "b")
        report = verify("-", "--level", "rows", stdin=(self.folder / "b.tar.gz").read_bytes())
        self.assertEqual(file_names(report.finding("file-corrupt")), names)

    def test_a_file_that_may_not_be_read(self):
        backup = write_data_backup(self.folder / "b")
        data_file(backup, 1).chmod(0)
        self.folder.chmod(0o755)
        # Root may read anything. The other user runs the program by descriptor, as it may not reach the build.
        with open(BRLINT, "rb") as program:
            process = subprocess.run(
                [f"/proc/self/fd/{program.fileno()}", "verify", "b", "--format", "json"],
                user=NOBODY if os.geteuid() == 0 else None,
                pass_fds=[program.fileno()],
                cwd=self.folder,
                env={**ENVIRONMENT, "ASAN_OPTIONS": "detect_leaks=0"},
                capture_output=True,
                check=False,
            )
        self.assertEqual(Run(process).rules(), {"file-unreadable"})
        self.assertEqual(table_names(Run(process).finding("file-unreadable")), {"shop.orders"})

    def test_no_data_files_at_all(self):
        backup = write_data_backup(self.folder)
        for path in backup.glob("*.sst"):
            path.unlink()
        checked = check(backup)
        (reason,) = (c["reason"] for c in checked.json["checks"] if c["rule"] == "file-missing")
        self.assertEqual((checked.code, checked.status("file-missing")), (0, "skipped"))
        self.assertRegex(reason, "copy of the metadata.*local://")
        verified = verify(backup, "--level", "size")
        self.assertEqual((verified.code, len(file_names(verified.finding("file-missing")))), (1, FILE_COUNT))
        self.assertNotIn("filter", verified.finding("file-missing")["data"])

    def test_metadata_on_a_pipe_clears_nothing(self):
        report = verify("-", stdin=(write_data_backup(self.folder) / "backupmeta").read_bytes())
        self.assertEqual((report.code, report.rules()), (3, {"verify-incomplete"}))

    def test_a_case_file_keeps_the_outcome(self):
        backup = write_data_backup(self.folder / "b")
        flip_bit(data_file(backup, 1))
        verified = verify(backup, "--case", self.folder / "case.db")
        self.assertEqual(check(self.folder / "case.db").findings("file-corrupt"), verified.findings())


class Narrowing(TestCase):
    def test_the_printed_filter_restores_exactly_the_rest(self):
        tables = ["my-db:it's $(bad):0:1:9:9", "my-db:a.b*:0:1:9:9", "my-db:a.bc:0:1:9:9", "other:t:0:1:9:9"]
        backup = write_data_backup(self.folder, tables)
        remove(data_file(backup, 1))
        flip_bit(data_file(backup, 2))
        for options, rest in (((), {"a.bc", "t"}), (("--db", "my-db"), {"a.bc"})):
            report = verify(backup, *options)
            self.assertEqual(report.rules(), {"file-missing", "file-corrupt"})
            words = shlex.split(report.finding("file-missing")["remedy"].strip().splitlines()[-1])
            self.assertEqual(
                {table["name"] for table in brlint("schema", backup, "--format", "json", *words).json}, rest
            )
            self.assertEqual(verify(backup, *words).code, 0)

    def test_a_filter_leaves_files_out_and_says_so(self):
        backup = write_data_backup(self.folder)
        remove(data_file(backup, 1))
        report = brlint("verify", backup, "-f", "crm.*")
        self.assertEqual(report.code, 0)
        self.assertIn("Left out by the filter: 4 files", " ".join(report.stdout.split()))
        self.assertEqual(check(backup, "-f", "crm.*").status("file-missing"), "passed")

    def test_a_filter_that_selects_nothing_clears_nothing(self):
        report = verify(write_data_backup(self.folder), "-f", "shpo.*")
        self.assertEqual((report.code, report.status("file-corrupt")), (3, "skipped"))

    def test_a_sample_reads_its_share_and_clears_no_content(self):
        backup = write_data_backup(self.folder, ["a:t:0:40:5:9"])
        report = verify(backup, "--sample", "10")
        self.assertEqual(
            (report.code, report.status("file-corrupt"), report.status("file-missing")), (0, "skipped", "passed")
        )
        for path in backup.glob("*.sst"):
            flip_bit(path)
        self.assertEqual(len(file_names(verify(backup, "--sample", "10").finding("file-corrupt"))), 4)

    def test_bad_usage(self):
        backup = write_data_backup(self.folder)
        for option, value in (("--shard", "4/4"), ("--shard", "1"), ("--shard", "0/0"), ("--sample", "0")):
            report = brlint("verify", backup, option, value)
            self.assertEqual(report.code, 2)
            self.assertIn(option, report.stderr)

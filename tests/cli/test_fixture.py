"""`fixture`: each scenario is what it says, is reproducible, and is in BR's format."""

import hashlib
import json
import re
import subprocess

from harness import RECORDED, ROOT, TestCase, brlint, check, require_tool, table_names

SCENARIOS = [
    "healthy",
    "lost-history",
    "safe-split",
    "restore-fails",
    "damaged-file",
    "chain-gap",
    "cdc-resend",
    "tiflash-tombstone",
]


def digests(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def protoc(message, content):
    schema = ROOT / "formats" / "backup"
    command = [require_tool("protoc"), f"--decode=br.{message}", f"-I{schema}", schema / "backup_meta.proto"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


def field_names(decoded):
    return set(re.findall(r"^ *(\w+)(?::| \{)", decoded, re.MULTILINE))


class FixtureCase(TestCase):
    def make(self, scenario, *options):
        folder = self.folder / str(len(list(self.folder.iterdir())))
        run = brlint("fixture", scenario, folder, *options)
        self.assertEqual((run.code, run.stderr), (0, ""))
        return folder

    def assert_all_pass(self):
        run = brlint("test", self.folder)
        self.assertEqual(run.code, 0, run.stdout + run.stderr)


class Scenarios(FixtureCase):
    def test_the_list_describes_each(self):
        self.assertEqual(re.findall(r"^(\S+)  +\w", brlint("fixture", "--list").stdout, re.MULTILINE), SCENARIOS)

    def test_each_meets_its_expectation(self):
        for scenario in SCENARIOS:
            self.make(scenario)
        self.assert_all_pass()

    def test_each_holds_with_other_options(self):
        for scenario in SCENARIOS:
            shape = ["--tables", 7, "--databases", 3, "--columns", 3, "--partitions", 4, "--history-jobs", 33]
            self.make(scenario, *shape, "--meta", "v2", "--crypter.method", "aes192-ctr", "--faults", 2, "--seed", 9)
        self.assert_all_pass()

    def test_a_backup_alone_expects_the_prediction(self):
        for scenario in SCENARIOS[:6]:
            self.assertFalse((self.make(scenario, "--backup-only") / "br.log").exists())
        self.assert_all_pass()

    def test_other_releases(self):
        for release in ("v5.4.3", "v6.1.7", "v7.5.0", "v8.5.3", "master"):
            self.make("healthy", "--release", release, "--tables", 140)
        self.make("lost-history", "--release", "v7.0.0")
        self.make("safe-split", "--release", "v8.5.3")
        self.make("restore-fails", "--release", "v5.4.3")
        self.assert_all_pass()

    def test_large_tables_are_restored_in_smaller_batches(self):
        for scenario in ("healthy", "lost-history"):
            folder = self.make(scenario, "--tables", 20, "--databases", 1, "--partitions", 8192, "--backup-only")
            self.assertRegex((folder / "expect.toml").read_text(), r"\nddl-batch-size = \d\n")
        self.assert_all_pass()

    def test_both_forms_of_history_tell_the_same(self):
        folder = self.make("lost-history", "--history-jobs", 50)
        for history in ("jobs.tsv", "history.json"):
            finding = check(folder / history, folder / "tables.tsv").finding("history-missing-create")
            self.assertEqual(len(table_names(finding)), 12)
            self.assertEqual(brlint("inspect", folder / history, "--format", "json").json["inputs"][0]["jobs"], 50)

    def test_filled_logs_stay_healthy(self):
        folder = self.make("healthy", "--log-size", "4MiB")
        logs = [folder / "br.log", folder / "tidb.log"]
        self.assertAlmostEqual(sum(log.stat().st_size for log in logs) / 2**20, 5, delta=1)
        self.assertEqual(check(*logs).rules("error", "warning"), set())


class Files(FixtureCase):
    def test_the_seed_decides_the_bytes(self):
        first, again, other = (self.make("healthy", "--crypter.method", "aes128-ctr", "--seed", n) for n in (1, 1, 2))
        self.assertEqual(digests(first), digests(again))
        self.assertNotEqual(digests(first), digests(other))

    def test_every_text_says_that_it_is_synthetic(self):
        for scenario in ("cdc-resend", "tiflash-tombstone"):
            folder = self.make(scenario)
            for path in [folder / "backup" / "backupmeta", *folder.glob("*.*")]:
                self.assertIn(b"synthetic", path.read_bytes().lower(), path.name)

    def test_the_queries_are_what_br_would_write(self):
        folder = self.make("healthy", "--partitions", 3, "--databases", 1)
        jobs = json.loads((folder / "history.json").read_text())
        tables = {table["name"]: table["sql"] for table in brlint("schema", folder / "backup", "--format", "json").json}
        created = [table["name"]["O"] for table in jobs[-1]["binlog"]["MultipleTableInfos"]]
        self.assertEqual(jobs[-1]["query"], "".join(f"/*from(br)*/{tables[name]};" for name in created))

    def test_protoc_reads_v1(self):
        backup = self.make("healthy", "--meta", "v1", "--tables", 5, "--data-files", 7) / "backup"
        decoded = protoc("BackupMeta", (backup / "backupmeta").read_bytes())
        self.assertEqual((decoded.count("\nschemas {"), decoded.count("\nfiles {")), (5, 7))
        self.assertCountEqual(re.findall(r'name: "(.*\.sst)"', decoded), [path.name for path in backup.glob("*.sst")])
        real = field_names(protoc("BackupMeta", (RECORDED / "backups" / "small" / "backupmeta").read_bytes()))
        self.assertLessEqual(real, field_names(decoded))
        self.assertFalse([name for name in field_names(decoded) if name.isdigit()])

    def test_protoc_reads_v2(self):
        backup = self.make("healthy", "--meta", "v2", "--tables", 5, "--data-files", 7, "--no-data") / "backup"
        parts = re.findall(r'name: "(.*)"', protoc("BackupMeta", (backup / "backupmeta").read_bytes()))
        decoded = "".join(protoc("MetaFile", (backup / part).read_bytes()) for part in parts)
        self.assertEqual((decoded.count("schemas {"), decoded.count("data_files {")), (5, 7))
        self.assertEqual(list(backup.glob("*.sst")), [])


class Refusals(TestCase):
    def test_what_cannot_be_written_is_refused(self):
        for arguments, cause in [
            (["lost-histroy"], "did you mean lost-history?"),
            (["lost-history", "--release", "v8.5.3"], "this release does not lose history"),
            (["safe-split", "--release", "v7.5.1"], "the restore hangs"),
            (["safe-split", "--release", "v6.5.2"], "history is lost"),
            (["damaged-file", "--no-data"], "needs a data file"),
            (["tiflash-tombstone", "--release", "v8.1.0"], "does not have the fault"),
            (["healthy", "--tables", 2, "--databases", 3], "--databases must be from 1 to 2"),
        ]:
            with self.subTest(cause):
                run = brlint("fixture", arguments[0], self.folder / "new", *arguments[1:])
                self.assertEqual(run.code, 2)
                self.assertIn(cause, run.stderr)
                self.assertFalse((self.folder / "new").exists())

    def test_a_folder_in_use_is_left_alone(self):
        kept = self.write("notes.txt", "kept")
        run = brlint("fixture", "healthy", self.folder)
        self.assertEqual((run.code, list(self.folder.iterdir())), (2, [kept]))
        self.assertIn("is not empty", run.stderr)

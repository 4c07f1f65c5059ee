"""Splitting `verify` into shards, merging their results, and the two recipes that run them."""

import json
import os
import subprocess
import sys

from data_backups import data_file, file_names, flip_bit, remove, schema_part, verify, write_data_backup
from harness import BUILD, ENVIRONMENT, ROOT, TestCase, check, require_tool, skip_for_missing, table_names

EXAMPLES = ROOT / "docs" / "examples"
TABLES = ("a:large:0:3:2000:40", "a:small:0:30:100:40", "b:mid:0:6:700:40")
WITH_BRLINT = {**ENVIRONMENT, "PATH": f"{BUILD}:{os.environ['PATH']}"}


class ShardCase(TestCase):
    def setUp(self):
        super().setUp()
        self.backup = write_data_backup(self.folder / "my backup", TABLES, meta=2)

    def shards(self, *options, backup=None, count=3, name="shard"):
        return [
            self.write(f"{name}/{k}.json", verify(backup or self.backup, "--shard", f"{k}/{count}", *options).stdout)
            for k in range(count)
        ]


class Shards(ShardCase):
    def assert_not_cleared(self, *paths):
        report = check(*paths)
        self.assertEqual((report.code, report.status("file-corrupt")), (3, "skipped"))
        return report

    def test_they_are_even_by_bytes(self):
        sizes = [path.stat().st_size for path in self.backup.glob("*.sst")]
        runs = [json.loads(path.read_text())["verification"]["runs"][0] for path in self.shards(count=5)]
        loads = [run["shard_bytes"] for run in runs]
        self.assertEqual((sum(loads), sum(run["shard_files"] for run in runs)), (sum(sizes), len(sizes)))
        self.assertLessEqual(max(loads) - min(loads), max(sizes))

    def test_a_whole_set_is_clean_in_any_order_and_with_its_backup(self):
        paths = self.shards()
        for inputs in (paths, paths[::-1], [self.folder / "shard"], [*paths, self.backup]):
            report = check(*inputs)
            self.assertEqual((report.code, report.status("file-corrupt")), (0, "passed"))

    def test_one_shard_alone_clears_nothing(self):
        report = verify(self.backup, "--shard", "0/3")
        self.assertEqual((report.code, report.status("file-corrupt")), (0, "skipped"))

    def test_every_bad_file_is_in_one_shard_and_once_in_the_merge(self):
        names = sorted(name for n in range(1, 40, 2) for name in flip_bit(data_file(self.backup, n)))
        missing = remove(data_file(self.backup, 2))
        paths = self.shards()
        found = [
            file["name"] for p in paths for file in json.loads(p.read_text())["verification"]["runs"][0]["bad_files"]
        ]
        self.assertEqual(sorted(found), sorted(names + missing))
        for inputs in (paths, [*paths, self.backup, self.write("again.json", paths[0].read_text())]):
            report = check(*inputs)
            self.assertEqual((report.code, file_names(report.finding("file-corrupt"))), (1, names))
            self.assertEqual(file_names(report.finding("file-missing")), missing)
            self.assertEqual(table_names(report.finding("file-missing")), {"a.large"})

    def test_a_missing_shard_is_named_and_a_repeat_does_not_replace_it(self):
        paths = self.shards()
        report = self.assert_not_cleared(paths[0], paths[2], self.write("copy.json", paths[0].read_text()))
        self.assertEqual(report.finding("verify-incomplete")["data"]["missing_shards"], [1])

    def test_results_that_do_not_belong_together(self):
        paths = self.shards()
        other = write_data_backup(self.folder / "other", TABLES, meta=2, seed=1)
        for stranger in (
            self.shards(backup=other, name="o")[2],
            self.shards(count=4, name="n")[2],
            self.shards("-f", "a.*", name="f")[2],
        ):
            self.assertEqual(self.assert_not_cleared(*paths[:2], stranger).rules(), {"verify-incomplete"})
        self.assert_not_cleared(*paths, other)

    def test_the_lowest_level_counts(self):
        report = check(*self.shards()[:2], self.shards("--level", "size", name="size")[2])
        self.assertEqual((report.status("file-missing"), report.status("file-corrupt")), ("passed", "skipped"))

    def test_damaged_metadata_survives_the_merge(self):
        remove(schema_part(self.backup))
        report = check(*self.shards())
        self.assertEqual((report.code, report.rules("error")), (1, {"metafile-corrupt"}))

    def test_a_cut_or_later_result(self):
        paths = self.shards()
        text = paths[1].read_text()
        paths[1].write_text(text[:-20])
        self.assert_not_cleared(*paths)
        paths[1].write_text(text.replace('"format_version": 1', '"format_version": 2'))
        report = check(*paths)
        self.assertEqual(report.code, 2)
        self.assertIn("later release", report.stderr)

    def test_a_result_of_format_version_1_stays_readable(self):
        report = check(ROOT / "fixtures" / "verify-results")
        self.assertEqual((report.code, report.rules()), (1, {"file-corrupt"}))
        self.assertEqual(report.finding("file-corrupt")["data"]["filter"], ["*.*", "!shop.orders"])


class Recipes(ShardCase):
    def run_parallel(self, results):
        require_tool("parallel")
        command = [EXAMPLES / "verify-parallel.sh", self.backup, "3", self.folder / results, "--level", "rows"]
        environment = {**WITH_BRLINT, "HOME": str(self.folder)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    def test_gnu_parallel(self):
        self.assertEqual(self.run_parallel("clean").returncode, 0)
        flip_bit(data_file(self.backup, 36))
        damaged = self.run_parallel("damaged")
        self.assertEqual(damaged.returncode, 1)
        self.assertIn("-f '!b.mid'", damaged.stdout)

    def python_with_kubernetes(self):
        for python in (sys.executable, "/usr/bin/python3"):
            if subprocess.run([python, "-c", "import kubernetes"], capture_output=True, check=False).returncode == 0:
                return python
        return skip_for_missing("python3-kubernetes")

    def test_the_kubernetes_job_fits_its_schema_and_its_command_works(self):
        command = [self.python_with_kubernetes(), "-B", ROOT / "tests" / "cli" / "kubernetes_schema.py"]
        manifest = (EXAMPLES / "verify-job.yaml").read_text()
        misspelt = manifest.replace("completionMode", "completionKind")
        self.assertIn(
            "unknown field", subprocess.run(command, input=misspelt, capture_output=True, text=True, check=False).stderr
        )

        spec = json.loads(subprocess.check_output(command, input=manifest, text=True))["spec"]
        (container,) = spec["template"]["spec"]["containers"]
        environment = {**WITH_BRLINT, **{item["name"]: item["value"] for item in container["env"]}}
        environment.update(BACKUP=str(self.backup), RESULTS=str(self.folder))
        flip_bit(data_file(self.backup, 1))
        self.assertEqual(spec["completionMode"], "Indexed")
        for index in range(spec["completions"]):
            subprocess.run(
                container["command"] + container["args"],
                env={**environment, "JOB_COMPLETION_INDEX": str(index)},
                check=True,
            )
        self.assertEqual(check(*self.folder.glob("shard-*.json")).rules(), {"file-corrupt"})

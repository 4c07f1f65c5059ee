"""brlint against what a TiDB v6.5.2 server printed."""

import json
import re

import backup_builder as build
from harness import RECORDED, TestCase, brlint, check, read_bytes

SERVER = RECORDED / "server-v6.5.2"

# BR builds its text without the table's allocators.
COUNTERS = re.compile(r" AUTO_INCREMENT=\d+| /\*T!\[auto_rand_base\] AUTO_RANDOM_BASE=\d+ \*/")


class ShowCreate(TestCase):
    def test_every_table_view_and_sequence_reads_as_the_server_showed_it(self):
        recorded = [json.loads(line) for line in read_bytes(SERVER / "show-create.jsonl.zst").splitlines()]
        tables = [build.table(f"{item['db']}.t") | {"info": item["info"]} for item in recorded]
        backup = build.write_backup(self.folder / "backup", tables, release="v6.5.2")
        printed = brlint("schema", backup, "--time-zone", "+08:00", "--format", "json").json
        texts = {(item["db"], item["name"]): item["sql"] for item in printed}

        self.assertEqual(len(texts), 417)
        for item in recorded:
            name = item["info"]["name"]["O"]
            with self.subTest(name):
                self.assertEqual(texts[item["db"], name], COUNTERS.sub("", item["sql"]))


class Facts(TestCase):
    def check_with_backup(self, name):
        return check(SERVER / "facts" / f"{name}.txt.zst", RECORDED / "backups/features-v6.5.2")

    def test_a_fresh_cluster_is_quiet(self):
        for name in ("root.batch", "least-privilege.box", "least-privilege.vertical"):
            with self.subTest(name):
                run = self.check_with_backup(name)
                self.assertEqual((run.code, run.rules("error", "warning")), (0, set()))
                self.assertEqual({run.status("table-exists"), run.status("history-missing-create")}, {"passed"})

    def test_a_failure_that_tidb_leaves_out_of_its_error_count_is_noticed(self):
        self.assertIn(b"end stores rows=1 errors=0", read_bytes(SERVER / "facts/root.batch.txt.zst"))
        self.assertEqual(self.check_with_backup("root.batch").status("disk-space"), "skipped")

    def test_a_user_of_one_database_clears_nothing(self):
        run = self.check_with_backup("one-database.batch")
        self.assertEqual((run.code, run.rules("error", "warning")), (3, {"facts-incomplete"}))


class RandomDdl(TestCase):
    def test_every_history_is_healthy_with_every_table_list(self):
        for history in ("admin-show.tsv", "ddl-jobs.box.txt", "job-meta.box.txt", "json"):
            for tables in ("ids.vertical.txt", "names.tsv", "show.box.txt"):
                with self.subTest(history=history, tables=tables):
                    run = check(f"history.{history}.zst", f"tables.{tables}.zst", cwd=SERVER / "random-ddl")
                    self.assertEqual((run.code, run.rules("error", "warning")), (0, set()))
                    self.assertEqual(run.status("history-missing-create"), "passed")

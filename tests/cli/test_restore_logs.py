"""Restores rebuilt from the logs of BR and TiDB."""

import json
import random

from harness import RECORDED, TestCase, brlint, check, table_names
from log_builder import (
    TOO_LARGE,
    br_failure,
    br_start,
    br_success,
    cancelled,
    essence,
    job_string,
    record,
    recorded_logs,
    refused,
    split,
    submit,
    synced,
    tidb_start,
)

LOSS = "batch-loses-history"
RESTORES = [
    (log.parent, json.loads((log.parent / "expected.json").read_text()))
    for log in sorted(RECORDED.glob("restores/*/br.log.zst"))
]
DATABASE = record(1, "create database", {"name": "test"})


def logs_of(folder):
    return folder / "br.log.zst", folder / "tidb.log.zst"


class RecordedRestores(TestCase):
    def test_both_logs_give_the_recorded_outcome(self):
        self.assertEqual(len(RESTORES), 21)
        for folder, expected in RESTORES:
            with self.subTest(folder.name):
                run = check(*logs_of(folder))
                errors = {LOSS} if expected["lost"] else set()
                errors |= {"batch-restore-fails"} if expected["restore"] == "fails" else set()
                self.assertEqual(run.rules("error", "warning"), errors)
                self.assertEqual(run.code, 1 if errors else 0)
                self.assertEqual([item["kind"] for item in run.json["inputs"]], ["br-log", "tidb-log"])
                settings = {
                    "target": expected["release"],
                    "br": expected["release"],
                    "phase": "after",
                    "ddl-batch-size": expected["ddl_batch_size"],
                    "txn-entry-size-limit": expected.get("txn_entry_size_limit", 6291456),
                }
                self.assertEqual({name: run.assumption(name)["value"] for name in settings}, settings)

    def test_each_cancelled_job_gets_its_recorded_tables(self):
        for folder, expected in RESTORES:
            jobs = {batch["job"]: batch for batch in expected["batches"] if batch["outcome"] == "cancelled"}
            for backup in ([], [RECORDED / expected["backup"]]) if jobs else ():
                with self.subTest(folder.name, backup=backup):
                    finding = check(*logs_of(folder), *backup).finding(
                        LOSS if expected["lost"] else "batch-cancelled-job"
                    )
                    self.assertEqual(finding["certainty"], "observed")
                    self.assertEqual(table_names(finding), set(expected["lost"]))
                    self.assertEqual(
                        {job["job"]: (job["db"], job["tables"], job["size"]) for job in finding["data"]["cancelled"]},
                        {job: (batch["db"], batch["tables"], batch["update_bytes"]) for job, batch in jobs.items()},
                    )

    def test_the_split_tree_is_the_recorded_one(self):
        def shape(batch, count):
            size = {"rejected": "submit_bytes", "cancelled": "update_bytes"}.get(batch["outcome"])
            return batch["depth"], count, batch["outcome"], batch["job"] or 0, batch[size] if size else 0

        for folder, expected in RESTORES:
            split_batches = [batch for batch in expected["batches"] if batch["depth"] or batch["outcome"] != "synced"]
            if len(split_batches) > 1:
                observed = check(*logs_of(folder)).finding("batch-split")["data"]["batches"]
                self.assertEqual(
                    sorted(shape(batch, batch["table_count"]) for batch in observed),
                    sorted(shape(batch, len(batch["tables"])) for batch in split_batches),
                    folder.name,
                )

    def test_the_backup_gives_the_ids_that_the_target_had(self):
        for folder, expected in RESTORES:
            if expected["lost"]:
                rows = [line.split("\t") for line in (folder / "tables.tsv").read_text().splitlines()]
                ids = {f"{row[0]}.{row[1]}": row[rows[0].index("TIDB_TABLE_ID")] for row in rows}
                tables = check(*logs_of(folder), RECORDED / expected["backup"]).finding(LOSS)["tables"]
                known = {f"{table['db']}.{table['name']}": str(table["id"]) for table in tables if table["id"]}
                self.assertGreaterEqual(len(known), len(tables) - 2, folder.name)
                self.assertEqual(known, {name: ids.get(name, known[name]) for name in known}, folder.name)

    def test_either_log_of_a_lossy_restore_alone_shows_the_loss(self):
        for folder, expected in RESTORES:
            if expected["lost"]:
                with self.subTest(folder.name):
                    br, tidb = logs_of(folder)
                    from_br = check(br).finding(LOSS)
                    self.assertEqual((from_br["severity"], from_br["certainty"]), ("error", "possible"))
                    self.assertEqual(table_names(from_br), set(expected["lost"]))
                    self.assertEqual(check(tidb).finding(LOSS)["certainty"], "observed")

    def test_the_owners_log_and_the_backup_name_the_tables_that_kept_their_ids(self):
        for folder, expected in RESTORES:
            if expected["lost"]:
                found = table_names(check(logs_of(folder)[1], RECORDED / expected["backup"]).finding(LOSS))
                self.assertLessEqual(found, set(expected["lost"]))
                self.assertEqual(len(expected["lost"]) - len(found), 2 if folder.name == "erp-v6.5.2" else 0)

    def test_the_log_of_br_alone_is_clean_where_the_halves_created_the_tables(self):
        for folder, expected in RESTORES:
            if not expected["lost"] and expected["restore"] == "succeeds":
                self.assertEqual(check(logs_of(folder)[0]).code, 0, folder.name)

    def test_the_timeline_joins_both_logs(self):
        text = " ".join(brlint("timeline", *logs_of(RECORDED / "restores/incident-v6.5.2")).stdout.split())
        told = [
            "TiDB v6.5.2 starts",
            "BR v6.5.2 starts: br restore full",
            "a batch of 9 tables is too large to submit (10,238,788 bytes",
            "job 121 (create tables, test) is cancelled as too large",
            "created all the same: a, a7",
            "job 142 (create tables, test) is synced",
            "Full Restore reports success",
        ]
        places = [text.index(part) for part in told]
        self.assertEqual(places, sorted(places))

    def test_a_case_file_gives_the_same_result(self):
        case = self.folder / "case.db"
        logs = logs_of(RECORDED / "restores/one-huge-table-v6.5.2-batch-1")
        first = check(*logs, "--case", case)
        self.assertEqual(check(case).findings(), first.findings())
        self.assertEqual(essence(check(case, *logs)), essence(first))
        self.assertEqual(brlint("timeline", case).stdout, brlint("timeline", *logs).stdout)


class WhatDecidesTheLoss(TestCase):
    def setUp(self):
        super().setUp()
        br, self.tidb = recorded_logs("small-v6.5.2-low-limit")
        self.br = self.write("br.log", br)
        self.bare = "".join(line for line in self.tidb.splitlines(True) if "Welcome to TiDB" not in line)

    def verdict(self, tidb, *more):
        found = check(self.br, self.write("tidb.log", tidb), *more).findings(LOSS)
        return found[0]["certainty"] if found else None

    def test_the_same_lines_mean_nothing_under_an_owner_that_rolls_back(self):
        self.assertEqual(self.verdict(self.tidb), "observed")
        self.assertIsNone(self.verdict(self.tidb.replace("=v6.5.2]", "=v6.5.3]")))
        self.assertEqual(self.verdict(self.bare, "--target", "v7.0.0"), "observed")
        self.assertIsNone(self.verdict(self.bare, "--target", "v7.1.0"))

    def test_it_says_when_neither_release_nor_history_is_known(self):
        finding = check(self.br, self.write("tidb.log", self.bare), RECORDED / "backups/small").finding(LOSS)
        self.assertEqual(finding["certainty"], "possible")
        self.assertIn("neither the DDL owner's release nor the history is known", finding["message"])

    def test_the_history_decides_without_a_release(self):
        for export in ("jobs.txt", "history.json.zst"):
            self.assertEqual(self.verdict(self.bare, RECORDED / "restores/small-v6.5.2-low-limit" / export), "observed")

    def test_an_upgrade_after_the_restore_does_not_hide_the_loss(self):
        upgrade = tidb_start(5 * 365 * 86400, "v6.5.3")
        self.assertEqual(self.verdict(self.tidb + upgrade), "observed")
        self.assertEqual(self.verdict(self.bare + upgrade), "possible")

    def test_without_a_drainer_the_loss_is_a_warning(self):
        self.assertEqual(check(self.br, "--drainer", "none").finding(LOSS)["severity"], "warning")

    def test_no_cut_of_the_log_of_br_is_clean(self):
        lines = [line for line in self.br.read_text().splitlines(True) if "placement" not in line]
        lines = [line for number, line in enumerate(lines) if "reusing" not in line or number % 7 == 0]
        for cut in range(1, len(lines) - 1):
            for part in (lines[:cut], lines[cut:]):
                self.assertIn(check("-", stdin="".join(part)).code, (1, 3), f"{len(part)} lines, cut at {cut}")

    def test_a_missing_middle_is_not_clean(self):
        lines = self.br.read_text().splitlines(True)
        submitted, slices = (
            next(n for n, x in enumerate(lines) if text in x) for text in ("CREATE TABLE", "table end")
        )
        self.assertEqual(check("-", stdin="".join(lines[: submitted + 1] + lines[-3:])).code, 3)
        rotated = self.write("old.log", "".join(lines[: slices + 1])), self.write("new.log", "".join(lines[-3:]))
        self.assertEqual(check(*rotated).code, 3)


class SyntheticRestores(TestCase):
    def run_on(self, *logs):
        return check(*(self.write(f"{number}.log", log) for number, log in enumerate(logs)))

    def test_workers_that_split_at_the_same_time_are_told_apart(self):
        for seed in range(10):
            chance = random.Random(seed)
            lines, lost, jobs = [], set(), iter(range(100, 1000))

            def attempt(now, batch, tables, chance=chance, lines=lines, lost=lost, jobs=jobs):
                now += chance.uniform(0.3, 1)
                if len(tables) > len(batch) // 2 or (len(tables) > 3 and chance.random() < 0.4):
                    lines.append((now, refused(now, len(tables))))
                    half = len(tables) // 2
                    return attempt(attempt(now, batch, tables[:half]), batch, tables[half:])
                job, end = next(jobs), now + chance.uniform(0.3, 1)
                is_lost = len(tables) > 1 and chance.random() < 0.4
                lost.update(f"test.{name}" for name in tables if is_lost)
                lines.append((now, submit(now, job, batch)))
                lines.append((end, cancelled(end, job, len(tables)) if is_lost else synced(end, job)))
                return end

            for worker in range(6):
                batch = [f"t{worker}_{number}" for number in range(chance.randint(8, 16))]
                attempt(2, batch, batch)
            br = br_start() + DATABASE + "".join(text for _, text in sorted(lines)) + br_success(100)
            finding = self.run_on(br, tidb_start(-5, "v6.5.2")).finding(LOSS)
            with self.subTest(seed=seed):
                self.assertIn(f"lost {len(lost)} tables", finding["message"])
                self.assertLessEqual(table_names(finding), lost)
                self.assertEqual(finding["data"]["tables_complete"], table_names(finding) == lost)

    def test_halves_with_their_own_query_clear_the_cancelled_job(self):
        br = br_start(release="v9.0.0") + submit(2, 7, ["a", "b"]) + cancelled(3, 7, 2)
        br += submit(4, 8, ["a"]) + synced(5, 8) + submit(6, 9, ["b"]) + synced(7, 9) + br_success(8)
        self.assertEqual(self.run_on(br).rules(), {"batch-split", "batch-cancelled-job"})

    def test_a_br_that_does_not_split_can_fail_and_lose_history(self):
        br = br_start(release="v6.1.1") + DATABASE + submit(2, 7, ["a", "b"])
        br += record(3, "[ddl] DDL job is failed", {"jobID": 7})
        br += record(3, "batch create table from tidb failure", {"error": TOO_LARGE}, "WARN") + br_failure(3, TOO_LARGE)
        run = self.run_on(br, tidb_start(-5, "v6.1.1"))
        self.assertEqual(run.rules(), {LOSS, "batch-restore-fails"})
        self.assertEqual(table_names(run.finding(LOSS)), {"test.a", "test.b"})

    def test_a_cancelled_job_hangs_the_restore_on_some_releases(self):
        br = br_start() + submit(2, 7, ["a", "b"]) + cancelled(3, 7, 2) + submit(4, 8, ["a", "b"])
        self.assertEqual(self.run_on(br, tidb_start(-5, "v7.5.1")).finding("batch-blocks-ddl")["jobs"], [7])
        cut = self.run_on(br, tidb_start(-5, "v7.5.2"))
        self.assertEqual((cut.code, cut.finding("restore-incomplete")["jobs"]), (3, [8]))

    def test_a_split_without_its_job_clears_nothing(self):
        br = br_start() + split(2, 128) + br_success(3)
        self.assertEqual(self.run_on(br).code, 3)
        self.assertEqual(self.run_on(br, tidb_start(-5, "v6.5.3")).code, 0)

    def test_other_jobs_that_fail_are_no_loss(self):
        tidb = tidb_start(0, "v6.5.2")
        for job, kind, error in ((7, "add column", TOO_LARGE), (8, "create tables", "[schema:1050]Table 't' exists")):
            tidb += record(job, "[ddl] finish DDL job", {"job": job_string(job, kind, "cancelled", 90, error)})
        self.assertEqual(self.run_on(tidb).findings(), [])

    def test_runs_in_one_file_keep_their_own_jobs_releases_and_options(self):
        names = ("one-huge-table-v8.5.3", "small-v6.5.2-low-limit", "incident-v6.5.1", "features-v6.5.2")
        run = self.run_on(*("".join(logs) for logs in zip(*map(recorded_logs, names), strict=True)))
        self.assertEqual(
            [(restore["br"], restore["outcome"], restore["tables_created"]) for restore in run.json["restores"]],
            [("v6.5.1", "failed", None), ("v6.5.2", "succeeded", 41), ("v8.5.3", "failed", None)]
            + [("v6.5.2", "succeeded", 14)],
        )
        self.assertEqual(run.finding(LOSS)["jobs"], [124])
        self.assertEqual(run.finding("batch-cancelled-job")["jobs"], [112, 116])
        self.assertEqual(run.finding("batch-restore-fails")["data"]["failed_runs"], 2)

    def test_only_the_last_run_gives_the_options(self):
        first = br_start(flags={"ddl-batch-size": 4}) + br_success(5)
        run = self.run_on(first + br_start(60, flags={"filter": '[a.*,"b.`x,y`"]'}) + br_success(70))
        self.assertEqual(run.assumption("ddl-batch-size")["value"], 128)
        self.assertEqual(run.json["restores"][1]["options"], {"filter": ["a.*", "b.`x,y`"]})

    def test_restores_that_overlap_are_kept_apart(self):
        run = self.run_on(br_start(0) + DATABASE + br_failure(9, "boom"), br_start(0.5) + br_success(5))
        self.assertEqual([restore["outcome"] for restore in run.json["restores"]], ["failed", "succeeded"])

    def test_the_console_and_the_log_of_one_run_are_one_run(self):
        log = br_start(0.3) + DATABASE + br_failure(9, "boom")
        for name in ("/tmp/br.log.2023-05-09T16.20.00+0800", "restore.log"):
            console = f"Detail BR log in {name} \n{log.splitlines()[-2]}\nError: boom\n"
            for run in (self.run_on(log, console), self.run_on(console, log)):
                self.assertEqual([restore["outcome"] for restore in run.json["restores"]], ["failed"])

    def test_a_point_restore_is_not_over_with_its_snapshot(self):
        br = br_start(command="br restore point") + br_success(5)
        self.assertEqual(self.run_on(br).code, 3)
        self.assertEqual(self.run_on(br + br_success(500, "restore log")).code, 0)

    def test_the_console_of_another_command_is_no_restore(self):
        for output in ("Total 1 Tasks.", "No Task Yet.", "backupmeta decoded at local:///b/backupmeta.json"):
            run = self.run_on(f"Detail BR log in /tmp/br.log.2023-05-09T16.20.00+0800 \n{output}\n")
            self.assertEqual(run.findings("restore-incomplete"), [])

    def test_a_backup_is_no_restore(self):
        run = self.run_on(br_start(command="br backup full") + record(2, "br failed", {"error": "boom"}, "ERROR"))
        self.assertEqual((run.findings(), run.status("restore-failed")), ([], "skipped"))
        self.assertEqual(run.assumption("phase")["value"], "before")

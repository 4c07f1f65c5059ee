"""A dead drainer: its log, the way back to the restore, and the way out. The logs written here are synthetic."""

import json

from harness import RECORDED, TestCase, brlint, check, shared_data, table_names
from history_builder import tso

EXPORTS = RECORDED / "exports" / "incident-v6.5.2"
RESTORE = RECORDED / "restores" / "incident-v6.5.2"
JOB_ERROR = json.loads((EXPORTS / "expected.json").read_text())["drainer"]["error"]
ROW_ERROR = "skipDMLEvent failed: not found table id: 80"
CHECKPOINT = tso(1_798_181_080_000)  # 2026-12-25 06:44:40 UTC


def record(time, message, **fields):
    pairs = "".join(f" [{json.dumps(key.replace('_', ' '))}={json.dumps(str(value))}]" for key, value in fields.items())
    return f"[2026/12/25 {time}.000 +08:00] [INFO] [server.go:1] [{json.dumps(message)}]{pairs}\n"


def start(time="14:00:00", release="v6.5.2", **syncer):
    config = json.dumps({"initial-commit-ts": -1, "sycner": {"to": {"password": "hunter2"}, **syncer}})
    return (
        record(time, "Welcome to Drainer", Release_Version=release)
        + record(time, "start drainer...", config=config)
        + record(time, "initialize checkpoint", checkpoint=CHECKPOINT - 1, cfg='{"Db":{"Password":"hunter2"}}')
        + record(time.replace(":00", ":03"), "write save point", ts=CHECKPOINT)
    )


def death(error, time="14:44:43"):
    return record(time, "syncer exited abnormal", error=error) + record(
        time, "start drainer server failed", error=error
    )


class DeadDrainer(TestCase):
    def test_the_stop_leads_to_the_table_and_to_the_job_that_lost_it(self):
        evidence = (
            [EXPORTS],
            [EXPORTS / "admin-show.box.txt"],
            [RESTORE / "history.json.zst", RESTORE / "tables.tsv"],
            [RESTORE / "br.log.zst", RESTORE / "tidb.log.zst"],
        )
        for error in (JOB_ERROR, ROW_ERROR):
            for inputs in evidence:
                with self.subTest(error=error[:20], inputs=inputs[0].name):
                    stop = check(self.write("drainer.log", start() + death(error)), *inputs).finding(
                        "drainer-replay-fails"
                    )
                    self.assertEqual((stop["severity"], stop["certainty"]), ("error", "observed"))
                    self.assertEqual([(table["name"], table["id"]) for table in stop["tables"]], [("a", 80)])
                    self.assertEqual(stop["data"]["lost_by_job"], 121)
                    if error == JOB_ERROR:
                        self.assertEqual(stop["jobs"], [149])

    def test_the_steps_depend_on_the_checkpoint_and_the_gc_safe_point(self):
        log = self.write("drainer.log", start() + death(JOB_ERROR))
        for safe_point, collected in (("14:40:00", False), ("14:50:00", True)):
            facts = f"VARIABLE_NAME\tVARIABLE_VALUE\tCOMMENT\ntikv_gc_safe_point\t20261225-{safe_point}.000 +0800\tx\n"
            stop = check(log, self.write("facts.tsv", facts)).finding("drainer-replay-fails")
            self.assertEqual(
                (stop["data"]["checkpoint"], stop["data"]["checkpoint_is_collected"]), (str(CHECKPOINT), collected)
            )
            self.assertRegex(
                stop["remedy"], r"(?s)gc_life_time.*drainer to v6\.5\.3.*load-schema-snapshot = true.*Filters"
            )
            self.assertEqual("initial-commit-ts" in stop["remedy"], collected)

    def test_the_snapshot_key_is_that_of_the_release(self):
        for release, key in (
            ("v7.1.0", "load-table-infos"),
            ("v7.1.3", "load-table-infos"),
            ("v7.5.0", "load-schema-snapshot"),
        ):
            run = check(self.write("drainer.log", start(release=release) + death(ROW_ERROR)))
            self.assertEqual(run.assumption("drainer")["value"], release)
            self.assertIn(f"{key} = true", run.finding("drainer-replay-fails")["remedy"])

    def test_a_drainer_that_has_moved_on_is_no_error_but_does_not_clear_another(self):
        again = start("15:00:00", "v6.5.3", **{"load-schema-snapshot": True})
        self.assertEqual(check(self.write("drainer.log", start() + death(ROW_ERROR) + again)).code, 0)
        self.assertEqual(
            check(self.write("one/drainer.log", start() + death(ROW_ERROR)), self.write("two/drainer.log", again)).code,
            1,
        )

    def test_a_death_of_another_cause_is_not_blamed_on_history(self):
        run = check(self.write("drainer.log", start() + death("dial tcp: connection refused")))
        self.assertEqual((run.code, run.rules()), (1, {"drainer-stopped"}))

    def test_the_case_file_gives_the_same_findings_and_holds_no_password(self):
        log, case = self.write("drainer.log", start() + death(JOB_ERROR)), self.folder / "case.db"
        first = check(log, EXPORTS / "admin-show.tsv", EXPORTS / "tables.tsv", "--case", case)
        self.assertEqual(check(case).findings(), first.findings())
        self.assertNotIn(b"hunter2", case.read_bytes())
        self.assertIn(
            "it stops on its copy of the schema, at job 149", brlint("timeline", case, "--format", "json").stdout
        )


class Configuration(TestCase):
    def test_restored_tables_are_listed_only_for_a_known_drainer_and_through_its_filters(self):
        backup = (RECORDED / "backups" / "small", "--target", "v6.5.3")
        self.assertEqual(check(*backup).findings("restore-not-replicated"), [])
        self.assertEqual(len(check(*backup, "--drainer", "v6.5.3").finding("restore-not-replicated")["tables"]), 14)
        config = """[syncer]
            replicate-do-table = [{db-name = "APP", tbl-name = "~^rate"}, {db-name = "app", tbl-name = "code"}]
            [[syncer.ignore-table]]
            db-name = "a.p"
            tbl-name = "rate_003"
        """
        finding = check(*backup, self.write("drainer.toml", config)).finding("restore-not-replicated")
        self.assertEqual((table_names(finding), finding["severity"]), ({"app.rate_001"}, "warning"))
        ignoring = self.write("drainer.toml", '[syncer]\nignore-schemas = "mysql,app"\n')
        self.assertEqual(check(*backup, ignoring).status("restore-not-replicated"), "passed")

    def test_the_savepoint_file_gives_the_checkpoint(self):
        savepoint = self.write("savepoint", f"consistent = false\ncommitTS = {CHECKPOINT}\nschema-version = 43\n")
        stop = check(EXPORTS / "admin-show.tsv", savepoint).finding("drainer-replay-fails")
        self.assertEqual(stop["data"]["checkpoint"], str(CHECKPOINT))

    def test_filters_do_not_shield_the_drainer(self):
        config = self.write("drainer.toml", '[syncer]\nignore-schemas = "test"\n')
        self.assertEqual(check(EXPORTS / "admin-show.tsv", config).finding("drainer-replay-fails")["jobs"], [149])

    def test_a_key_of_the_wrong_type_is_never_clean(self):
        run = check(self.write("drainer.toml", '[syncer]\nload-schema-snapshot = "yes"\n'))
        self.assertIn(run.code, (2, 3))
        self.assertIn("line 2: load-schema-snapshot must be", run.stdout + run.stderr)


class PublicReports(TestCase):
    def report(self, number):
        return check(*shared_data("reports/restore").glob(f"{number}-*"))

    def test_stops(self):
        for number, jobs, table, data in (
            (
                32,
                [102],
                (None, None, 281474976710650),
                {"schema_id": 1, "job_type": "add column", "lost_by_job": None},
            ),
            (33, [], (None, "tidb_background_subtask", 281474976710650), {}),
            (35, [87], None, {"job_type": "create resource group"}),
            (37, [85], (None, None, 62), {"schema_id": 45, "error": "[ddl job sql miss]"}),
            (39, [], (None, "sbtest5", 157), {"error": "table sbtest5(157) not found"}),
            (40, [], None, {"schema_id": 2637, "created_by_job": 2638}),
        ):
            with self.subTest(number):
                stop = self.report(number).finding("drainer-replay-fails")
                self.assertEqual((stop["severity"], stop["jobs"]), ("error", jobs))
                self.assertEqual([tuple(item.values()) for item in stop["tables"]], [table] if table else [])
                self.assertEqual({key: stop["data"][key] for key in data}, data)

    def test_ends_that_history_did_not_cause(self):
        failed, signalled = self.report(41), self.report(43)
        self.assertEqual((failed.code, failed.rules(), signalled.code, signalled.rules()), (0, {"drainer-stopped"}) * 2)
        self.assertEqual(failed.finding("drainer-stopped")["data"]["commit_ts"], "418180461697695746")
        self.assertIn("1105", failed.finding("drainer-stopped")["data"]["error"])
        self.assertEqual(signalled.finding("drainer-stopped")["data"]["signal"], "interrupt")

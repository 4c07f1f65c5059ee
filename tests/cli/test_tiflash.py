"""TiFlash's faulty full schema sync. All but the public reports is synthetic, built from upstream's source."""

import json

from harness import RECORDED, TestCase, brlint, check, shared_data, table_names
from history_builder import START_MS, Cluster, tso, wall_clock

TOMBSTONE, SAFE_POINT = tso(START_MS + 1000), tso(START_MS + 900_000)
FLAG = "Meets a schema diff with regenerate_schema_map flag"


def lines(second, *texts, caller="TiDBSchemaSyncer.cpp"):
    time = wall_clock(START_MS + second * 1000).replace("-", "/")
    return "".join(f"[{time}.000 +00:00] [INFO] [{caller}:1] [{json.dumps(text)}] [thread_id=1]\n" for text in texts)


def banner(release, second=-600):
    return lines(second, "Welcome to TiFlash", f"TiFlash build info: TiFlash\nRelease Version: {release}\nEdition: x")


def sync(start=10, end=11):
    return lines(0, f"Start to sync schemas. current version is: {start} and try to sync schema version to: {end}")


def gap(version):
    return lines(0, f"The schema diff is empty, schema_version={version} key=Diff:{version}")


ALIVE = lines(0, "Sync all schemas begin", "Table app.t syncing during sync all schemas, database_id=2 table_id=70")
MARK = lines(1, "Tombstone database begin, db_name=db_2", "Tombstone database end, db_name=db_2")
END = lines(2, "Database db_2 dropped during sync all schemas", "Sync all schemas end")
MARKED = sync() + lines(0, FLAG) + ALIVE + MARK + END
STALE = lines(
    1500,
    f"Schema GC begin, last_safepoint=none safepoint={SAFE_POINT}",
    f"Detect stale table, database_name=db_2 table_name=t_70 database_tombstone={TOMBSTONE} table_tombstone=0 safepoint={SAFE_POINT}",
)
DELETED = lines(
    1501, f"Physically dropping table, table_tombstone=0 safepoint={SAFE_POINT} app.t, database_id=2 table_id=70"
)
HELD = lines(
    1501, "Physically drop table is skip, regions are not totally removed from TiFlash, table_tombstone=0 db_2.t_70"
)


class Log(TestCase):
    def run_on(self, log, *more):
        return check(self.write("tiflash.log", log), *more)

    def test_each_stage_on_an_affected_and_on_a_fixed_release(self):
        for stage, log, rule in (
            ("start", sync(), None),
            ("flag", sync() + lines(0, FLAG), None),
            ("full sync", sync() + lines(0, FLAG) + ALIVE, None),
            ("mark", MARKED, "tiflash-db-tombstoned"),
            ("restart", MARKED + banner("v7.5.1", 60) + lines(61, "Sync all schemas begin"), "tiflash-db-tombstoned"),
            ("doomed", MARKED + STALE, "tiflash-data-dropped"),
            ("held", MARKED + STALE + HELD, "tiflash-db-tombstoned"),
            ("deleted", MARKED + STALE + DELETED, "tiflash-data-dropped"),
            ("undone", MARKED + lines(60, "Recover database end, database_id=2"), None),
        ):
            with self.subTest(stage):
                run = self.run_on(banner("v7.5.0") + log)
                self.assertEqual(run.rules("error", "warning"), {rule} if rule else set())
                if rule:
                    self.assertEqual(table_names(run.finding(rule)), {"app.None", "app.t"})
                    self.assertEqual(run.finding(rule)["certainty"], "observed")
                self.assertEqual(self.run_on(banner("v7.5.1") + log).findings(), [])

    def test_the_deadline_follows_the_gc_life_time(self):
        self.assertEqual(
            self.run_on(MARKED).finding("tiflash-db-tombstoned")["data"]["deadline"], "2023-11-14T22:23:21.000Z"
        )
        facts = self.write("facts.tsv", "VARIABLE_NAME\tVARIABLE_VALUE\tCOMMENT\ntikv_gc_life_time\t24h0m0s\tx\n")
        self.assertEqual(
            self.run_on(MARKED, facts).finding("tiflash-db-tombstoned")["data"]["deadline"], "2023-11-15T22:13:21.000Z"
        )

    def test_the_wording_of_v7_2_to_v7_4(self):
        log = sync() + lines(0, FLAG, "Syncing all schemas.", "Tombstoning database db_2", "Loaded all schemas.")
        self.assertEqual(self.run_on(log).finding("tiflash-db-tombstoned")["certainty"], "possible")
        gone = lines(1500, "Performing GC using safe point 1", "Physically dropping database db_2")
        self.assertEqual(self.run_on(log + gone).rules(), {"tiflash-data-dropped"})

    def test_the_trigger(self):
        for opening, trigger in (
            (sync(), "flag"),
            (sync(10, 16) + gap(11), "missing-diff"),
            (sync(10, 174) + gap(173), "restore-point"),
        ):
            finding = self.run_on(opening + lines(0, FLAG) + ALIVE + MARK + END).finding("tiflash-db-tombstoned")
            self.assertEqual(finding["data"]["trigger"], trigger)
            self.assertEqual("restore" in finding["message"], trigger != "missing-diff")

    def test_other_tombstones_are_no_fault(self):
        for name, log in (
            ("DROP DATABASE", banner("v7.5.0") + sync() + MARK + STALE + DELETED),
            ("after a full sync", sync() + lines(0, FLAG, "Sync all schemas end") + MARK + STALE + DELETED),
            ("fixed wording", sync() + lines(0, FLAG + ", schema_version=11 diff_type=62") + MARK + END),
            ("v7.1", sync() + lines(0, FLAG, caller="TiDBSchemaSyncer.h") + MARK + END),
            ("process start", sync(0, 11) + ALIVE + MARK + END),
        ):
            self.assertEqual(self.run_on(log).rules("error", "warning"), set(), name)

    def test_the_case_file_and_the_timeline(self):
        case = self.folder / "case.db"
        self.assertEqual(self.run_on(MARKED + STALE + DELETED, "--case", case).findings(), check(case).findings())
        self.assertRegex(
            brlint("timeline", case, "--format", "json").stdout, r"(?s)full schema sync.*marked as dropped.*GC deletes"
        )


class Metadata(TestCase):
    def folder_with(self, database, table):
        info = r'{"db_name":{"L":"app","O":"it\'s (app)"},"id":2}'
        self.write("metadata/db_2.sql", f"ATTACH DATABASE db_2\nENGINE = TiFlash('{info}', 1, {database})\n")
        self.write("metadata/system.sql", "ATTACH DATABASE system\nENGINE = Ordinary\n")
        engine = f"""DeltaMerge((a, b), '{{"id":70,"name":{{"O":"t"}}}}', {table})"""
        self.write(
            "metadata/db_2/t_70.sql",
            f"ATTACH TABLE t_70\n(\n    a Int32, `b=` Nullable(String)\n)\nENGINE = {engine}\n",
        )
        return self.folder / "metadata"

    def test_a_marked_database_with_a_live_table(self):
        folder = self.folder_with(TOMBSTONE, 0)
        finding = check(folder).finding("tiflash-meta-tombstone")
        self.assertEqual((finding["severity"], table_names(finding)), ("warning", {"it's (app).None", "it's (app).t"}))
        schema = self.write("schema.json", '[{"id": 2, "db_name": {"O": "app", "L": "app"}, "state": 5}]')
        self.assertEqual(check(folder, schema).finding("tiflash-meta-tombstone")["severity"], "error")

    def test_a_live_database_and_a_real_drop_are_quiet(self):
        for database, table in ((0, 0), (TOMBSTONE, TOMBSTONE)):
            self.assertEqual(check(self.folder_with(database, table)).findings(), [])

    def test_a_cut_file_is_never_clean(self):
        folder = self.folder_with(TOMBSTONE, 0)
        (folder / "db_2.sql").write_text((folder / "db_2.sql").read_text()[:-9])
        self.assertEqual(check(folder).code, 3)


class Exposure(TestCase):
    def test_a_planned_restore_point_names_the_replicas(self):
        replicas = self.write(
            "replicas.tsv", "TABLE_SCHEMA\tTABLE_NAME\tTABLE_ID\tREPLICA_COUNT\tAVAILABLE\napp\tt\t70\t1\t1\n"
        )
        point = (replicas, "--restore", "br restore point -s local:///log")
        for release in ("v7.2.0", "v7.5.0", "v7.6.0"):
            finding = check(*point, "--target", release).finding("tiflash-exposed")
            self.assertEqual((finding["severity"], table_names(finding)), ("error", {"app.t"}))
        for options in (("--target", "v7.1.6"), ("--target", "v8.0.0"), ("--target", "v7.5.0", "--tiflash", "v7.5.1")):
            self.assertEqual(check(*point, *options).status("tiflash-exposed"), "passed")

    def test_a_snapshot_restore_starts_no_full_sync(self):
        self.assertEqual(
            check(RECORDED / "backups" / "features-v6.5.2", "--target", "v7.5.0").findings("tiflash-exposed"), []
        )

    def test_a_flashback_in_history_is_a_warning(self):
        cluster = Cluster()
        job = cluster.job("flashback cluster")
        finding = check(self.write("history.json", cluster.as_json()), "--tiflash", "v7.5.0").finding("tiflash-exposed")
        self.assertEqual((finding["severity"], finding["jobs"]), ("warning", [job]))


class PublicReports(TestCase):
    def report(self, number):
        return check(*shared_data("reports/consumers").glob(f"{number:02}-*"))

    def test_live_databases_deleted_after_a_missing_diff(self):
        run = self.report(1)
        finding = run.finding("tiflash-data-dropped")
        data = finding["data"]
        self.assertEqual(
            (run.rules(), data["trigger"], data["missing_version"]), ({"tiflash-data-dropped"}, "missing-diff", 762862)
        )
        self.assertEqual(
            {db["id"]: db["tombstone"][-3:] for db in data["databases"]}, {102178: "074", 103491: "075", 152926: "076"}
        )
        self.assertIn({"db": "app_staging", "name": "event_log", "id": 102758}, finding["tables"])
        self.assertIn(109756, [table["id"] for table in finding["tables"]])
        self.assertNotRegex(finding["message"] + finding["remedy"], "(?i)restore|flashback")

    def test_replicas_that_a_restore_did_not_set_again(self):
        self.assertIn("8028", json.dumps(self.report(18).finding("tiflash-replica-dropped")))

    def test_quiet_files(self):
        for number in (20, 21, 22, 24, 29):
            run = self.report(number)
            self.assertEqual((run.code, run.findings()), (0, []), number)

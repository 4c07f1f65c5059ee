"""TiCDC's DDL episodes. All but the public reports is synthetic, built from upstream's source."""

import json

from harness import RECORDED, TestCase, brlint, check, shared_data, table_names
from history_builder import START_MS, Cluster, tso, wall_clock

T = ("test", "t")
MODIFY = "ALTER TABLE `t` MODIFY COLUMN `a` BIGINT"
ADD_INDEX = "ALTER TABLE `t` ADD INDEX `i`(`a`)"
SENT_MS = START_MS + 3_600_000
START_TS, COMMIT_TS = tso(SENT_MS - 2000), tso(SENT_MS - 1000)
FEED = {"namespace": "default", "changefeed": "feed"}
LOST = "invalid connection"


def record(second, message, caller="mysql_ddl_sink.go", **fields):
    pairs = "".join(f" [{key.replace('_', '-')}={json.dumps(str(value))}]" for key, value in fields.items())
    time = wall_clock(SENT_MS + second * 1000, 8).replace("-", "/")
    return f"[{time}.000 +08:00] [INFO] [{caller}:1] [{json.dumps(message)}]{pairs}\n"


def banner(release):
    return record(-60, "Welcome to Change Data Capture (CDC)", "version.go", release_version=release)


def classic(sql, *errors):
    """A DDL on v7.5.3, whose tries fail with these errors."""
    table = {"TableName": {"Schema": "test", "Table": "t"}}
    event = json.dumps({"StartTs": START_TS, "CommitTs": COMMIT_TS, "Query": sql, "TableInfo": table})
    log = banner("v7.5.3") + record(0, "begin emit ddl event", "ddl_sink.go", **FEED, DDL=event)
    for number, error in enumerate(errors):
        log += record(number * 130, "Start exec DDL", DDL=event, **FEED)
        log += record(
            number * 130 + 120, "Execute DDL with error, retry later", startTs=START_TS, ddl=sql, **FEED, error=error
        )
    return log


def waiting(sql, *sequel):
    """A DDL on v8.5.7's new architecture, whose connection has ended."""
    writer = "mysql_writer_ddl.go"
    log = banner("v8.5.7") + record(
        0, "dispatcher receive ddl event", "basic_dispatcher.go", query=sql, commitTs=COMMIT_TS
    )
    log += record(
        120,
        "Wait the asynchronous ddl to synchronize",
        writer,
        startTs=START_TS,
        commitTs=COMMIT_TS,
        ddl=sql,
        error=LOST,
    )
    return log + "".join(record(125 + at, text, writer, ddl=sql, **more) for at, (text, more) in enumerate(sequel))


def downstream(sql, *states, kind="modify column"):
    """A cluster with a job for each state, the first sent at SENT_MS, and with another table's job a day later."""
    cluster = Cluster()
    cluster.create(T)
    ids = [
        cluster.alter(T, kind, query=sql, state=state, began=SENT_MS + at * 130_000, seconds=3000)
        for at, state in enumerate(states)
    ]
    cluster.now += 86_400_000
    cluster.create(("test", "later"))
    return cluster, ids


class Episodes(TestCase):
    def run_on(self, log, cluster=None, jobs=None, zone_hours=8):
        export = cluster and self.write("jobs.tsv", cluster.as_rows(jobs, query=True, zone_hours=zone_hours))
        return check(self.write("cdc.log", log), *(["--downstream", export] if export else []))


class Wait(Episodes):
    def test_each_row_of_the_decision_table(self):
        for states, answer, severity, decision in (
            (("done", "synced"), "finished", "note", "goes on at its next look"),
            (("running", "queueing"), "running", "warning", "stands still"),
            (("rollingback", "rollback done", "cancelled", "cancelling"), "failed", "error", "fails the DDL"),
            (("none", "paused", "pausing"), "running", "warning", "send the statement again"),
            ((None,), "absent", "warning", "send the statement again"),
        ):
            for state in states:
                with self.subTest(state):
                    cluster, ids = downstream(MODIFY, *filter(None, [state]))
                    wait = self.run_on(waiting(MODIFY), cluster).finding("cdc-ddl-wait")
                    self.assertEqual(
                        (wait["data"]["downstream"], wait["severity"], wait["jobs"]), (answer, severity, ids)
                    )
                    self.assertIn(decision, wait["message"])

    def test_an_index_is_not_waited_for(self):
        log = waiting(ADD_INDEX, ("DDL is running downstream", {"ddlState": "running"}))
        for state, expected in (("running", ["warning"]), ("synced", []), ("rollback done", ["error"])):
            run = self.run_on(log, downstream(ADD_INDEX, state, kind="add index")[0])
            self.assertEqual([finding["severity"] for finding in run.findings("cdc-index-lost")], expected)
            self.assertLessEqual(run.rules(), {"cdc-index-lost"})

    def test_what_the_log_alone_shows(self):
        failure = {"error": "[CDC:ErrExecDDLFailed]exec DDL failed"}
        for sequel, rule, answer in (
            ((), "cdc-ddl-wait", "unknown"),
            ([("DDL is still running downstream, it blocks other DDL or DML events", {})], "cdc-ddl-wait", "running"),
            ([("Execute DDL failed", failure)], "cdc-ddl-wait", "failed"),
            (
                [("Unexpected DDL state, may not be found downstream, retry later", {"ddlState": "none"})],
                "cdc-ddl-wait-miss",
                "unknown",
            ),
        ):
            run = self.run_on(waiting(MODIFY, *sequel))
            self.assertEqual((run.rules(), run.finding(rule)["data"]["downstream"]), ({rule}, answer))
        self.assertEqual(self.run_on(waiting(MODIFY, ("DDL replicate success", {}))).findings(), [])

    def test_absent_needs_an_export_that_covers_the_time_and_every_job(self):
        cluster, _ = downstream(MODIFY)
        for name, jobs in (
            ("too old", cluster.jobs[:-1]),
            ("too new", cluster.jobs[-1:]),
            ("no privileges", cluster.jobs[2:]),
        ):
            wait = self.run_on(waiting(MODIFY), cluster, jobs).finding("cdc-ddl-wait")
            self.assertEqual(wait["data"]["downstream"], "unknown", name)

    def test_the_exports_own_facts_give_its_zone_its_time_and_its_users_sight(self):
        cluster, _ = downstream(MODIFY)
        clock = f"version\texported_at\tutc_offset\n8.0.11-TiDB-v8.5.3\t{wall_clock(SENT_MS + 200_000, 2)}\t01:59:59\n"
        jobs = cluster.as_rows(cluster.jobs[2:-1], query=True, zone_hours=2)
        for grant, answer, status in (
            ("SELECT ON *.*", "absent", "passed"),
            ("SELECT ON test.*", "unknown", "skipped"),
        ):
            sections = {"version": clock, "grants": f"Grants for User\nGRANT {grant} TO 'u'@'%'\n", "history": jobs}
            export = "".join(
                f"brlint_marker\nbegin {name}\n{rows}brlint_marker\nend {name} rows=1 errors=0\n"
                for name, rows in sections.items()
            )
            run = check(self.write("cdc.log", waiting(MODIFY)), "--downstream", self.write("jobs.txt", export))
            self.assertEqual(
                (run.finding("cdc-ddl-wait")["data"]["downstream"], run.status("cdc-ddl-duplicate")), (answer, status)
            )


class Resends(Episodes):
    def test_copies_are_named_with_the_exact_next_step(self):
        cluster, ids = downstream(MODIFY, "running", "queueing", "queueing")
        for zone_hours in (8, 0, -5):
            run = self.run_on(classic(MODIFY, LOST, LOST, LOST), cluster, zone_hours=zone_hours)
            resent = run.finding("cdc-ddl-resent")
            self.assertEqual(
                (resent["severity"], resent["data"]["downstream"], resent["data"]["tries"]), ("error", "duplicated", 3)
            )
            self.assertRegex(
                resent["remedy"], rf"(?s)pause -c feed.*CANCEL DDL JOBS {ids[1]}, {ids[2]};.*\[{START_TS}\].*resume"
            )
            self.assertEqual(run.finding("cdc-ddl-duplicate")["jobs"], ids)

    def test_the_next_step_follows_the_downstream(self):
        for states, answer, skips in (
            (["synced"], "finished", True),
            (["rollback done"], "failed", False),
            ([], "absent", False),
        ):
            resent = self.run_on(classic(MODIFY, LOST), downstream(MODIFY, *states)[0]).finding("cdc-ddl-resent")
            self.assertEqual((resent["data"]["downstream"], "ignore-txn-start-ts" in resent["remedy"]), (answer, skips))

    def test_an_earlier_run_of_the_same_statement_is_no_copy(self):
        cluster = Cluster()
        cluster.create(T)
        cluster.alter(T, "modify column", query=MODIFY)
        running = cluster.alter(T, "modify column", query=MODIFY, state="running", began=SENT_MS)
        run = self.run_on(classic(MODIFY, LOST), cluster)
        self.assertEqual((run.rules(), run.finding("cdc-ddl-resent")["jobs"]), ({"cdc-ddl-resent"}, [running]))

    def test_an_export_without_queries_gives_a_probable_match(self):
        export = self.write("jobs.tsv", downstream(MODIFY, "running", "queueing")[0].as_rows(zone_hours=8))
        run = check(self.write("cdc.log", classic(MODIFY, LOST, LOST)), "--downstream", export)
        self.assertEqual(run.finding("cdc-ddl-duplicate")["certainty"], "possible")

    def test_a_named_index_that_is_sent_again_is_harmless(self):
        error = "Error 1061 (42000): index already exist i; a background job is trying to add the same index"
        ignored = record(
            130, "Execute DDL failed, but error can be ignored", startTs=START_TS, ddl=ADD_INDEX, error=error
        )
        self.assertEqual(self.run_on(classic(ADD_INDEX, LOST) + ignored).rules("error", "warning"), set())

    def test_duplicates_show_without_a_log_and_only_downstream(self):
        sql = "ALTER TABLE `t` ADD INDEX(`a`)"
        export = self.write("jobs.tsv", downstream(sql, "synced", "synced", kind="add index")[0].as_rows(query=True))
        self.assertIn(
            "SHOW INDEX FROM `test`.`t`", check("--downstream", export).finding("cdc-ddl-duplicate")["remedy"]
        )
        self.assertEqual(check(export).findings(), [])

    def test_a_background_index_that_fails_is_lost(self):
        more = {"changefeedID": "default/feed", "commitTs": COMMIT_TS, "ddl": ADD_INDEX}
        log = classic(ADD_INDEX) + record(10, "async add index ddl is still running", **more)
        log += record(10, "Execute DDL succeeded", "ddl_sink.go", **FEED, DDL=ADD_INDEX)
        for end, expected in (("failed", [("error", "observed")]), ("done", []), ("start", [("warning", "possible")])):
            run = self.run_on(log + record(99, f"async exec add index ddl {end}", **more))
            self.assertEqual([(finding["severity"], finding["certainty"]) for finding in run.findings()], expected)

    def test_a_rejection_counts_only_without_a_later_success(self):
        log = classic(MODIFY, "Error 1105 (HY000): busy")
        self.assertEqual(self.run_on(log).finding("cdc-ddl-rejected")["data"]["downstream"], "failed")
        self.assertEqual(self.run_on(log + record(130, "Exec DDL succeeded", sql=MODIFY, **FEED)).findings(), [])

    def test_the_case_file_and_the_timeline(self):
        export = self.write("jobs.tsv", downstream(MODIFY, "running", "queueing")[0].as_rows(query=True, zone_hours=8))
        case = self.folder / "case.db"
        first = check(self.write("cdc.log", classic(MODIFY, LOST, LOST)), "--downstream", export, "--case", case)
        self.assertEqual(check(case).findings(), first.findings())
        self.assertRegex(
            brlint("timeline", case, "--format", "json").stdout, r"(?s)is sent downstream.*a try fails.*a copy"
        )


class Forecast(TestCase):
    def rules_for(self, cluster, *options):
        return check(self.write("history.json", cluster.as_json()), "--drainer", "none", *options).rules("warning")

    def test_a_slow_ddl_matters_unless_ticdc_waits(self):
        cluster = Cluster()
        cluster.create(T)
        cluster.alter(T, "modify column", seconds=300)
        for options, is_slow in (
            ("", False),
            ("--cdc v8.5.7", True),
            ("--cdc v8.5.7 --cdc-arch new", False),
            ("--cdc v8.5.7 --cdc-arch new --sink-uri mysql://host:3306/", True),
            ("--cdc v9.0.0-beta.1", True),
            ("--cdc v26.3.0", False),
            ("--cdc v7.5.3 --sink-uri tidb://host/?read-timeout=10m", False),
            ("--cdc v7.1.0 --sink-uri tidb://host/?read-timeout=10m", True),
            ("--cdc v7.5.3 --sink-uri kafka://host/topic", False),
        ):
            self.assertEqual("cdc-ddl-slow" in self.rules_for(cluster, *options.split()), is_slow, options)

    def test_the_sinks_timeout_comes_from_the_log(self):
        cluster = Cluster()
        cluster.create(T)
        cluster.alter(T, "modify column", seconds=30)
        info = json.dumps({"sink-uri": "mysql://root:xxxxx@host:3306/?read-timeout=10s", "state": "normal"})
        log = self.write("cdc.log", banner("v7.5.3") + record(0, "changefeed initialized", **FEED, info=info))
        self.assertEqual(self.rules_for(cluster, log), {"cdc-ddl-slow"})

    def test_only_a_named_index_is_safe_in_the_background(self):
        for query, release, is_slow in (
            (ADD_INDEX, "v7.5.3", False),
            (ADD_INDEX, "v6.5.5", True),
            ("alter table t add index (a)", "v7.5.3", True),
        ):
            cluster = Cluster()
            cluster.create(T)
            cluster.alter(T, "add index", seconds=300, query=query)
            self.assertEqual(self.rules_for(cluster, "--cdc", release), {"cdc-ddl-slow"} if is_slow else set())

    def test_batches_are_dropped_or_counted_by_release(self):
        for statements, release, is_bad in (
            ("ab", "v8.1.2", True),
            ("ab", "v8.5.3", False),
            ("abcd", "v8.5.3", True),
            ("abcd", "v8.3.0", False),
        ):
            cluster = Cluster()
            cluster.batch("test", "ab", statements=statements)
            self.assertEqual(self.rules_for(cluster, "--cdc", release), {"cdc-batch-create"} if is_bad else set())

    def test_a_changefeed_that_starts_after_a_job_never_meets_it(self):
        cluster = Cluster()
        cluster.batch("test", "ab")
        cluster.job("flashback cluster")
        for start, rules in ((START_MS, {"cdc-batch-create", "cdc-flashback"}), (SENT_MS, set())):
            status = {
                "id": "feed",
                "state": "normal",
                "sink_uri": "tidb://u:hunter2@h/",
                "start_ts": tso(start),
                "checkpoint_tso": tso(start),
            }
            path = self.write("feed.json", json.dumps(status))
            self.assertEqual(self.rules_for(cluster, path, "--cdc", "v7.5.3", "--case", self.folder / "case.db"), rules)
            self.assertNotIn(b"hunter2", (self.folder / "case.db").read_bytes())

    def test_a_planned_restore_is_dropped_by_an_old_release(self):
        backup = RECORDED / "backups" / "small"
        self.assertEqual(len(check(backup, "--cdc", "v6.5.2").finding("cdc-batch-create")["tables"]), 14)
        self.assertEqual(check(backup, "--cdc", "v8.5.3").findings("cdc-batch-create"), [])


class PublicReports(TestCase):
    def report(self, number):
        return next(shared_data("reports/consumers").glob(f"{number:02}-*"))

    def test_findings(self):
        for number, rule, data in (
            (
                2,
                "cdc-ddl-resent",
                {
                    "changefeed": "primaryToSecondary",
                    "state": "failed",
                    "tries": 20,
                    "checkpoint_ts": "461489208569102374",
                    "ddl": None,
                },
            ),
            (3, "cdc-ddl-rejected", {"error_code": 1567, "start_ts": "440288719245410374", "changefeed": None}),
            (9, "cdc-ddl-rejected", {"error_code": 1049}),
            (10, "cdc-ddl-rejected", {"error_code": 1064, "changefeed": "test-cdc-7101"}),
            (
                13,
                "cdc-batch-create",
                {"changefeed": "cdc-ddl-coverage-sync-1", "state": "failed", "checkpoint_ts": "453921084696952885"},
            ),
            (15, "changefeed-present", {}),
            (17, "changefeed-present", {}),
            (19, "cdc-ddl-rejected", {"error_code": 1146, "namespace": "default", "changefeed": "changefeed-tidb-2"}),
        ):
            with self.subTest(number):
                run = check(self.report(number))
                self.assertEqual((run.rules("error"), run.finding(rule)["certainty"]), ({rule}, "observed"))
                self.assertEqual({key: run.finding(rule)["data"][key] for key in data}, data)
        self.assertEqual(table_names(check(self.report(19)).finding("cdc-ddl-rejected")), {"None.t533be584"})

    def test_lines_that_prove_no_rule(self):
        for number in (6, 11, 12, 26):
            run = check(self.report(number))
            self.assertEqual((run.code, run.rules("error", "warning")), (0, set()), number)
            self.assertNotIn(LOST, run.stdout)
        self.assertEqual(check(self.report(11)).finding("changefeed-error")["data"]["tries"], 2)
        self.assertEqual(check(self.report(12)).finding("changefeed-error")["data"]["tries"], 20)
        self.assertEqual(check(self.report(5)).code, 0)
        self.assertEqual(check("--downstream", self.report(28)).findings(), [])

"""`facts-sql`, and reading its output back."""

import json
import sqlite3

import facts_builder as facts
from harness import RECORDED, ROOT, TestCase, brlint, check, table_names

LOSSY = "small-v6.5.2-low-limit"
BACKUP = RECORDED / "backups/features-v6.5.2"


class Script(TestCase):
    def test_it_only_reads(self):
        for options in ((), ("--downstream",)):
            self.assertEqual({statement.split()[0] for statement in facts.statements(*options)}, {"SELECT", "SHOW"})

    def test_each_release_gets_the_queries_that_it_has(self):
        for words, before, since in (
            ("placement_policies", "v5.4.3", "v6.0.0"),
            ("tidb_ddl_history", "v6.1.7", "v6.2.0"),
            ("SHOW DRAINER STATUS", "v8.4.0", "v8.3.0"),
        ):
            self.assertNotIn(words, brlint("facts-sql", "--target", before).stdout)
            self.assertIn(words, brlint("facts-sql", "--target", since).stdout)
            self.assertIn(words, brlint("facts-sql").stdout)

    def test_the_downstream_is_asked_only_for_jobs_clock_and_grants(self):
        queries = [text for text in facts.statements("--downstream") if "brlint_marker" not in text]
        self.assertEqual(len(queries), 3)
        for query, words in zip(queries, ("NOW(6)", "SHOW GRANTS", "information_schema.ddl_jobs"), strict=True):
            self.assertIn(words, query)

    def test_the_script_itself_is_refused(self):
        run = brlint("check", self.write("facts.sql", brlint("facts-sql").stdout))
        self.assertEqual(run.code, 2)
        self.assertIn("this is the script", run.stderr)


class Output(TestCase):
    def run_on(self, *paths, restore="features-v6.5.2", fresh=True, changes=None, **options):
        text = facts.run_script(facts.cluster_after(restore, fresh) | (changes or {}), **options)
        return check(self.write("facts.txt", text), *paths)

    def assert_finds_the_loss(self, run):
        expected = json.loads((RECORDED / "restores" / LOSSY / "expected.json").read_text())
        self.assertEqual(table_names(run.finding("history-missing-create")), set(expected["lost"]))
        self.assertEqual(run.finding("history-cancelled-create")["jobs"], expected["cancelled_jobs"])
        self.assertEqual(
            (run.code, run.assumption("target")["value"], run.status("facts-incomplete")), (1, "v6.5.2", "passed")
        )

    def test_one_export_proves_lost_history_in_every_style(self):
        for style in facts.STYLES:
            with self.subTest(style=style):
                self.assert_finds_the_loss(self.run_on(restore=LOSSY, fresh=False, style=style))

    def test_what_the_real_client_printed(self):
        paths = sorted((ROOT / "fixtures/facts").glob("*.zst"))
        self.assertEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path=path.name):
                self.assert_finds_the_loss(check(path))

    def test_a_healthy_cluster_is_clean(self):
        for restore in ("features-v6.5.2", "features-v8.5.3"):
            run = self.run_on(restore=restore, fresh=False)
            self.assertEqual((run.code, run.rules(), run.status("history-missing-create")), (0, set(), "passed"))

    def test_an_empty_result_differs_from_a_failed_one(self):
        rule = "placement-policy-shadowed"
        for style in facts.STYLES:
            self.assertEqual(self.run_on(BACKUP, style=style).status(rule), "passed")
            for options in ({}, {"counts_errors": False}, {"shows_errors": True}):
                with self.subTest(style=style, **options):
                    run = self.run_on(BACKUP, changes={"policies": facts.FAILS}, style=style, **options)
                    reason = next(item["reason"] for item in run.json["checks"] if item["rule"] == rule)
                    self.assertEqual((run.code, reason), (0, "needs the query 'policies' of facts-sql, which failed"))

    def test_a_failed_essential_query_is_inconclusive(self):
        for name in ("version", "history", "databases", "tables"):
            run = self.run_on(changes={name: facts.FAILS})
            self.assertEqual(run.code, 3)
            self.assertIn(f"'{name}' failed", run.finding("facts-incomplete")["message"])

    def test_a_client_that_stopped_at_an_error(self):
        run = self.run_on(changes={"drainers": facts.FAILS}, force=False)
        self.assertEqual(run.code, 3)
        self.assertIn("--force", run.finding("facts-incomplete")["message"])

    def test_no_cut_is_clean_or_raises_an_error(self):
        for style in facts.STYLES:
            lines = facts.run_script(facts.cluster_after("features-v6.5.2", True), style).splitlines(keepends=True)
            last = max(n for n, line in enumerate(lines) if "end facts" in line)
            for count in (*range(4, last, last // 25), last - 1, last):
                with self.subTest(style=style, count=count):
                    run = check(BACKUP, self.write("facts.txt", "".join(lines[:count])), "--phase", "before")
                    self.assertEqual((run.code, run.rules("error")), (3, set()))

    def test_rows_taken_out_are_noticed(self):
        text = facts.run_script(facts.cluster_after("features-v6.5.2"))
        run = check(
            BACKUP,
            self.write("facts.txt", text.replace("\nshop\tints\t", "\n# shop\tints\t", 1)),
            "-f",
            "shop.ints",
            "--phase",
            "before",
        )
        self.assertEqual((run.code, run.status("table-exists")), (3, "skipped"))
        self.assertIn("fewer than its end marker counts", run.finding("facts-incomplete")["message"])

    def test_a_user_who_sees_only_some_databases(self):
        for grants, code in (
            (["USAGE ON *.*", "SELECT ON `shop`.*", "BACKUP_ADMIN ON *.*"], 3),
            (["SELECT,PROCESS ON *.*"], 0),
        ):
            rows = [[f"GRANT {grant} TO 'dba'@'%'"] for grant in grants]
            self.assertEqual(self.run_on(changes={"grants": (["Grants for User"], rows)}).code, code)

    def test_output_without_column_names(self):
        text = "begin facts\nbegin version\n5.7.25-TiDB-v6.5.2\t2026-12-25 15:00:00\t08:00:00\nend version rows=1 errors=0\n"
        self.assertIn("without -N", check(self.write("facts.txt", text)).finding("facts-incomplete")["message"])

    def test_the_entry_limit_and_a_drainer_reach_the_prediction(self):
        changes = {
            "config": facts.config({"tidb performance.txn-entry-size-limit": 12582912}),
            "drainers": (
                facts.DRAINER_COLUMNS,
                [["d1:8249", "d1:8249", "online", 450000000000000000, "2026-12-25 15:00:00"]],
            ),
        }
        run = self.run_on(RECORDED / "backups/erp.tar.zst", changes=changes)
        self.assertEqual(run.assumption("txn-entry-size-limit")["value"], 12582912)
        self.assertEqual(run.rules("error", "warning"), {"restore-not-replicated"})

    def test_a_downstream_never_describes_the_target(self):
        answers = facts.cluster_after("features-v8.5.3") | {"settings": facts.settings("False")}
        answers["grants"] = (
            ["Grants for cdc@%"],
            [["GRANT SELECT ON *.* TO 'cdc'@'%' IDENTIFIED BY PASSWORD '*0123ABCD'"]],
        )
        case = self.folder / "case.db"
        run = check(BACKUP, "--downstream", self.write("facts.txt", facts.run_script(answers)), "--case", case)
        self.assertEqual((run.code, run.assumption("target")["value"]), (0, "v6.5.2"))
        self.assertEqual(
            {run.status(rule) for rule in ("table-exists", "new-collation-mismatch", "disk-space")}, {"skipped"}
        )
        database = sqlite3.connect(case)
        self.addCleanup(database.close)
        kept = dict(database.execute("SELECT name, value FROM cluster_facts"))
        self.assertEqual((kept["grant"], kept["utc_offset"]), ("GRANT SELECT ON *.*", "08:00:00"))

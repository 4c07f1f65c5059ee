"""One history gives the same jobs and findings in every form in which people bring it."""

import base64
import json
import random
from datetime import datetime

import export_forms
from export_forms import ENCODINGS, FORMS, batch, box
from harness import RECORDED, check, read_bytes
from history_case import EXPORTS, JOB_COLUMNS, JOB_ROWS, TABLE_COLUMNS, TABLE_ROWS, HistoryTest

TABLES = EXPORTS / "tables.tsv"
CHURN = RECORDED / "replay" / "churn"
WHOLE_JOBS = (
    "SELECT id, type, state, db_name, table_name, schema_id, table_id, created_ts, started_ts, finished_ts, query_hash"
    " FROM jobs ORDER BY id"
)
TIMES = "SELECT CAST(created_ts AS INTEGER) >> 18, CAST(finished_ts AS INTEGER) >> 18 FROM jobs ORDER BY id"
AWKWARD_QUERIES = [
    "alter table 订单 comment '甲 | 乙'",
    "create table t (\n  a int default (1 |\n| 2),\n\tb text comment 'it''s \"x\", y; z'\n)",
    "alter table t comment '<b>&amp;</b> | x |'",
    "alter table t comment 'C:\\new'",
]


def with_changed(column, change):
    at = JOB_COLUMNS.index(column)
    return [[*row[:at], change(row[at]), *row[at + 1 :]] for row in JOB_ROWS]


def with_times(spelling, day=25):
    def respell(cell):
        return spelling(datetime.fromisoformat(cell).replace(month=3, day=day, second=0))

    return [[*row[:8], *map(respell, row[8:11]), *row[11:]] for row in JOB_ROWS]


class RecordedExports(HistoryTest):
    def test_every_recorded_form_has_the_same_jobs(self):
        for folder in sorted((RECORDED / "exports").iterdir()):
            expected = json.loads((folder / "expected.json").read_text())
            reference = self.read(folder / "admin-show.tsv", folder / "tables.tsv")
            self.assertEqual(len(reference.jobs), expected["jobs"])
            self.assertEqual([job[0] for job in reference.jobs if job[2] == "cancelled"], expected["cancelled_jobs"])
            whole = [path for name in ("admin-show.*", "ddl-jobs.*", "history-table.*") for path in folder.glob(name)]
            exports = [[path] for path in whole if "last-10" not in path.name]
            exports += [[folder / "ddl-history.json.zst"], sorted(folder.glob("ddl-history.page-*"))]
            for paths in exports:
                with self.subTest(paths[0].relative_to(RECORDED)):
                    reading = self.read(*paths, folder / "tables.tsv")
                    self.assertEqual((reading.jobs, reading.problems), (reference.jobs, []))
                    self.assertEqual(reading.run.rules("error"), reference.run.rules("error"))

    def test_a_query_has_one_hash_in_every_recorded_form(self):
        names = ("ddl-history.json.zst", "ddl-jobs.tsv.zst", "ddl-jobs.box.txt.zst", "ddl-jobs.vertical.txt.zst")
        hashes = [self.read(EXPORTS / name).rows("SELECT id, query_hash FROM jobs ORDER BY id") for name in names]
        self.assertEqual(hashes, [hashes[0]] * len(names))
        self.assertGreater(len({query for _, query in hashes[0]}), 40)

    def test_a_case_file_gives_the_report_again(self):
        reading = self.read(EXPORTS / "ddl-history.page-1.json.zst", EXPORTS / "admin-show.xml", TABLES)
        self.assertEqual(check(reading.path).findings(), reading.run.findings())


class WrittenForms(HistoryTest):
    def test_any_form_encoding_and_column_order_gives_the_same_findings(self):
        chance = random.Random(10)
        columns = [*JOB_COLUMNS, "QUERY"]
        rows = [[*row, chance.choice(AWKWARD_QUERIES)] for row in with_changed("TABLE_NAME", self.in_chinese)]
        tables = [[db, self.in_chinese(name), table_id] for db, name, table_id in TABLE_ROWS]
        reference = self.read(batch(columns, rows), batch(TABLE_COLUMNS, tables))
        self.assertIn(("test", "订单表", 90), reference.tables)
        for form, write in FORMS.items():
            for encoding, encode in ENCODINGS.items():
                order = (
                    chance.sample(range(len(columns)), len(columns)) if chance.random() < 0.7 else range(len(columns))
                )
                spell = chance.choice([str.upper, str.lower, lambda name: name.replace("_", " ").title()])
                with self.subTest(form=form, encoding=encoding, order=order):
                    history = write([spell(columns[i]) for i in order], [[row[i] for i in order] for row in rows])
                    reading = self.read(encode(history), encode(write(list(map(spell, TABLE_COLUMNS)), tables)))
                    self.assertEqual(reading.problems, [])
                    self.assertEqual(reading.rows(WHOLE_JOBS), reference.rows(WHOLE_JOBS))
                    self.assertEqual(reading.tables, reference.tables)
                    self.assertEqual(reading.outcome, reference.outcome)

    @staticmethod
    def in_chinese(name):
        return {"a5": "订单表", "a4": "甲|乙"}.get(name, name)

    def test_what_surrounds_a_result_does_not_count(self):
        reference = self.read(EXPORTS / "admin-show.tsv", TABLES)
        table, lines = box(JOB_COLUMNS, JOB_ROWS), batch(JOB_COLUMNS, JOB_ROWS)
        texts = {
            "session": f"Welcome\nmysql> admin show\n    -> ddl jobs 1000;\n{table}49 rows in set (0.01 sec)\n\nmysql> ",
            "title": f"DDL jobs, prod\n\n# exported by ops\n{lines}\n\nchecked on Friday\n",
            "blank rows": lines.replace("\n", "\n\t\t\t\n"),
            "blank lines in a box": table.replace("\n", "\n\n"),
            "quoted message": "".join(f"> {line}\n" for line in table.splitlines()),
            "fence": f"```\n{lines}```\n",
            "colours": table.replace("cancelled", "\x1b[31mcancelled\x1b[0m"),
            "collapsed spaces": "\n".join(" ".join(line.split()) for line in table.splitlines()),
            "no-break spaces": table.replace(" ", "\u00a0"),
            "old Mac": lines.replace("\n", "\r"),
            "no header": lines.split("\n", 1)[1],
            "boxes that share a rule": table + table.split("\n", 1)[1],
            "a rule after each row": table.replace("synced    |\n", "synced    |\n" + table.split("\n")[0] + "\n"),
            "twice": lines + lines,
        }
        for name, text in texts.items():
            with self.subTest(name):
                reading = self.read(text, TABLES)
                self.assertEqual((reading.jobs, reading.outcome), (reference.jobs, reference.outcome))

    def test_raw_batch_output_keeps_a_query_of_several_lines(self):
        rows = [[*row, AWKWARD_QUERIES[1]] for row in JOB_ROWS]
        raw, escaped = (self.read(write([*JOB_COLUMNS, "QUERY"], rows)) for write in (export_forms.raw_batch, batch))
        self.assertEqual((raw.rows(WHOLE_JOBS), raw.problems), (escaped.rows(WHOLE_JOBS), []))

    def test_columns_that_no_verdict_needs_may_be_left_out(self):
        reference = self.read(EXPORTS / "admin-show.tsv", TABLES)
        for absent in (
            {"SCHEMA_STATE", "ROW_COUNT", "CREATE_TIME", "START_TIME", "END_TIME"},
            {"SCHEMA_ID"},
            {"TABLE_ID"},
        ):
            kept = [i for i, name in enumerate(JOB_COLUMNS) if name not in absent]
            with self.subTest(absent):
                reading = self.read(
                    batch([JOB_COLUMNS[i] for i in kept], [[r[i] for i in kept] for r in JOB_ROWS]), TABLES
                )
                for rule in ("history-missing-create", "history-cancelled-create"):
                    self.assertEqual(reading.run.finding(rule)["tables"], reference.run.finding(rule)["tables"])

    def test_ids_may_have_thousands_separators(self):
        for mark in (",", ".", "\u00a0", "'"):
            rows = with_changed("JOB_ID", lambda job, mark=mark: f"{job + 1234000:,}".replace(",", mark))
            reading = self.read(FORMS["csv"](JOB_COLUMNS, rows))
            self.assertEqual([job[0] for job in reading.jobs], sorted(row[0] + 1234000 for row in JOB_ROWS))

    def test_dates_may_be_spelt_in_other_ways(self):
        expected = self.read(batch(JOB_COLUMNS, with_times(str))).rows(TIMES)
        for pattern in (
            "%d/%m/%Y %H:%M",
            "%-m/%-d/%y %-I:%M:%S %p",
            "%d.%m.%Y %H:%M:%S",
            "%Y/%-m/%-d %H:%M",
            "%b %d, %Y %I:%M %p",
            "%Y年%-m月%-d日 %H:%M",
            "%Y-%m-%dT%H:%M:%SZ",
        ):
            with self.subTest(pattern):
                reading = self.read(
                    batch(JOB_COLUMNS, with_times(lambda time, pattern=pattern: time.strftime(pattern)))
                )
                self.assertEqual((reading.rows(TIMES), reading.problems), (expected, []))

    def test_one_telling_date_settles_the_order_of_the_others(self):
        def rows(spelling):
            return with_times(spelling, day=4)[:-1] + with_times(spelling)[-1:]

        day_first = self.read(batch(JOB_COLUMNS, rows(lambda time: time.strftime("%d/%m/%Y %H:%M"))))
        self.assertEqual(day_first.rows(TIMES), self.read(batch(JOB_COLUMNS, rows(str))).rows(TIMES))
        doubtful = with_times(lambda time: time.strftime("%d/%m/%Y %H:%M"), day=4)
        self.assert_flawed(batch(JOB_COLUMNS, doubtful), "whether the day or the month comes first")


class WholeJobs(HistoryTest):
    def setUp(self):
        super().setUp()
        self.jobs = json.loads(read_bytes(CHURN / "history.json.zst"))
        self.reference = self.read(CHURN / "history.json.zst", CHURN / "tables.tsv")

    def assert_same(self, content):
        reading = self.read(content, CHURN / "tables.tsv")
        self.assertEqual((reading.rows(WHOLE_JOBS), reading.problems), (self.reference.rows(WHOLE_JOBS), []))
        self.assertEqual(reading.outcome, self.reference.outcome)

    def test_job_meta_may_be_raw_hex_or_base64(self):
        spellings = {
            "raw": str,
            "0x": lambda meta: "0x" + meta.encode().hex().upper(),
            "hex": lambda meta: meta.encode().hex(),
            "base64": lambda meta: base64.encodebytes(meta.encode()).decode(),
        }
        for name, spell in spellings.items():
            rows = [[job["id"], spell(json.dumps(job, separators=(",", ":"))), "app"] for job in self.jobs]
            for form, write in {**FORMS, **({"raw": export_forms.raw_batch} if name == "raw" else {})}.items():
                with self.subTest(spelling=name, form=form):
                    self.assert_same(write(["job_id", "job_meta", "db_name"], rows))

    def test_dumpling_sql_needs_no_column_list(self):
        values = ",\n".join(f"({job['id']},x'{json.dumps(job).encode().hex()}','app',NULL)" for job in self.jobs)
        self.assert_same(f"/*!40101 SET NAMES binary*/;\nINSERT INTO `tidb_ddl_history` VALUES\n{values};\n")

    def test_json_may_come_in_pages_in_lines_or_with_keys_in_any_order(self):
        pages = json.dumps(self.jobs[20:][::-1], indent=1), json.dumps(self.jobs[:20][::-1], indent=1), "[]"
        self.assert_same("".join(pages))
        self.assert_same("".join(f"$ curl http://127.0.0.1:10080/ddl/history\n{page}\n" for page in pages))
        self.assert_same("".join(json.dumps(job) + "\n" for job in self.jobs))
        self.assert_same(json.dumps(self.jobs, sort_keys=True).encode("utf-16"))

    def test_overlapping_exports_count_each_job_once(self):
        reading = self.read(
            json.dumps(self.jobs[:30]) + json.dumps(self.jobs[10:]), CHURN / "jobs.txt", CHURN / "tables.tsv"
        )
        self.assertEqual(
            reading.column("SELECT number FROM input_properties WHERE name = 'jobs'"), [len(self.jobs)] * 2
        )
        self.assertEqual(reading.outcome, self.reference.outcome)

    def test_renames_and_truncates_keep_both_sides(self):
        self.assertEqual(self.reference.rows("SELECT table_id, info_table_id FROM jobs WHERE type = 11"), [(85, 87)])
        self.assertEqual(
            self.reference.rows("SELECT role, table_name FROM job_names"),
            [("renamed-from", "b"), ("renamed-to", "c"), ("submitted", "b")],
        )

    def test_a_flashback_keeps_the_tables_that_it_brought_back(self):
        reading = self.read(RECORDED / "replay" / "flashback-database" / "history.json.zst")
        self.assertEqual(reading.rows("SELECT role, table_name, table_id FROM job_names"), [("recovered", "a", 82)])

    def test_a_cancelled_batch_keeps_its_error_and_the_names_in_its_query(self):
        reading = self.read(EXPORTS / "ddl-history.json.zst")
        self.assertEqual(
            reading.rows(
                "SELECT error_code, statement_count FROM jobs JOIN job_details d ON d.row = detail WHERE jobs.id = 115"
            ),
            [(8025, 9)],
        )
        self.assertEqual(
            reading.column("SELECT n.table_name FROM job_names n JOIN jobs j ON j.row = job WHERE j.id = 115"),
            ["a1", "a2", "a", "a7", "a6", "a3", "a4", "a8", "a5"],
        )

    def test_a_password_in_a_query_is_not_kept(self):
        reading = self.read(batch([*JOB_COLUMNS, "QUERY"], [[*JOB_ROWS[1], "create user u identified by 'hunter2'"]]))
        self.assertNotIn(b"hunter2", reading.path.read_bytes())

"""An export that has lost data names the cause, and is never clean."""

import json
import random

from export_forms import FORMS, batch, box, vertical
from harness import RECORDED, check, read_bytes, shared_data
from history_case import EXPORTS, JOB_COLUMNS, JOB_ROWS, TABLE_COLUMNS, TABLE_ROWS, HistoryTest

HEALTHY = [row for row in JOB_ROWS if row[0] < 100]


def with_cell(column, value):
    rows = [list(row) for row in HEALTHY]
    rows[1][JOB_COLUMNS.index(column)] = value
    return batch(JOB_COLUMNS, rows)


def without_lines(text, start, count=1, instead=()):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:start], *instead, *lines[start + count :]])


class Damage(HistoryTest):
    def test_the_undamaged_history_is_clean(self):
        self.assertEqual(self.read(batch(JOB_COLUMNS, HEALTHY)).run.code, 0)

    def test_a_bad_value_is_named_with_its_line(self):
        for column, value, cause in (
            ("JOB_ID", "1.23E+05", 'JOB_ID "1.23E+05" was rounded'),
            ("TABLE_ID", "n/a", 'TABLE_ID "n/a" is not a whole number'),
            ("SCHEMA_ID", "", 'SCHEMA_ID "" is empty'),
            ("STATE", "canc", 'STATE "canc" is no state'),
            ("JOB_TYPE", "create tab", 'JOB_TYPE "create tab" is no type'),
            ("END_TIME", "########", 'END_TIME "########" is not a date'),
            ("TABLE_NAME", "???", "lost characters"),
        ):
            with self.subTest(column):
                self.assertEqual(self.assert_flawed(with_cell(column, value), cause).problems[0][0], 3)

    def test_a_type_of_a_later_release_is_no_damage(self):
        self.assertEqual(self.read(with_cell("JOB_TYPE", "alter table colour")).problems, [])

    def test_a_name_in_an_unknown_encoding(self):
        self.assert_flawed(with_cell("TABLE_NAME", "crème").encode("latin-1"), "neither UTF-8 nor GBK")

    def test_a_missing_column_is_named(self):
        for name in ("STATE", "JOB_TYPE", "JOB_ID", "TABLE_NAME", "DB_NAME"):
            at = JOB_COLUMNS.index(name)
            columns, *rows = (row[:at] + row[at + 1 :] for row in [JOB_COLUMNS, *HEALTHY])
            with self.subTest(name):
                self.assertEqual(self.assert_flawed(batch(columns, rows), f"the column {name} is missing").run.code, 3)

    def test_rows_that_were_taken_out(self):
        table = box(JOB_COLUMNS, HEALTHY)
        self.assert_flawed(without_lines(table, 5, 3, ["...\n"]), "rows are left out")
        self.assert_flawed(without_lines(table, 5) + f"{len(HEALTHY)} rows in set (0.1 sec)\n", "counted more rows")
        self.assert_flawed(without_lines(batch(JOB_COLUMNS, HEALTHY), 5, 3, ["[…]\n"]), "rows are left out")
        self.assert_flawed(without_lines(vertical(JOB_COLUMNS, HEALTHY), 13, 13), "row numbers skip")

    def test_a_remark_between_rows_may_stand_for_rows(self):
        for form in ("box", "batch", "csv", "markdown"):
            with self.subTest(form):
                text = without_lines(FORMS[form](JOB_COLUMNS, HEALTHY), 5, 3, ["and so on\n"])
                self.assert_flawed(text, "is not a row")

    def test_a_wrapped_log_that_names_columns_is_no_export(self):
        log = read_bytes(RECORDED / "restores" / "small-v6.5.2-low-limit" / "tidb.log.zst").decode()
        for width in (33, 57, 72, 97, 100):
            wrapped = "".join(
                line[at : at + width] + "\n" for line in log.splitlines() for at in range(0, len(line), width)
            )
            self.assertEqual({item["kind"] for item in check("-", stdin=wrapped).json["inputs"]}, {"tidb-log"})

    def test_tabs_that_became_spaces(self):
        self.assert_flawed(batch(JOB_COLUMNS, HEALTHY).expandtabs(), "spaces stand where tabs were")

    def test_no_cut_inside_a_row_is_clean(self):
        """Oldest first, so that what is left still reaches back to the bootstrap."""
        chance = random.Random(3)
        for form, write in FORMS.items():
            text = write(JOB_COLUMNS, HEALTHY[::-1])
            for _ in range(12):
                last = text.index("synced", chance.randrange(len(text) // 2, len(text) * 9 // 10))
                cut = text[: last + chance.randrange(-75, len("synced"))]
                with self.subTest(form=form, end=cut[-50:]):
                    self.assertEqual(check("-", stdin=cut).code, 3)

    def test_no_cut_of_json_is_clean(self):
        text = read_bytes(RECORDED / "replay" / "churn" / "history.json.zst").decode()
        for length in [*random.Random(4).sample(range(5000, len(text) - 2), 12), text.rindex("}") + 1]:
            with self.subTest(length):
                reading = self.assert_flawed(text[:length], "the JSON is cut")
                self.assertEqual(reading.problems[0][0], text[:length].count("\n") + 1)

    def test_json_that_lacks_its_start(self):
        text = (EXPORTS / "ddl-history.page-2.json").read_text()
        self.assert_flawed(text[text.index("\n },") + 1 :], "the start of the array is missing")
        self.assert_flawed(text.replace('"type": 3', '"type": NaN', 1), "the JSON is")

    def test_job_meta_that_a_gui_cut_or_hid(self):
        meta = json.dumps(json.loads(read_bytes(EXPORTS / "ddl-history.page-2.json"))[0])
        self.assert_flawed(batch(["job_id", "job_meta"], [[39, meta[:255]]]), "job_meta is cut after 255 bytes")
        self.assert_flawed(batch(["job_id", "job_meta"], [[39, "[BLOB]"]]), "placeholder")

    def test_exports_of_two_clusters_do_not_merge_in_silence(self):
        run = check(EXPORTS / "admin-show.tsv", RECORDED / "exports" / "incident-v8.5.3" / "admin-show.tsv")
        self.assertIn("different clusters", json.dumps(run.findings("history-incomplete")))

    def test_a_statement_shows_that_jobs_were_picked(self):
        for statement, rows, expected in (
            ("admin show ddl jobs 1000", HEALTHY, (0, 0)),
            ("admin show ddl jobs 1000 where state = 'synced'", HEALTHY, (1, 0)),
            ("select * from information_schema.ddl_jobs limit 5, 100", HEALTHY, (0, 1)),
            (f"select * from information_schema.ddl_jobs order by job_id limit {len(HEALTHY)}", HEALTHY[::-1], (0, 1)),
        ):
            with self.subTest(statement):
                reading = self.read(f"mysql> {statement};\n{box(JOB_COLUMNS, rows)}")
                self.assertEqual(reading.rows("SELECT is_filtered, skips_newest FROM history_exports"), [expected])
                self.assertEqual(reading.run.code, 3 if any(expected) else 0)

    def test_a_damaged_table_list(self):
        self.assert_flawed(box(TABLE_COLUMNS, TABLE_ROWS)[:-200], "a row is cut")
        self.assert_flawed(batch(TABLE_COLUMNS, [["app", "t", "1.2E+06"]]), "was rounded")
        self.assert_flawed(batch(TABLE_COLUMNS[::2], [["app", 7]]), "the column TABLE_NAME is missing")
        self.assert_flawed(batch(TABLE_COLUMNS[1:], [["t", 7]]), "the column TABLE_SCHEMA is missing")


class PublicReports(HistoryTest):
    def test_each_gives_its_whole_rows(self):
        for number, ids, is_flawed in (
            ("01", [75, 77, 79, 115, 117, 121, 123, 133, 141, 144], False),
            ("51", [59, 60, 62, 64], True),
            ("52", [1130], False),
            ("53", [4, 6], True),
            ("55", [44, 45, 46, 47, 48], True),
            ("56", [], True),
        ):
            with self.subTest(number):
                reading = self.read(next(shared_data("reports/restore").glob(f"{number}-*")))
                self.assertEqual(([job[0] for job in reading.jobs], bool(reading.problems)), (ids, is_flawed))
                self.assertNotIn("unknown", [job[2] for job in reading.jobs])
                self.assertNotEqual(reading.run.code, 0)

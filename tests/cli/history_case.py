"""Runs `check` on history exports, and shows what it read through the case file."""

import sqlite3
from contextlib import closing

from export_forms import read_batch
from harness import RECORDED, TestCase, check

EXPORTS = RECORDED / "exports" / "incident-v6.5.2"
JOB_COLUMNS, JOB_ROWS = read_batch((EXPORTS / "admin-show.tsv").read_text())
TABLE_COLUMNS, TABLE_ROWS = read_batch((EXPORTS / "tables.tsv").read_text())


class Reading:
    def __init__(self, path, run):
        self.path, self.run = path, run

    def rows(self, sql):
        with closing(sqlite3.connect(self.path)) as case:
            return case.execute(sql).fetchall()

    def column(self, sql):
        return [row[0] for row in self.rows(sql)]

    @property
    def jobs(self):
        """What every form shows of each job."""
        return self.rows(
            "SELECT DISTINCT id, type, state, schema_state, lower(db_name), schema_id, table_id FROM jobs ORDER BY id"
        )

    @property
    def tables(self):
        return self.rows("SELECT db_name, name, id FROM listed_tables ORDER BY 1, 2")

    @property
    def problems(self):
        return self.rows("SELECT line, cause FROM input_problems")

    @property
    def outcome(self):
        """The verdict and the findings, less the places in the input."""
        keys = ("rule", "severity", "certainty", "tables", "jobs")
        return self.run.code, [[finding[key] for key in keys] for finding in self.run.findings()]


class HistoryTest(TestCase):
    def read(self, *inputs):
        """Each input is a path, or the text or bytes of a file."""
        number = len(list(self.folder.iterdir()))
        paths = [
            self.write(f"input-{number}-{index}", item) if isinstance(item, str | bytes) else item
            for index, item in enumerate(inputs)
        ]
        case = self.folder / f"case-{number}.db"
        run = check(*paths, "--case", case, "--target", "v6.5.2")
        self.assertNotEqual(run.code, 2, run.stderr)
        return Reading(case, run)

    def assert_flawed(self, content, cause):
        reading = self.read(content)
        self.assertIn(cause, " ".join(cause for _, cause in reading.problems))
        self.assertNotEqual(reading.run.code, 0)
        self.assertIn(cause, reading.run.stdout.replace('\\"', '"'))
        return reading

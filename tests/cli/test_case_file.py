"""The case file gives back what the inputs gave, in this release and from earlier ones."""

import contextlib
import gzip
import json
import re
import sqlite3

from harness import RECORDED, ROOT, TestCase, brlint, check, read_bytes
from incidents import RESTORE, as_zip, incident_files, substance

STORED = ROOT / "fixtures" / "stored"


class CaseFile(TestCase):
    def save(self, *words):
        self.case = self.folder / "case.db"
        return check(*words, "--case", self.case)

    def query(self, sql, path=None):
        with contextlib.closing(sqlite3.connect(path or self.case, isolation_level=None)) as case:
            return case.execute(sql).fetchall()

    def test_check_and_timeline_give_the_same_bytes_from_it_alone(self):
        incident = self.write("incident.zip", as_zip(incident_files()))
        exports = RECORDED / "exports/incident-v6.5.2"
        for words in (
            [incident],
            [exports, "--drainer", "v6.5.2"],
            [RECORDED / "backups/erp.tar.zst", "-f", "finance.*", "--ddl-batch-size", "100"],
        ):
            with self.subTest(words):
                self.assertEqual(self.save(*words).stdout, check(self.case).stdout)
                self.assertEqual(brlint("timeline", *words).stdout, brlint("timeline", self.case).stdout)

    def test_it_is_read_from_a_pipe_and_when_compressed(self):
        first = self.save(RESTORE)
        self.assertEqual(check("-", stdin=self.case.read_bytes()).stdout, first.stdout)
        self.assertEqual(check(self.write("case.db.gz", gzip.compress(self.case.read_bytes()))).stdout, first.stdout)

    def test_it_combines_with_new_inputs_and_options(self):
        later = [RESTORE / "history.json.zst", RESTORE / "tables.tsv", RECORDED / "backups/small"]
        earlier = [RESTORE / "br.log.zst", RESTORE / "jobs.txt", RECORDED / "backups/incident.tar.zst"]
        self.save(*earlier, "--drainer", "v6.5.2")
        expected = substance(check(*earlier, *later, "--drainer", "none"))
        self.assertEqual(substance(check(self.case, *later, "--drainer", "none")), expected)
        self.assertEqual(substance(check(*later, self.case, "--drainer", "none")), expected)

    def test_the_views_answer_the_usual_questions(self):
        self.save(RESTORE, RECORDED / "backups/incident.tar.zst")
        lost = json.loads((RESTORE / "expected.json").read_text())
        names = self.query("SELECT db || '.' || name FROM affected_tables WHERE rule = 'history-missing-create'")
        self.assertEqual([name for (name,) in names], sorted(lost["lost"]))
        self.assertEqual([job for (job,) in self.query("SELECT job_id FROM cancelled_jobs")], lost["cancelled_jobs"])
        self.assertEqual(self.query("SELECT count(*) FROM table_sizes WHERE db = 'test'"), [(9,)])
        self.assertIn((115,), self.query("SELECT job_id FROM timeline WHERE level = 'error'"))

    def test_a_changed_cut_or_newer_file_is_refused(self):
        for sql, message in (
            ("DELETE FROM jobs WHERE id = 115", "table jobs was changed or damaged"),
            ("UPDATE jobs SET state = 'synced'", "table jobs was changed or damaged"),
            ("ALTER TABLE jobs ADD COLUMN future", "use a newer brlint"),
            ("PRAGMA user_version = 2", "use a newer brlint"),
        ):
            self.save(RESTORE / "jobs.txt")
            self.query(sql)
            run = brlint("check", self.case)
            self.assertEqual(run.code, 2)
            self.assertIn(message, run.stderr)
        self.save(RESTORE / "jobs.txt")
        self.assertIn("cut or damaged", brlint("check", self.write("cut.db", self.case.read_bytes()[:-5000])).stderr)

    def test_every_table_and_view_is_documented(self):
        self.save(RESTORE / "jobs.txt")
        documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/case-file.md").read_text()))
        self.assertEqual({name for (name,) in self.query("SELECT name FROM sqlite_master")} - documented, set())


class StoredByEarlierReleases(TestCase):
    """The files of fixtures/stored are never regenerated."""

    def test_a_version_1_case_file_opens_whole(self):
        run = check(STORED / "case-v1.db.zst", "--case", self.folder / "new.db")
        self.assertEqual(substance(run), substance(check(RESTORE, RECORDED / "backups/incident.tar.zst")))

        def columns(path):
            with contextlib.closing(sqlite3.connect(path)) as case:
                return set(case.execute("SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"))

        old = self.write("old.db", read_bytes(STORED / "case-v1.db.zst"))
        self.assertEqual(columns(old) - columns(self.folder / "new.db"), set())

    def test_a_version_1_baseline_still_covers_its_findings(self):
        self.assertEqual(check(RESTORE, "--baseline", STORED / "baseline-v1.json").code, 0)

    def test_no_rule_id_is_gone(self):
        earlier = {item["rule"] for item in json.loads((STORED / "baseline-v1.json").read_text())["checks"]}
        self.assertEqual(earlier - {rule["rule"] for rule in brlint("explain", "--format", "json").json}, set())

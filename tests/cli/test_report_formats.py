"""Every report format holds to its schema, and keeps a hostile name as text."""

import json
import os
import sqlite3
import subprocess
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser
from pathlib import Path

import backup_builder
from harness import RECORDED, ROOT, TestCase, brlint, check, python_with, require_tool, skip_for_missing
from incidents import as_zip, incident_files

HOSTILE = "<script>a('\"]]>&\n\x1b[2J`;--"
INCIDENT = RECORDED / "backups/incident.tar.zst"


def outside_schema(name):
    path = ROOT / "build-tools" / "schemas" / name
    return path if path.exists() else skip_for_missing(f"the schema {name} (./build.sh tools)")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, tag, css_class):
        return sum(tag == name and css_class in (found.get("class") or "").split() for name, found in self.elements)


class ReportCase(TestCase):
    def hostile_backup(self):
        """One table too large to restore, with TTL and a TiFlash replica so that remedies name it."""
        ttl = {"column": backup_builder.name("id"), "interval_expr": "1", "interval_time_unit": 5, "enable": True}
        table = backup_builder.table(
            f"d.{HOSTILE}", comment="x" * 3_000_000, ttl_info=ttl, tiflash_replica={"Count": 1}
        )
        return backup_builder.write_backup(self.folder / "b<&", [table], release="7.5.0")

    def reports(self, form):
        """A file for each of: an incident, a prediction, a hostile name, a clean run, and an inconclusive one."""
        runs = [
            [self.write("incident.zip", as_zip(incident_files())), "--ignore", "batch-split"],
            [INCIDENT],
            [self.hostile_backup()],
            [INCIDENT, "--ddl-batch-size", "3"],
            [RECORDED / "exports/incident-v8.5.3/admin-show.last-10.txt", "--require", "table-exists"],
        ]
        codes = [
            brlint("check", *words, "--format", form, "-o", self.folder / f"{i}.{form}").code
            for i, words in enumerate(runs)
        ]
        self.assertEqual(codes, [1, 1, 1, 0, 3])
        return [self.folder / f"{i}.{form}" for i in range(len(runs))]

    def validate(self, schema, paths):
        command = [python_with("jsonschema"), Path(__file__).with_name("schema_check.py"), schema, *paths]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 0, run.stderr[:3000])


class Formats(ReportCase):
    def test_json_holds_to_the_published_schema(self):
        brlint("fixture", "damaged-file", self.folder / "damaged")
        verified = self.write(
            "verify.json", brlint("verify", self.folder / "damaged/backup", "--format", "json").stdout
        )
        self.validate(ROOT / "docs/report.schema.json", [*self.reports("json"), verified])

    def test_sarif_holds_to_its_schema(self):
        paths = self.reports("sarif")
        runs = [json.loads(path.read_text())["runs"][0] for path in paths]
        self.assertEqual([run["invocations"][0]["exitCode"] for run in runs], [1, 1, 1, 0, 3])
        self.assertEqual(
            (runs[1]["results"][0]["ruleId"], runs[1]["results"][0]["level"]), ("batch-loses-history", "error")
        )
        self.validate(outside_schema("sarif-2.1.0-rtm.5.json"), paths)

    def test_junit_holds_to_its_schema_and_fails_when_the_run_does(self):
        paths = self.reports("junit")
        suites = [ElementTree.parse(path).find("testsuite") for path in paths]
        for suite in suites:
            for attribute, element in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
                self.assertEqual(int(suite.get(attribute)), len(suite.findall(f"testcase/{element}")))
        self.assertEqual([suite.get("failures") != "0" for suite in suites], [True, True, True, False, False])
        self.assertEqual([suite.get("errors") != "0" for suite in suites[3:]], [False, True])
        command = [require_tool("xmllint"), "--noout", "--schema", outside_schema("jenkins-junit.xsd"), *paths]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_the_same_inputs_give_the_same_bytes_on_any_number_of_threads(self):
        incident = self.write("incident.zip", as_zip(incident_files()))
        for inputs in ([incident], [RECORDED / "backups/erp.tar.zst"]):
            self.assertEqual(check(*inputs, "--jobs", "1").stdout, check(*inputs, "--jobs", "5").stdout)

    def test_a_hostile_name_stays_text_in_every_output(self):
        backup = self.hostile_backup()
        run = check(backup, "--case", self.folder / "case.db")
        self.assertEqual(run.finding("batch-restore-fails")["tables"][0]["name"], HOSTILE)
        self.assertIn("`d`.`" + HOSTILE.replace("`", "``") + "`", run.finding("ttl-disabled")["remedy"])
        with sqlite3.connect(self.folder / "case.db") as case:
            self.assertEqual(case.execute("SELECT DISTINCT name FROM affected_tables").fetchall(), [(HOSTILE,)])

        shown = HOSTILE.replace("\n", r"\n").replace("\x1b", r"\x1b")
        for words in (["check"], ["check", "-v"], ["inspect"], ["simulate"]):
            text = brlint(*words, backup).stdout
            self.assertIn(shown, text)
            self.assertNotIn("\x1b", text)
        self.assertIn(
            shown, "".join(ElementTree.fromstring(brlint("check", backup, "--format", "junit").stdout).itertext())
        )
        page = Page(brlint("check", backup, "--format", "html").stdout)
        self.assertIn(shown, page.text)
        self.assertNotIn("script", [tag for tag, _ in page.elements])


class Html(ReportCase):
    def in_browser(self, path, *options):
        quiet = [
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [
            require_tool("chromium"),
            "--headless",
            *quiet,
            *as_root,
            f"--user-data-dir={self.folder}/profile",
            *options,
            path.as_uri(),
        ]
        return subprocess.run(command, capture_output=True, text=True, timeout=600, check=True).stdout

    def test_an_incident_has_its_lanes_and_tree_and_needs_no_network(self):
        incident, predicted, hostile, *_ = self.reports("html")
        page = Page(self.in_browser(incident, "--dump-dom"))
        self.assertEqual(page.count("div", "lane"), 3)
        self.assertEqual(page.count("tr", "cancelled"), 4)
        self.assertIn("7,391,225", page.text)
        self.assertGreater(Page(predicted.read_text()).count("i", "over"), 4)
        for tag, attributes in page.elements + Page(self.in_browser(hostile, "--dump-dom")).elements:
            self.assertNotIn(tag, ("script", "link", "img", "iframe"))
            self.assertTrue(attributes.get("href", "#").startswith("#"))

        self.in_browser(incident, f"--print-to-pdf={self.folder}/a.pdf")
        printed = subprocess.check_output([require_tool("pdftotext"), self.folder / "a.pdf", "-"], text=True)
        for words in ("batch-loses-history", "Timeline", "Split tree", "Assumptions"):
            self.assertIn(words, printed)

    def test_a_hundred_thousand_tables_are_folded_but_all_there(self):
        tables = (RECORDED / "restores/incident-v6.5.2/tables.tsv").read_text()
        self.assertEqual(tables.splitlines()[0].split("\t"), ["TABLE_SCHEMA", "TABLE_NAME", "TIDB_TABLE_ID"])
        listed = self.write("tables.tsv", tables + "".join(f"test\tt{i}\t{1000 + i}\n" for i in range(100_000)))
        report = self.folder / "report.html"
        brlint("check", RECORDED / "restores/incident-v6.5.2/jobs.txt", listed, "--format", "html", "-o", report)
        dom = self.in_browser(report, "--dump-dom")
        self.assertIn("<details><summary>All 100,000</summary>", dom)
        self.assertIn("test.t99999", dom)

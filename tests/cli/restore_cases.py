"""Builds the inputs of one synthetic pre-restore case, and runs `check` on them."""

import itertools
import json

import facts_builder as facts
from backup_builder import table, write_backup
from harness import TestCase, check

ERROR, WARNING, NOTE = "error", "warning", "note"
PASSED, SKIPPED = "passed", "skipped"


def changefeeds(state="normal", checkpoint=1):
    summary = {"state": state, "tso": checkpoint, "checkpoint": "2024-01-01 00:00:00.000", "error": None}
    return json.dumps([{"id": "feed-1", "namespace": "default", "summary": summary}], indent=2)


def log_status(*names):
    if not names:
        return "○ No Task Yet.\n"
    tasks = (f"> #{n} <\n    name: {name}\n  status: ● PAUSE\n storage: s3://logs\n" for n, name in enumerate(names, 1))
    return f"● Total {len(names)} Tasks.\n" + "".join(tasks)


class RestoreCase(TestCase):
    numbers = itertools.count()

    def inputs(self, tables=None, backup=None, files=(), **answers):
        """`backup` is a path, or more arguments of write_backup. Each of `answers` is a result, saved as an export."""
        folder = f"case-{next(self.numbers)}"
        if backup is None or isinstance(backup, dict):
            backup = write_backup(self.folder / folder / "backup", tables or [table("shop.t")], **(backup or {}))
        texts = [facts.render("box", *answer) for answer in answers.values()] + list(files)
        return [backup, *(self.write(f"{folder}/input-{n}.txt", text) for n, text in enumerate(texts))]

    def assert_outcomes(self, rule, rows, **inputs):
        """Each row is (releases, the restore command after `br restore`, outcome); releases is "TARGET [BR]".

        The outcome is the finding's severity, or the check's status where there is none.
        """
        paths = self.inputs(**inputs)
        for releases, command, expected in rows:
            with self.subTest(rule=rule, releases=releases, command=command):
                target, *br = releases.split()
                run = check(
                    *paths, "--target", target, "--restore", f"tiup br:{br[0] if br else target} restore {command}"
                )
                found = run.findings(rule)
                self.assertEqual(found[0]["severity"] if found else run.status(rule), expected)
                self.assertTrue(all(finding["remedy"] for finding in found))

    def assert_by_release(self, rule, command, outcomes, **inputs):
        """`outcomes` maps an outcome to the releases, parted by spaces, that give it."""
        rows = [(release, command, outcome) for outcome, releases in outcomes.items() for release in releases.split()]
        self.assert_outcomes(rule, rows, **inputs)

    def finding_of(self, rule, target="v8.5.3", command="full", **inputs):
        return check(*self.inputs(**inputs), "--target", target, "--restore", f"br restore {command}").finding(rule)

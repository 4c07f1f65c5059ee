"""brlint test."""

import shutil

from harness import RECORDED, ROOT, TestCase, brlint

EXPECTED = """\
# The shop's nightly backup.
inputs = ["backup.tar.zst"]
exit = 1
absent = ["batch-restore-fails"]

[options]
filter = ["test.*",
          "!test.a8"] # dropped next week

[[finding]]
rule = "batch-loses-history"
severity = "error"
tables = ["test.a", "test.a1", "test.a2", "test.a3",
          "test.a4", "test.a5", "test.a6", "test.a7"]
"""


class FixtureRunner(TestCase):
    def run_fixture(self, text, *options):
        self.expectation = self.write("team/shop/expect.toml", text)
        shutil.copy(RECORDED / "backups/incident.tar.zst", self.expectation.with_name("backup.tar.zst"))
        return brlint("test", "team", *options, cwd=self.folder)

    def test_the_projects_own_fixtures_pass(self):
        run = brlint("test", ROOT / "fixtures")
        self.assertEqual(run.code, 0, run.stdout + run.stderr)

    def test_one_changed_value_fails_and_is_named(self):
        self.assertEqual(self.run_fixture(EXPECTED).stdout, "ok      team/shop\n1 passed, 0 failed\n")
        changes = [
            ("exit = 1", "exit = 0", "exit: expected 0, got 1"),
            ('"error"', '"warning"', "severity of batch-loses-history: expected warning, got error"),
            ("test.a7", "test.b7", "expected but not found: test.b7; found but not expected: test.a7"),
            ('absent = ["batch-restore-fails"]', 'absent = ["batch"]', "finding batch-split: must be absent"),
            (
                'rule = "batch-loses-history"',
                'rule = "table-exists"',
                "table-exists: expected, but the check was skipped",
            ),
            ("backup.tar.zst", "gone.tar.zst", "gone.tar.zst: No such file or directory"),
        ]
        for old, new, message in changes:
            with self.subTest(new):
                run = self.run_fixture(EXPECTED.replace(old, new))
                self.assertEqual(run.code, 1)
                self.assertIn("FAILED  team/shop", run.stdout)
                self.assertIn(message, " ".join(run.stdout.split()))

    def test_update_records_each_target_and_keeps_the_rest(self):
        upgraded = EXPECTED.replace("exit = 1", 'targets = ["v6.5.2", "v6.5.3", "v6.5.1"]\nexit = 1')
        self.assertIn("FAILED  team/shop into v6.5.3", self.run_fixture(upgraded).stdout)
        run = self.run_fixture(upgraded, "--update")
        self.assertEqual((run.code, run.stdout.splitlines()[-1]), (0, "1 passed, 0 failed, 2 updated"))

        text = self.expectation.read_text()
        for kept in (
            "# The shop's nightly backup.\n",
            '"!test.a8"] # dropped next week\n',
            '[target."v6.5.3"]\nexit = 0\n',
        ):
            self.assertIn(kept, text)
        self.assertIn('[[target."v6.5.1".finding]]\nrule = "batch-restore-fails"', text)
        self.assertEqual(self.run_fixture(text, "--update").stdout.splitlines()[-1], "3 passed, 0 failed")
        self.run_fixture(text.replace("exit = 0", "exit = 3"), "--update")
        self.assertEqual(self.expectation.read_text(), text)

    def test_update_never_accepts_a_run_that_could_not_start(self):
        broken = EXPECTED.replace("backup.tar.zst", "gone")
        self.assertEqual(self.run_fixture(broken, "--update").code, 1)
        self.assertEqual(self.expectation.read_text(), broken)

    def test_with_no_inputs_listed_the_folder_is_the_input(self):
        self.assertEqual(self.run_fixture(EXPECTED.replace('inputs = ["backup.tar.zst"]', "")).code, 0)

    def test_a_misspelt_expectation_is_refused(self):
        for old, new, message in (
            ("absent", "absnet", "line 4: unknown key absnet; did you mean absent?"),
            ("restore-fails", "restore-fail", "line 4: no rule or group"),
            ("exit = 1", 'exit = "1"', "line 3: exit needs an integer"),
        ):
            run = self.run_fixture(EXPECTED.replace(old, new))
            self.assertEqual(run.code, 2)
            self.assertIn(message, run.stderr)

    def test_finding_no_fixture_fails(self):
        run = brlint("test", self.folder)
        self.assertEqual(run.code, 2)
        self.assertIn("no fixture found", run.stderr)

"""What makes the exit code: --fail-on, --ignore, --require and --baseline."""

import gzip

from harness import RECORDED, TestCase, brlint, check, read_bytes

INCIDENT = RECORDED / "backups/incident.tar.zst"


class Gates(TestCase):
    def cut_history(self):
        whole = read_bytes(RECORDED / "restores/incident-v6.5.2-batch-3/history.json.zst")
        return self.write("history.json.gz", gzip.compress(whole)[:-9])

    def test_fail_on_sets_the_least_severity_that_counts(self):
        for options, codes in ((["--drainer", "none"], (0, 1, 1)), (["--target", "v6.5.3"], (0, 0, 1))):
            found = tuple(check(INCIDENT, *options, "--fail-on", level).code for level in ("error", "warning", "note"))
            self.assertEqual(found, codes)

    def test_an_ignored_finding_is_shown_but_does_not_count(self):
        for name in ("batch-loses-history", "batch"):
            run = check(INCIDENT, "--ignore", name)
            self.assertEqual((run.code, run.json["verdict"]), (0, "clean"))
            self.assertEqual(run.finding("batch-loses-history")["waived_by"], "ignore")

    def test_a_partial_input_gives_3_at_any_level_unless_a_finding_gives_1(self):
        cut = self.cut_history()
        self.assertEqual([check(cut, "--fail-on", level).code for level in ("error", "warning", "note")], [3, 3, 3])
        self.assertEqual(check(cut, INCIDENT, "--phase", "before").code, 1)
        self.assertEqual(check(cut, "--ignore", "input-incomplete", "--ignore", "history-incomplete").code, 0)

    def test_a_required_check_may_be_neither_skipped_nor_rest_on_a_guess(self):
        safe = [INCIDENT, "--ddl-batch-size", "3"]
        self.assertEqual(check(*safe, "--require", "batch-loses-history", "--target", "v6.5.2").code, 0)
        self.assertEqual(check(*safe, "--require", "batch", "--target", "v6.5.2").code, 0)
        for name, reason in (("batch", "assumed target"), ("history", "was skipped"), ("table-exists", "was skipped")):
            run = check(*safe, "--require", name)
            self.assertEqual((run.code, run.json["verdict"]), (3, "inconclusive"))
            self.assertIn(reason, run.json["unmet_requirements"][0])

    def test_only_what_the_baseline_lacks_fails(self):
        eight_tables = [INCIDENT, "-f", "test.*", "-f", "!test.a8"]
        baseline = self.write("baseline.json", check(*eight_tables).stdout)
        run = check(*eight_tables, "--baseline", baseline)
        self.assertEqual((run.code, run.finding("batch-loses-history")["waived_by"]), (0, "baseline"))
        self.assertEqual(check(*eight_tables, "-f", "!test.a7", "--baseline", baseline).code, 0)
        self.assertEqual(check(INCIDENT, "--baseline", baseline).code, 1)

    def test_a_baseline_covers_neither_a_graver_finding_nor_a_partial_input(self):
        warned = self.write("warned.json", check(INCIDENT, "--drainer", "none").stdout)
        self.assertEqual(check(INCIDENT, "--baseline", warned).code, 1)
        cut = self.cut_history()
        self.assertEqual(check(cut, "--baseline", self.write("cut.json", check(cut).stdout)).code, 3)

    def test_a_baseline_saved_by_powershell_is_read(self):
        baseline = self.write("baseline.json", check(INCIDENT).stdout.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(check(INCIDENT, "--baseline", baseline).code, 0)

    def test_a_baseline_must_be_a_whole_report(self):
        for text in ("[]", '{"findings": []}', check(INCIDENT).stdout[:-40]):
            run = brlint("check", INCIDENT, "--baseline", self.write("baseline.json", text))
            self.assertEqual(run.code, 2)
            self.assertIn("baseline.json: not a report", run.stderr)

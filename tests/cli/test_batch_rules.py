"""What `check` predicts from a backup alone."""

import shlex

from harness import RECORDED, TestCase, check, table_names
from test_simulate import ERP, INCIDENT, recorded_restores, simulate

SMALL = RECORDED / "backups" / "small"
HUGE = RECORDED / "backups" / "one-huge-table.tar.zst"


def batch_findings(run):
    return {finding["rule"]: finding for finding in run.findings() if finding["rule"].startswith("batch-")}


def claims(*arguments):
    found = batch_findings(check(*arguments))
    return {rule: (finding["severity"], finding["certainty"]) for rule, finding in found.items()}


def rules_shown_by(simulation, commits):
    refused = [batch for batch in simulation["batches"] if batch["outcome"] in ("rejected", "cancelled")]
    shown = {
        "batch-split": any(len(batch["tables"]) > 1 for batch in refused),
        "batch-cancelled-job": not commits and any(batch["outcome"] == "cancelled" for batch in refused),
        "batch-loses-history": simulation["lost"],
        "batch-restore-fails": simulation["restore"] == "fails",
        "batch-blocks-ddl": simulation["restore"] == "hangs",
    }
    return {rule for rule, is_shown in shown.items() if is_shown}


class RecordedRestores(TestCase):
    def test_what_was_recorded_is_predicted(self):
        for folder, expected, arguments in recorded_restores():
            with self.subTest(folder.name):
                run = check(*arguments)
                found = batch_findings(run)
                commits = expected["release"] in ("v6.5.1", "v6.5.2")
                if expected["lost"] or expected["restore"] == "fails":
                    self.assertEqual(run.code, 1)
                if expected["lost"]:
                    self.assertLessEqual(set(expected["lost"]), table_names(found["batch-loses-history"]))
                if expected["restore"] == "fails":
                    self.assertEqual(found["batch-restore-fails"]["severity"], "error")
                if not commits:
                    self.assertNotIn("batch-loses-history", found)
                for rule, finding in found.items():
                    if finding["certainty"] == "certain":
                        self.assertIn(rule, rules_shown_by(expected, commits))
                    order = self.write("order", "\n".join(finding["data"]["order"]))
                    self.assertIn(rule, rules_shown_by(simulate(*arguments, "--order", order), commits))


class Certainty(TestCase):
    def test_the_incident_is_certain(self):
        note, error = ("note", "certain"), ("error", "certain")
        for target, expected in {
            "v6.5.1": {"batch-restore-fails": error},
            "v6.5.2": {"batch-loses-history": error, "batch-split": note},
            "v6.5.3": {"batch-cancelled-job": note, "batch-split": note},
            "v7.5.1": {"batch-blocks-ddl": error, "batch-cancelled-job": note, "batch-split": note},
            "v5.4.3": {},
        }.items():
            with self.subTest(target):
                self.assertEqual(claims(INCIDENT, "--target", target), expected)

    def test_unequal_tables_can_be_certain_too(self):
        found = claims(RECORDED / "backups" / "partitions-v6.tar.zst", "--target", "v6.5.2")
        self.assertEqual(found["batch-loses-history"], ("error", "certain"))

    def test_erp_depends_on_the_order_of_its_databases(self):
        finding = check(ERP).finding("batch-loses-history")
        self.assertEqual((finding["severity"], finding["certainty"]), ("error", "possible"))
        self.assertEqual({table["db"] for table in finding["tables"]}, {"finance"})
        # Five of the six orders of its databases give `finance` a batch of 126 tables or more.
        self.assertAlmostEqual(finding["data"]["share"], 5 / 6, delta=0.05)

    def test_an_order_that_sampling_never_meets_is_a_warning(self):
        run = check(ERP, "--ddl-batch-size", 83)
        finding = run.finding("batch-loses-history")
        self.assertEqual((run.code, finding["severity"], finding["data"]["share"]), (0, "warning", 0))
        order = self.write("order", "\n".join(finding["data"]["order"]))
        self.assertEqual(len(simulate(ERP, "--ddl-batch-size", 83, "--order", order)["lost"]), 83)

    def test_a_size_within_the_error_counts_as_either_side(self):
        size = simulate(SMALL)["batches"][0]["update_bytes"]
        for limit, expected in [(size - 1000, "certain"), (size - 1, "possible"), (size + 1, "possible")]:
            finding = check(SMALL, "--txn-entry-size-limit", limit).finding("batch-loses-history")
            self.assertEqual((finding["certainty"], finding["data"]["safe_batch_size"]), (expected, 13))
        self.assertEqual(claims(SMALL, "--txn-entry-size-limit", size + 1000), {})

    def test_without_a_drainer_lost_history_is_a_warning(self):
        self.assertEqual(claims(INCIDENT, "--drainer", "none")["batch-loses-history"], ("warning", "certain"))

    def test_nothing_is_predicted_afterwards(self):
        run = check(INCIDENT, "--phase", "after")
        self.assertEqual((batch_findings(run), run.status("batch-loses-history")), ({}, "skipped"))

    def test_a_cut_backup_clears_nothing(self):
        cut = self.write("backupmeta", (SMALL / "backupmeta").read_bytes()[:100_000])
        self.assertEqual(check(cut, "--target", "v6.5.2").status("batch-loses-history"), "skipped")


class CaseFile(TestCase):
    def test_a_saved_case_predicts_the_same(self):
        saved = self.folder / "case.db"
        first = check(ERP, "--ddl-batch-size", 100, "--case", saved)
        self.assertIn("batch-loses-history", batch_findings(first))
        self.assertEqual(batch_findings(check(saved)), batch_findings(first))


class Remedies(TestCase):
    def test_the_safe_batch_size_is_the_largest_clean_one(self):
        for backup, safe in [(INCIDENT, 3), (ERP, 82)]:
            finding = check(backup).finding("batch-loses-history")
            self.assertEqual(finding["data"]["safe_batch_size"], safe)
            self.assertIn(f"--ddl-batch-size={safe}\n", finding["remedy"])
            run = check(backup, "--ddl-batch-size", safe)
            self.assertEqual((run.code, batch_findings(run), run.status("batch-loses-history")), (0, {}, "passed"))
            self.assertIn("batch-loses-history", claims(backup, "--ddl-batch-size", safe + 1))

    def test_the_safe_limit_is_the_smallest_that_does(self):
        for backup in (INCIDENT, ERP):
            limit = check(backup).finding("batch-loses-history")["data"]["safe_txn_entry_size_limit"]
            self.assertNotIn("batch-loses-history", claims(backup, "--txn-entry-size-limit", limit))
            self.assertIn("batch-loses-history", claims(backup, "--txn-entry-size-limit", limit - 1))

    def test_no_limit_is_offered_where_the_submit_fails(self):
        finding = check(RECORDED / "backups" / "long-text.tar.zst").finding("batch-restore-fails")
        self.assertIsNone(finding["data"]["safe_txn_entry_size_limit"])
        self.assertNotIn("txn-entry-size-limit", finding["remedy"])

    def test_a_table_that_is_too_large_alone_can_be_left_out(self):
        finding = check(HUGE, "--target", "v8.5.3").finding("batch-restore-fails")
        self.assertEqual((table_names(finding), finding["data"]["safe_batch_size"]), ({"test.huge"}, 0))
        flags = next(line for line in finding["remedy"].splitlines() if line.strip().startswith("-f "))
        self.assertEqual(claims(HUGE, "--target", "v8.5.3", *shlex.split(flags)), {})

    def test_the_upgrade_names_a_fixed_release(self):
        for target, rule, fixed in [
            ("v7.0.0", "batch-loses-history", "v7.1.0"),
            ("v6.5.7", "batch-blocks-ddl", "v6.5.9"),
        ]:
            self.assertIn(f"to {fixed} ", check(INCIDENT, "--target", target).finding(rule)["remedy"])


class Headroom(TestCase):
    def test_the_gate_fails_while_the_batch_still_fits(self):
        size = simulate(SMALL)["batches"][0]["update_bytes"]
        near = [SMALL, "--txn-entry-size-limit", size * 10 // 9]
        self.assertEqual(check(*near).status("batch-headroom"), "skipped")
        self.assertEqual(check(*near, "--min-headroom", 9).status("batch-headroom"), "passed")
        run = check(*near, "--min-headroom", 11)
        self.assertEqual((run.code, set(batch_findings(run))), (1, {"batch-headroom"}))
        self.assertAlmostEqual(run.finding("batch-headroom")["data"]["headroom_percent"], 10, delta=0.01)

    def test_the_gate_fails_past_the_limit_where_a_split_is_only_a_note(self):
        run = check(ERP, "--target", "v6.5.3", "--min-headroom", 0)
        self.assertEqual((run.code, run.rules("error")), (1, {"batch-headroom"}))

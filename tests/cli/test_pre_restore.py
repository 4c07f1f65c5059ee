"""Pre-restore validation as a whole, on what real BR and TiDB wrote."""

import json
import re

import facts_builder as facts
from backup_builder import index, table
from harness import RECORDED, ROOT, brlint, check, table_names
from restore_cases import ERROR, PASSED, SKIPPED, WARNING, RestoreCase, changefeeds, log_status

BACKUPS = RECORDED / "backups"
EXPORTS = RECORDED / "exports"


class Recordings(RestoreCase):
    def test_the_four_verdicts_of_real_br_on_system_tables(self):
        for case in json.loads((RECORDED / "system-tables.json").read_text()):
            with self.subTest(backup=case["backup"], target=case["target"]):
                paths = RECORDED / case["backup"], RECORDED / case["target_columns"]
                run = check(*paths, "--target", case["target"], "--restore", "br restore full --with-sys-table")
                if not case["system_table_error"]:
                    self.assertEqual(run.status("system-table-incompatible"), PASSED)
                    continue
                pattern = r"table: (\w+), col in cluster: (\w+) .* COLLATE (\w+), col in backup: .* COLLATE (\w+):"
                name, column, in_target, in_backup = re.search(pattern, case["system_table_error"]).groups()
                finding = run.finding("system-table-incompatible")
                self.assertEqual((finding["severity"], finding["certainty"]), (ERROR, "certain"))
                expected = f"mysql.{name}.{column} is {in_backup} in the backup and {in_target} in the target"
                self.assertIn(expected, [line["text"] for line in finding["evidence"]])

    def test_a_backup_against_its_own_finished_restore(self):
        for backup, restore in (("features-v8.5.3", "features-v8.5.3"), ("erp.tar.zst", "erp-v8.5.3")):
            with self.subTest(backup=backup):
                listed = RECORDED / "restores" / restore / "tables.tsv"
                run = check(BACKUPS / backup, listed, "--phase", "before", "--target", "v8.5.3")
                schema = brlint("schema", BACKUPS / backup, "--format", "json").json
                self.assertEqual(table_names(run.finding("table-exists")), {f"{t['db']}.{t['name']}" for t in schema})
                self.assertEqual(run.rules(ERROR, WARNING), {"table-exists", "cluster-not-fresh"})

    def test_features_of_v8_5_into_v7_1(self):
        run = check(BACKUPS / "features-v8.5.3", "--target", "v7.1.5")
        reasons = {
            item["name"]: (item["feature"], item["needs"])
            for rule in ("feature-unsupported", "charset-unsupported")
            for item in run.finding(rule)["data"]["features"]
        }
        expected = {
            "checked": ("a CHECK constraint", "v7.2.0"),
            "vectors": ("a vector column", "v8.4.0"),
            "ai_ci": ("a utf8mb4_0900 collation", "v7.4.0"),
        }
        self.assertEqual(reasons, expected)
        self.assertEqual(table_names(run.finding("feature-experimental")), {"shop.global_idx"})

    def test_healthy_backups_are_quiet(self):
        for backup in sorted(BACKUPS.iterdir()):
            if not backup.name.startswith(("aes", "one-huge-table")):
                with self.subTest(backup=backup.name):
                    run = check(backup, "--ddl-batch-size", 1)
                    self.assertEqual((run.code, run.rules(ERROR, WARNING)), (0, set()))

    def test_healthy_backups_are_quiet_with_all_facts(self):
        others = self.write("feeds.json", changefeeds("finished")), self.write("status.txt", log_status())
        for release in ("v6.5.2", "v8.5.3"):
            exported = self.write("facts.txt", facts.run_script(facts.cluster_after(f"features-{release}", fresh=True)))
            for backup in (f"features-{release}", f"system-{release}"):
                with self.subTest(backup=backup):
                    run = check(BACKUPS / backup, exported, *others, "--restore", "br restore full --with-sys-table")
                    self.assertEqual((run.code, run.rules(ERROR, WARNING)), (0, set()))
                    for rule in ("table-exists", "new-collation-mismatch", "disk-space", "placement-policy-shadowed"):
                        self.assertEqual(run.status(rule), PASSED, rule)

    def test_with_only_a_target_the_rest_says_what_to_supply(self):
        run = check(BACKUPS / "system-v8.5.3", "--target", "v8.5.3")
        reasons = {item["rule"]: item["reason"] for item in run.json["checks"] if item["status"] == SKIPPED}
        for rule in (
            "table-exists",
            "cluster-not-fresh",
            "system-table-incompatible",
            "new-collation-mismatch",
            "disk-space",
        ):
            self.assertIn("facts-sql", reasons[rule])
        self.assertIn("cdc cli changefeed list", reasons["changefeed-present"])
        self.assertIn("br log status", reasons["log-backup-running"])
        self.assertEqual((run.code, run.status("feature-unsupported")), (0, PASSED))


class ManyBlockers(RestoreCase):
    def arguments(self):
        tables = [
            table("shop.ints", files=[(1 << 40, 1, 1, 1)]),
            table("shop.wide", indexes=[index(f"k{n}") for n in range(65)]),
        ]
        answers = facts.cluster_after("features-v6.5.2") | {"settings": facts.settings("False")}
        paths = self.inputs(tables, {"release": "v6.5.2"}, [facts.run_script(answers), log_status("pitr")])
        return *paths, "--restore", "br restore full"

    def test_five_blockers_the_most_costly_first_on_two_screens(self):
        arguments = self.arguments()
        errors = [finding["rule"] for finding in check(*arguments).findings() if finding["severity"] == ERROR]
        self.assertEqual(errors[0], "table-exists")
        self.assertEqual(set(errors[1:3]), {"disk-space", "too-many-indexes"})
        self.assertEqual(set(errors[3:]), {"new-collation-mismatch", "log-backup-running"})
        text = brlint("check", *arguments).stdout
        self.assertEqual(re.findall(r"^error (\S+)", text, re.M), errors)
        self.assertLessEqual(len(text.splitlines()), 2 * 50)

    def test_the_order_of_inputs_and_a_case_file_change_nothing(self):
        *paths, option, command = self.arguments()
        first = check(*paths, option, command, "--case", self.folder / "case.db")
        self.assertEqual(check(*reversed(paths), option, command).findings(), first.findings())
        self.assertEqual(check(self.folder / "case.db").findings(), first.findings())

    def test_a_predicted_and_a_logged_fault_are_one_finding(self):
        log = "Error: table already exists: shop.t : [BR:Restore:ErrTablesAlreadyExisted]tables already existed\n"
        paths = self.inputs(files=[log], listed=facts.tables("shop.t"))
        finding = check(*paths, "--phase", "before").finding("table-exists")
        self.assertEqual((finding["certainty"], table_names(finding)), ("observed", {"shop.t"}))


class Pages(RestoreCase):
    def test_each_rule_has_its_releases_source_and_confirmation(self):
        for item in check(BACKUPS / "small").json["checks"]:
            page = (ROOT / "docs/rules" / f"{item['rule']}.md").read_text()
            for row in ("Releases", "Upstream source", "Confirmed"):
                self.assertRegex(page, rf"\| {row} +\| \S", item["rule"])

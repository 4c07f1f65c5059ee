"""Rules that need only the backup, the releases and the command: each fires, nearly fires, and turns at each boundary."""

import facts_builder as facts
from backup_builder import (
    AUTO_INCREMENT,
    BACKUP_TS,
    TINYINT,
    UNSIGNED,
    VARCHAR,
    VECTOR,
    column,
    index,
    job,
    name,
    table,
    write_backup,
)
from harness import RECORDED, check, table_names
from restore_cases import ERROR, NOTE, PASSED, SKIPPED, WARNING, RestoreCase

FEATURES = RECORDED / "backups/features-v8.5.3"
POINT = "point --full-backup-storage s3://b/full"
LENIENT = "full --check-requirements=false"


def incremental(*jobs):
    return {"fields": {5: BACKUP_TS - 1}, "jobs": jobs}


class Releases(RestoreCase):
    def test_br_version_mismatch(self):
        rows = [("v7.1.0 v6.5.2", "full", ERROR), ("v7.5.0 v7.1.0", "full", PASSED), ("v4.0.16 v5.4.3", "full", ERROR)]
        rows += [("v5.4.3 v6.0.0", "full", PASSED), ("v6.5.2 v8.5.3", "full", ERROR), ("v7.1.0 v8.5.3", "full", PASSED)]
        rows += [("v7.1.0 master", "full", PASSED), ("v6.5.2 master", "full", ERROR)]
        rows += [("v6.5.2 v8.4.0", LENIENT, WARNING), ("v6.5.2 v8.5.0", LENIENT, ERROR)]
        self.assert_outcomes("br-version-mismatch", rows)

    def test_each_store_counts(self):
        header, rows = facts.stores(release="7.5.0")
        rows[1][3] = "6.5.2"
        run = check(*self.inputs(stores=(header, rows)), "--br", "v8.1.0")
        self.assertIn("TiKV v6.5.2", run.finding("br-version-mismatch")["message"])

    def test_an_assumed_target_raises_no_alarm(self):
        self.assertEqual(check(*self.inputs(), "--br", "v6.5.2").status("br-version-mismatch"), SKIPPED)

    def test_pitr_version_mismatch(self):
        failing = ("v6.0.0", "v6.0.0 v6.1.0", "v6.2.0 v6.1.0", "v6.1.7 v6.2.0", "v8.3.0 v8.4.0", "v8.1.2 v8.5.3")
        fitting = ("v6.1.0", "v6.2.0", "v8.1.2 v8.3.0", "v8.4.0 v8.5.3")
        rows = [(releases, POINT, ERROR if releases in failing else PASSED) for releases in failing + fitting]
        self.assert_outcomes("pitr-version-mismatch", [*rows, ("v8.1.2 v8.5.3", "full", SKIPPED)])

    def test_backup_newer_than_target(self):
        rule = "backup-newer-than-target"
        self.assert_outcomes(
            rule, [("v6.5.2", "full", ERROR), ("v7.0.0", "full", PASSED), ("v6.5.2", LENIENT, WARNING)]
        )
        self.assert_outcomes(
            rule, [("v5.4.3", "full", ERROR), ("v5.4.3 v6.0.0", "full", PASSED)], backup={"release": "v6.1.0"}
        )

    def test_backup_schema_too_new(self):
        self.assert_by_release(
            "backup-schema-too-new", "full", {ERROR: "master", WARNING: "v8.5.3"}, backup={"fields": {26: 2}}
        )
        self.assert_by_release("backup-schema-too-new", "full", {PASSED: "master v8.5.3"}, backup={"fields": {26: 1}})

    def test_new_collation_unknown(self):
        rows = [("v5.4.1", "full", ERROR), ("v5.4.0", "full", SKIPPED), ("v8.5.3", LENIENT, WARNING)]
        self.assert_outcomes("new-collation-unknown", rows, backup={"fields": {20: None}})
        self.assert_outcomes("new-collation-unknown", [("v8.5.3", "full", PASSED)])

    def test_wrong_backup_kind(self):
        kinds = {"full": {}, "raw": {8: 1}, "txn": {21: 1}, "point": {5: BACKUP_TS, 6: None}}
        for fitting, fields in kinds.items():
            rows = [("v8.5.3", command, PASSED if command == fitting else ERROR) for command in kinds]
            self.assert_outcomes("wrong-backup-kind", rows, backup={"fields": fields})
        self.assert_outcomes("wrong-backup-kind", [("v8.5.3", POINT, PASSED)])
        for release, words in (("v8.5.3", "restores nothing"), ("master", "cannot read")):
            self.assertIn(words, self.finding_of("wrong-backup-kind", release, backup={"fields": {21: 1}})["message"])


class Definitions(RestoreCase):
    def test_too_many_indexes_and_columns(self):
        outcomes = {ERROR: "v6.5.3 v6.6.0 v7.1.1 v7.2.0 v7.3.0", PASSED: "v6.5.4 v7.1.2 v7.4.0"}
        for rule, most, make in (
            ("too-many-indexes", 64, lambda count: table("shop.t", indexes=[index(f"k{n}") for n in range(count)])),
            ("too-many-columns", 1017, lambda count: table("shop.t", [column(f"c{n}") for n in range(count)])),
        ):
            self.assert_by_release(rule, "full", outcomes, tables=[make(most + 1)])
            self.assert_outcomes(rule, [("v6.5.3", "full", PASSED)], tables=[make(most)])
            self.assert_outcomes(
                rule, [("v6.5.3 v6.5.4", "full", PASSED), ("v6.5.4 v6.5.3", "full", ERROR)], tables=[make(most + 1)]
            )

    def test_feature_unsupported(self):
        constraint = {"id": 1, "constraint_name": name("c"), "expr_string": "`id` > 0", "enforced": True, "state": 5}
        by_key = {"type": 4, "enable": True, "columns": [name("id")], "definitions": [{"id": 9, "name": name("p0")}]}
        ttl = {"column": name("id"), "interval_expr": "1", "interval_time_unit": 5, "enable": True}
        for info, before, since, severity in (
            ({"auto_random_bits": 5, "auto_random_range_bits": 54}, "v6.2.0", "v6.3.0", WARNING),
            ({"ttl_info": ttl}, "v6.4.0", "v6.5.0", WARNING),
            ({"indexes": [index("k", mv_index=True)]}, "v6.5.10", "v6.6.0", ERROR),
            ({"partition": by_key}, "v6.6.0", "v7.0.0", ERROR),
            ({"constraint_info": [constraint]}, "v7.1.6", "v7.2.0", WARNING),
            ({"cols": [column("id", VECTOR)]}, "v8.3.0", "v8.4.0", ERROR),
            ({"indexes": [index("k", vector_index={"dimension": 3})]}, "v8.3.0", "v8.4.0", ERROR),
            ({"affinity": {"level": "table"}}, "v8.5.4", "v8.5.5", WARNING),
            ({"indexes": [index("k", full_text_index={"parser_type": "STANDARD_V1"})]}, "v8.5.5", "master", ERROR),
            ({"indexes": [index("k", inverted_index={"column_id": 1})]}, "v8.5.5", "master", ERROR),
            ({"indexes": [index("k", condition_expr_string="`id` > 0")]}, "v8.5.5", "master", ERROR),
        ):
            rows = [
                (f"{before} {since}", "full", severity),
                (f"{since} {before}", "full", severity),
                (since, "full", PASSED),
            ]
            self.assert_outcomes("feature-unsupported", rows, tables=[table("shop.t", **info)])

    def test_feature_experimental(self):
        tables = [table("shop.t", indexes=[index("k", is_global=True)])]
        self.assert_by_release("feature-experimental", "full", {NOTE: "v8.3.0", PASSED: "v8.4.0"}, tables=tables)
        self.assert_by_release(
            "feature-experimental", "full", {PASSED: "v8.1.2"}, tables=tables, backup={"release": "v8.1.2"}
        )

    def test_charset_unsupported(self):
        for collate, before, since in (
            ("gbk_chinese_ci", None, "v5.4.0"),
            ("utf8mb4_0900_ai_ci", "v7.3.0", "v7.4.0"),
            ("utf8mb4_0900_bin", "v7.3.0", "v7.4.0"),
            ("gb18030_bin", "v8.5.3", "master"),
        ):
            default = [table("shop.t", charset=collate.split("_")[0], collate=collate)]
            in_column = [table("shop.t", [column("id", VARCHAR, collate=collate)])]
            for tables, with_old_br in ((default, ERROR), (in_column, PASSED)):
                rows = (
                    [(f"{before} {since}", "full", ERROR), (f"{since} {before}", "full", with_old_br)] if before else []
                )
                self.assert_outcomes("charset-unsupported", [*rows, (since, "full", PASSED)], tables=tables)

    def test_any_collation_will_do_without_new_collations(self):
        inputs = {"tables": [table("shop.t", collate="utf8mb4_0900_ai_ci")], "backup": {"fields": {20: "False"}}}
        self.assert_outcomes("charset-unsupported", [("v6.5.2", "full", PASSED)], **inputs)

    def test_table_info_too_new(self):
        for info, outcomes in (
            ({"version": 6}, {WARNING: "v8.5.3"}),
            ({"version": 5, "auto_id_cache": 1}, {WARNING: "v6.4.0", PASSED: "v6.5.0"}),
            ({"version": 5}, {PASSED: "v6.4.0"}),
        ):
            self.assert_by_release("table-info-too-new", "full", outcomes, tables=[table("shop.t", **info)])


class Filters(RestoreCase):
    def outcomes(self, rule, commands, **inputs):
        rows = [("v8.5.3", command, outcome) for command, outcome in commands.items()]
        self.assert_outcomes(rule, rows, backup=FEATURES, **inputs)

    def test_filter_matches_nothing(self):
        commands = {"full -f 'shops.*'": ERROR, "full -f '!shop.*'": ERROR, "full -f shop.nope": ERROR}
        commands |= {
            "full -f 'shop.*' -f 'shops.*'": WARNING,
            "full -f 'SHOP.*'": PASSED,
            "full -f 'nothing_here.*'": PASSED,
        }
        commands |= {"full -f 'SHOP.*' --case-sensitive": ERROR, "db --db shops": ERROR, "db --db SHOP": PASSED}
        commands |= {"table --db shop -t nope": ERROR, "table --db shop -t ints": PASSED}
        self.outcomes("filter-matches-nothing", commands)
        self.assertIn(
            "Did you mean shop?", self.finding_of("filter-matches-nothing", command="db --db shops")["remedy"]
        )

    def test_what_the_filter_leaves_dangling(self):
        for rule, child in (("foreign-key-parent-missing", "shop.orders"), ("view-source-missing", "shop.renamed")):
            alone = f"full -f {child}"
            self.outcomes(rule, {alone: WARNING, f"{alone} -f shop.customers": PASSED, "full": PASSED})
            self.outcomes(rule, {alone: PASSED}, listed=facts.tables("shop.customers"))
            finding = self.finding_of(rule, command=alone, backup=FEATURES, listed=facts.tables())
            self.assertEqual((table_names(finding), finding["certainty"]), ({child}, "certain"))


class Afterwards(RestoreCase):
    def test_accounts_not_restored(self):
        rule, backup = "accounts-not-restored", RECORDED / "backups/system-v6.5.2"
        self.assert_by_release(rule, "full", {NOTE: "v6.1.7 v6.2.0 v7.5.5", PASSED: "v7.6.0"}, backup=backup)
        rows = [
            ("v6.2.0", "full --with-sys-table", PASSED),
            ("v8.5.3", "db --db app", NOTE),
            ("v6.1.7", "full -f '*.*'", PASSED),
        ]
        self.assert_outcomes(rule, rows, backup=backup)
        self.assert_outcomes(rule, [("v6.5.2", "full", PASSED)])

    def test_auto_id_stale(self):
        counter = {"cols": [column("id", flag=AUTO_INCREMENT)], "auto_id_cache": 1, "version": 5}
        for more, stale, sound in (
            ({"pk_is_handle": True}, "v6.5.0 v6.5.3 v6.6.0 v7.1.0 v7.2.0", "v6.4.0 v6.5.4 v7.1.1 v7.3.0"),
            ({}, "v7.1.1 v7.3.0", "v6.5.4 v7.1.2 v7.4.0"),
            ({"auto_id_cache": 2}, "", "v6.5.2"),
        ):
            for writer in f"{stale} {sound}".split():
                inputs = {"tables": [table("shop.t", **counter | more)], "backup": {"release": writer}}
                self.assert_outcomes(
                    "auto-id-stale", [("v7.5.0", "full", NOTE if writer in stale.split() else PASSED)], **inputs
                )
        self.assert_by_release(
            "auto-id-stale", POINT, {NOTE: "v8.5.3", PASSED: "master"}, tables=[table("shop.t", **counter)]
        )

    def test_auto_id_near_limit(self):
        for flag, value, outcome in ((0, 115, NOTE), (0, 114, PASSED), (UNSIGNED, 115, PASSED), (UNSIGNED, 230, NOTE)):
            tables = [table("shop.t", [column("id", TINYINT, AUTO_INCREMENT | flag)], auto_inc_id=value)]
            self.assert_outcomes("auto-id-near-limit", [("v8.5.3", "full", outcome)], tables=tables)

    def test_statistics_absent(self):
        rows = [("v8.5.3", "full", PASSED), ("v8.5.3", "full --load-stats=false", NOTE)]
        self.assert_outcomes("statistics-absent", rows, backup=RECORDED / "backups/statistics-v8.5.3")
        self.assertIn(
            "ANALYZE TABLE `a``b`.`t`;", self.finding_of("statistics-absent", tables=[table("a`b.t")])["remedy"]
        )

    def test_ttl(self):
        self.assert_by_release("ttl-disabled", "full", {NOTE: "v6.6.0", PASSED: "v6.5.10"}, backup=FEATURES)
        self.assert_by_release(
            "ttl-stays-on", "full", {NOTE: "v6.5.0 v6.5.10", PASSED: "v6.4.0 v6.6.0"}, backup=FEATURES
        )
        finding = self.finding_of("ttl-disabled", backup=FEATURES)
        self.assertEqual(table_names(finding), {"shop.sessions"})
        self.assertIn("ALTER TABLE `shop`.`sessions` TTL_ENABLE = 'ON';", finding["remedy"])

    def test_checksum_skipped(self):
        rule, files = "checksum-skipped", [(10, 5, 1, 2), (10, 6, 3, 4)]
        self.assert_by_release(rule, "full", {NOTE: "v8.4.0", PASSED: "v8.5.0"}, tables=[table("shop.t", files=files)])
        tables = [table("shop.t", files=files, checksum=(3, 4, 6)), table("shop.empty")]
        self.assert_by_release(rule, "full", {NOTE: "master", PASSED: "v6.5.2 v8.5.3"}, tables=tables)
        self.assert_outcomes(
            rule, [("v8.5.3", "full --checksum=false", NOTE), ("master", "full --checksum", PASSED)], tables=tables
        )
        self.assert_outcomes(rule, [("v8.5.3", "full", NOTE)], backup=incremental())

    def test_checksum_inconsistent(self):
        for totals, outcomes in (
            ((3, 4, 6), {PASSED: "v8.1.2"}),
            ((3, 5, 6), {ERROR: "v8.4.0", WARNING: "v8.5.0"}),
            ((11, 4, 6), {ERROR: "v8.1.2"}),
        ):
            tables = [table("shop.t", files=[(10, 5, 1, 2), (10, 6, 3, 4)], checksum=totals)]
            self.assert_by_release("checksum-inconsistent", "full", outcomes, tables=tables)


class Incrementals(RestoreCase):
    def test_incremental_ddl_blocked(self):
        rule, backup = "incremental-ddl-blocked", RECORDED / "backups/chain-v8.5.3-2"
        self.assert_by_release(rule, "full", {ERROR: "v8.3.0", PASSED: "v8.2.0"}, backup=backup)
        rows = [("v8.5.3", "full --allow-pitr-from-incremental=false", PASSED), ("v8.5.3", "full -f app.c", PASSED)]
        self.assert_outcomes(rule, rows, backup=backup)
        self.assertEqual(self.finding_of(rule, backup=backup)["jobs"], [123])
        for kind, outcome in ((12, ERROR), (64, ERROR), (5, PASSED)):
            self.assert_outcomes(rule, [("v8.5.3", "full", outcome)], backup=incremental(job(9, kind, "shop.t", 1000)))

    def test_a_job_is_found_through_a_rename_and_a_truncate(self):
        jobs = job(7, 7, "shop.old", 50), job(8, 11, "shop.old", 50), job(9, 14, "shop.old", 1000)
        self.assert_outcomes("incremental-ddl-blocked", [("v8.5.3", "full", ERROR)], backup=incremental(*jobs))

    def test_the_flag_is_only_a_note_for_a_sound_chain(self):
        run = check(*(RECORDED / f"backups/chain-v8.5.3-{n}" for n in range(3)))
        self.assertEqual((run.code, run.finding("incremental-ddl-blocked")["severity"]), (0, NOTE))

    def test_incremental_ddl_skipped(self):
        rule = "incremental-ddl-skipped"
        for jobs, outcome in (
            ([job(9, 30, "shop.t", 1000)], NOTE),
            ([job(9, 27, "shop.t", 1000)], NOTE),
            ([job(9, 5, "shop.t", 1000, query="")], NOTE),
            ([job(9, 5, "shop.t", 1000)], PASSED),
            ([job(9, 31, "shop.t", 1000, query="")], PASSED),
            ([job(8, 3, "shop.tmp", 77), job(9, 4, "shop.tmp", 77)], PASSED),
        ):
            self.assert_outcomes(rule, [("v8.5.3", "full", outcome)], backup=incremental(*jobs))
        backup = RECORDED / "backups/chain-v8.5.3-1"
        self.assertIn("DROP TABLE IF EXISTS `app`.`gone`;", self.finding_of(rule, backup=backup)["remedy"])
        self.assert_outcomes(rule, [("v8.5.3", "full -f app.a", PASSED)], backup=backup)


class Damage(RestoreCase):
    def test_a_cut_backup_clears_no_rule_and_raises_no_other(self):
        meta = write_backup(self.folder / "backup", [table("shop.a"), table("shop.b")]) / "backupmeta"
        whole = meta.read_bytes()
        for size in (10, len(whole) // 2, len(whole) - 3):
            meta.write_bytes(whole[:size])
            run = check(meta.parent, "--target", "v8.5.3", "--restore", "br restore table --db shop --table b")
            self.assertEqual(run.rules(ERROR, WARNING), {"metafile-corrupt"})
            self.assertEqual(
                {run.status(rule) for rule in ("feature-unsupported", "filter-matches-nothing")}, {SKIPPED}
            )

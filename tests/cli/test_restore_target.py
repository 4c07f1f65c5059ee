"""Rules about the target's state: each fires, nearly fires, and turns at each release boundary."""

import facts_builder as facts
from backup_builder import BACKUP_TS, CHAR, column, index, name, table, write_backup
from harness import RECORDED, check, table_names
from restore_cases import ERROR, NOTE, PASSED, SKIPPED, WARNING, RestoreCase, changefeeds, log_status

GIB = 1 << 30
INCREMENTAL = {"fields": {5: BACKUP_TS - 1}}
POINT = "point --full-backup-storage s3://b/full"
CHECKPOINT = "__TiDB_BR_Temporary_Snapshot_Restore_Checkpoint"


class ExistingObjects(RestoreCase):
    def test_table_exists(self):
        rows = [
            ("v6.5.2", "full", ERROR),
            ("v8.5.3", "full -f 'other.*'", PASSED),
            ("v8.5.3", "full --no-schema", SKIPPED),
        ]
        self.assert_outcomes("table-exists", rows, listed=facts.tables("SHOP.T"))
        self.assert_outcomes("table-exists", [("v8.5.3", "full", PASSED)], listed=facts.tables("shop.t2", "other.t"))
        self.assert_outcomes(
            "table-exists", [("v8.5.3", "full", SKIPPED)], listed=facts.tables("shop.t"), backup=INCREMENTAL
        )

    def test_a_list_of_another_database_clears_nothing(self):
        self.assert_outcomes("table-exists", [("v8.5.3", "full", SKIPPED)], listed=(["Tables_in_other"], [["t"]]))

    def test_which_releases_refuse_an_existing_table(self):
        for command, refusing, loading in (
            ("db --db shop", "v7.5.5 v8.1.2 v8.5.2", "v7.5.4 v7.6.0 v8.1.1"),
            ("full", "v8.5.3", "v7.5.5 v8.5.2"),
            ("full --check-requirements=false", "", "v8.5.3"),
        ):
            for release in f"{refusing} {loading}".split():
                with self.subTest(command=command, release=release):
                    finding = self.finding_of("table-exists", release, command, listed=facts.tables("shop.t"))
                    self.assertEqual(finding["data"]["br_refuses"], release in refusing.split())

    def test_cluster_not_fresh(self):
        used = {"tables": [table("shop.t"), table("__TiDB_BR_Temporary_mysql.user")], "dbs": facts.databases("empty")}
        for command, outcomes in {
            "full": {ERROR: "v7.3.0 v7.5.0 v7.5.1 v7.6.0 v8.0.0 master", SKIPPED: "v6.1.7 v6.2.0 v7.2.0"},
            "full --with-sys-table": {ERROR: "v6.2.0 v7.2.0", SKIPPED: "v6.1.7"},
            "full --with-sys-table -f '*.*'": {ERROR: "v7.3.0 v7.5.0 v7.6.0", SKIPPED: "v7.2.0 v7.5.1 v8.0.0"},
            "full --check-requirements=false": {ERROR: "v8.5.3"},
            "db --db shop": {SKIPPED: "v7.3.0 v8.5.3"},
            POINT + " -f 'shop.*'": {ERROR: "v6.2.0 v8.1.2", SKIPPED: "v6.1.7 v8.2.0"},
            POINT: {ERROR: "v8.5.3"},
        }.items():
            self.assert_by_release("cluster-not-fresh", command, outcomes, **used)
        self.assert_outcomes("cluster-not-fresh", [("v7.2.0", "full --with-sys-table", SKIPPED)], dbs=used["dbs"])

    def test_only_an_empty_test_database_is_fresh(self):
        for inputs, outcome in (
            ({"dbs": facts.databases("sys"), "listed": facts.tables()}, PASSED),
            ({"dbs": facts.databases(), "listed": facts.tables("test.t")}, ERROR),
            ({"listed": facts.tables()}, SKIPPED),
            ({"dbs": facts.databases()}, SKIPPED),
        ):
            self.assert_outcomes("cluster-not-fresh", [("v8.5.3", "full", outcome)], **inputs)

    def test_clustered_index_mismatch(self):
        for info, key, outcome in (
            ({"is_common_handle": True}, "NONCLUSTERED", ERROR),
            ({"is_common_handle": True}, "CLUSTERED", PASSED),
            ({"pk_is_handle": True}, "NONCLUSTERED", PASSED),
            ({}, "CLUSTERED", ERROR),
            ({"is_common_handle": True}, "NULL", SKIPPED),
        ):
            inputs = {"tables": [table("shop.t", **info)], "listed": facts.tables(f"shop.t:{key}")}
            self.assert_outcomes("clustered-index-mismatch", [("v6.5.2", "full", outcome)], **inputs)

    def test_checkpoint_in_the_target(self):
        inputs = {"dbs": facts.databases(CHECKPOINT, "shop"), "listed": facts.tables("shop.t")}
        self.assert_by_release("checkpoint-stale", "full", {WARNING: "v8.4.0 v8.5.3", PASSED: "v8.3.0"}, **inputs)
        self.assert_outcomes("checkpoint-stale", [("v8.5.3", "full", PASSED)], dbs=facts.databases("shop"))
        for rule in ("table-exists", "cluster-not-fresh"):
            rows = [("v8.5.3", "full", SKIPPED), ("v8.5.3", "full --use-checkpoint=false", ERROR)]
            self.assert_outcomes(rule, rows, **inputs)

    def test_checkpoint_in_the_backup(self):
        backup = write_backup(self.folder / "backup", [table("shop.t")])
        self.assert_outcomes("checkpoint-stale", [("v7.1.0", "full", PASSED)], backup=backup)
        self.write("backup/checkpoints/restore-7000/checkpoint.meta", "{}")
        self.assert_by_release(
            "checkpoint-stale", "full", {WARNING: "v7.1.0 v8.1.2", SKIPPED: "v7.0.0 v8.5.0"}, backup=backup
        )
        finding = self.finding_of("table-exists", "v7.5.1", backup=backup, listed=facts.tables("shop.t"))
        self.assertEqual(finding["certainty"], "possible")


class SystemTables(RestoreCase):
    RULE = "system-table-incompatible"

    def columns(self, release="v6.5.2", drop=None, add=None, **changes):
        """The recorded columns; a change is named table__column and gives (index, value)."""
        header, rows = facts.system_columns(release)
        for path, (position, value) in changes.items():
            next(row for row in rows if row[1:3] == path.split("__"))[position] = value
        rows = [row for row in rows if not drop or row[1 : 1 + len(drop)] != drop]
        return header, rows + ([["mysql", add, "Extra", "YES", "NULL", "int"]] if add else [])

    def test_each_kind_of_difference(self):
        for columns, outcome in (
            (self.columns(), PASSED),
            (self.columns(db__User=(5, "char(31)")), ERROR),
            (self.columns(db__User=(5, "varchar(33)")), PASSED),
            (self.columns(db__User=(5, "int(64)")), ERROR),
            (self.columns(db__User=(3, "YES")), ERROR),
            (self.columns(db__Select_priv=(5, "enum('N')")), ERROR),
            (self.columns(db__Select_priv=(5, "enum('Y','N','X')")), PASSED),
            (self.columns(user__Password_reuse_history=(5, "smallint(5)")), ERROR),
            (self.columns(drop=["user", "plugin"]), ERROR),
            (self.columns(drop=["global_grants"]), ERROR),
            (self.columns(add="db"), ERROR),
            (self.columns(add="user"), PASSED),
        ):
            rows = [("v6.5.2", "full --with-sys-table", outcome)]
            self.assert_outcomes(self.RULE, rows, backup=RECORDED / "backups/system-v6.5.2", columns=columns)

    def test_releases_and_flags(self):
        backup = RECORDED / "backups/system-v6.5.2"
        for command, outcomes in {
            "full": {ERROR: "v7.6.0", SKIPPED: "v6.1.7 v7.5.5"},
            "full --with-sys-table": {ERROR: "v6.2.0"},
            "full --with-sys-table=false": {SKIPPED: "v8.5.3"},
            "full -f '*.*'": {PASSED: "v8.5.3"},
            "full --sys-check-collation": {ERROR: "v8.5.4", PASSED: "v8.5.5"},
        }.items():
            self.assert_by_release(self.RULE, command, outcomes, backup=backup, columns=self.columns("v8.5.3"))
        outcomes = {ERROR: "v6.4.0", PASSED: "v6.5.0"}
        self.assert_by_release(
            self.RULE, "full --with-sys-table", outcomes, backup=backup, columns=self.columns(add="user")
        )
        outcomes = {WARNING: "v7.5.5", ERROR: "v7.6.0"}
        lacking = self.columns(drop=["user", "plugin"])
        self.assert_by_release(self.RULE, "full --with-sys-table -f '*.*'", outcomes, backup=backup, columns=lacking)

    def test_an_export_of_one_table_clears_nothing(self):
        header, rows = self.columns()
        inputs = {"backup": RECORDED / "backups/system-v6.5.2", "columns": (header, [r for r in rows if r[1] == "db"])}
        self.assert_outcomes(self.RULE, [("v8.5.3", "full", SKIPPED)], **inputs)


class Settings(RestoreCase):
    def test_new_collation_mismatch(self):
        rule = "new-collation-mismatch"
        self.assert_outcomes(rule, [("v8.5.3", "full --check-requirements=false", ERROR)], mode=facts.settings("False"))
        self.assert_outcomes(rule, [("v8.5.3", "full", PASSED)], mode=facts.settings("TRUE"))
        for release, certainty in (("v5.4.0", "possible"), ("v5.4.1", "certain")):
            self.assertEqual(self.finding_of(rule, release, mode=facts.settings("False"))["certainty"], certainty)

    def test_tidb_toml_does_not_tell_the_collation_mode(self):
        toml = "new_collations_enabled_on_first_bootstrap = false\n"
        self.assert_outcomes("new-collation-mismatch", [("v8.5.3", "full", SKIPPED)], files=[toml])

    def test_exceeds_target_limit(self):
        wide = [column("id", CHAR, length=250, collate="utf8mb4_bin")] + [column(f"c{n}") for n in range(1017)]
        long = table("shop.t", [column("id", 15, length=769, collate="utf8mb4_bin")], [index("k")])
        for key, subject, size in (
            ("index-limit", table("shop.t", indexes=[index(f"k{n}") for n in range(65)]), 65),
            ("table-column-count-limit", table("shop.t", wide), 1018),
            ("max-index-length", long, 3076),
        ):
            for files, outcome in (([f"{key} = {size - 1}"], WARNING), ([f"{key} = {size}"], PASSED), ([], SKIPPED)):
                self.assert_outcomes(
                    "exceeds-target-limit", [("v8.5.3", "full", outcome)], tables=[subject], files=files
                )

    def test_api_version_of_raw_data(self):
        targets = {"V1": (1, "false"), "V1TTL": (1, "true"), "V2": (2, "true")}
        for source, accepted in enumerate((("V1", "V1TTL"), ("V1TTL",), ("V2",))):
            for target, (version, ttl) in targets.items():
                inputs = {"config": facts.config({"tikv storage.api-version": version, "tikv storage.enable-ttl": ttl})}
                rows = [("v8.5.3", "raw", PASSED if target in accepted else ERROR)]
                self.assert_outcomes("api-version-mismatch", rows, backup={"fields": {8: 1, 18: source}}, **inputs)

    def test_keyspaces(self):
        outcomes = {ERROR: "v6.5.10", PASSED: "v6.6.0"}
        self.assert_by_release("api-version-mismatch", "full", outcomes, backup={"fields": {18: 2}})
        self.assert_outcomes(
            "api-version-mismatch", [("v6.5.2 v7.1.0", "full --keyspace-name a", ERROR), ("v6.5.2", "full", PASSED)]
        )


class Stores(RestoreCase):
    def test_disk_space_of_tikv(self):
        tables = [table("shop.t", files=[(100 * GIB, 1, 1, 1)]), table("shop.small")]
        for inputs, outcome in (
            ({"stores": facts.stores(3, free="109GiB")}, ERROR),
            ({"stores": facts.stores(3, free="111GiB")}, PASSED),
            ({"stores": facts.stores(6, free="54GiB")}, ERROR),
            ({"stores": facts.stores(6, free="56GiB")}, PASSED),
            ({"stores": facts.stores(1, free="111GiB")}, PASSED),
            (
                {"stores": facts.stores(6, free="56GiB"), "config": facts.config({"pd replication.max-replicas": 5})},
                ERROR,
            ),
            ({"stores": facts.stores(3, free="NULL")}, SKIPPED),
        ):
            rows = [("v8.5.3", "full", outcome), ("v8.5.3", "full -f shop.small", PASSED)]
            self.assert_outcomes("disk-space", rows, tables=tables, **inputs)
        for release, certainty in (("v8.2.0", "possible"), ("v8.3.0", "certain")):
            finding = self.finding_of("disk-space", release, tables=tables, stores=facts.stores(free="1GiB"))
            self.assertEqual((finding["certainty"], finding["data"]["bytes_per_tikv"]), (certainty, 110 * GIB))

    def test_disk_space_of_tiflash(self):
        tables = [table("shop.t", files=[(100 * GIB, 1, 1, 1)], tiflash_replica={"Count": 2})]
        for free, outcome in (("69GiB", ERROR), ("71GiB", PASSED)):
            stores = facts.stores(3, 4, tiflash_free=free)
            self.assert_outcomes("disk-space", [("v8.5.3", "full", outcome)], tables=tables, stores=stores)

    def test_tiflash_replica_dropped(self):
        tables = [
            table("shop.two", tiflash_replica={"Count": 2, "LocationLabels": ["zone", "rack"]}),
            table("shop.one", tiflash_replica={"Count": 1}),
        ]
        for inputs, outcome in (({"s": facts.stores(3, 1)}, NOTE), ({"s": facts.stores(3, 2)}, PASSED), ({}, SKIPPED)):
            self.assert_outcomes("tiflash-replica-dropped", [("v6.5.2", "full", outcome)], tables=tables, **inputs)
        finding = self.finding_of("tiflash-replica-dropped", tables=tables, stores=facts.stores(3, 1))
        self.assertEqual(table_names(finding), {"shop.two"})
        self.assertIn(
            "ALTER TABLE `shop`.`two` SET TIFLASH REPLICA 2 LOCATION LABELS 'zone', 'rack';", finding["remedy"]
        )

    def test_vector_index_needs_tiflash(self):
        tables = [table("shop.t", indexes=[index("v", vector_index={"dimension": 3, "distance_metric": "L2"})])]
        rule = "vector-index-needs-tiflash"
        self.assert_by_release(rule, "full", {ERROR: "v8.4.0", PASSED: "v8.3.0"}, tables=tables, stores=facts.stores())
        self.assert_outcomes(rule, [("v8.5.3", "full", PASSED)], tables=tables, stores=facts.stores(3, 1))

    def test_tiflash_replica_present(self):
        replicas = ["TABLE_SCHEMA", "TABLE_NAME", "REPLICA_COUNT"], [["shop", "t", 1]]
        rows = [
            ("v8.5.0", "point --start-ts 1", ERROR),
            ("v8.4.0", "point --start-ts 1", SKIPPED),
            ("v8.5.0", POINT, SKIPPED),
        ]
        self.assert_outcomes("tiflash-replica-present", rows, replicas=replicas)
        none = "mysql> select * from information_schema.tiflash_replica;\nEmpty set (0.00 sec)\n"
        self.assert_outcomes("tiflash-replica-present", [("v8.5.0", "point --start-ts 1", PASSED)], files=[none])


class Tasks(RestoreCase):
    def test_changefeed_present(self):
        rule, old, new = (
            "changefeed-present",
            [changefeeds("stopped", BACKUP_TS - 1)],
            [changefeeds("normal", BACKUP_TS)],
        )
        self.assert_by_release(
            rule, "full", {ERROR: "v6.5.6 v7.0.0 v8.1.2 v8.2.0", WARNING: "v6.5.5 v6.6.0"}, files=old
        )
        self.assert_by_release(rule, "full", {ERROR: "v8.1.2", PASSED: "v8.2.0"}, files=new)
        self.assert_by_release(rule, "full", {ERROR: "v8.1.2", PASSED: "v8.5.3"}, files=[changefeeds("finished")])
        outcomes = {ERROR: "v7.0.0 v7.1.1 v7.2.0 v7.4.0", WARNING: "v6.5.6 v7.1.2 v7.5.0 v8.5.3"}
        self.assert_by_release(rule, "full --check-requirements=false", outcomes, files=old)
        self.assertIn("changefeed remove --changefeed-id feed-1", self.finding_of(rule, files=old)["remedy"])

    def test_log_backup_running(self):
        rule, files = "log-backup-running", [log_status("pitr")]
        self.assert_by_release(
            rule, "full --check-requirements=false", {ERROR: "v6.5.1 master", SKIPPED: "v6.5.0"}, files=files
        )
        self.assert_by_release(rule, "db --db shop", {ERROR: "v8.5.4", SKIPPED: "v8.5.5"}, files=files)
        self.assert_outcomes(rule, [("master", "db --db shop --crypter.method aes128-ctr", ERROR)], files=files)
        self.assert_outcomes(rule, [("v8.5.3", "full", PASSED)], files=[log_status()])


class Placement(RestoreCase):
    TABLES = [table("shop.t", policy_ref_info={"id": 1, "name": name("East")})]
    POLICY = {"id": 1, "name": name("East"), "primary_region": "east", "regions": "east,west", "followers": 0}

    def policies(self, title="east", regions="east,west", followers=2):
        return ["POLICY_NAME", "PRIMARY_REGION", "REGIONS", "FOLLOWERS"], [[title, "east", regions, followers]]

    def test_placement_policy_missing(self):
        rule, other = "placement-policy-missing", {"tables": self.TABLES, "policies": self.policies("west")}
        self.assert_by_release(rule, "full", {ERROR: "v6.0.0", SKIPPED: "v5.4.3"}, **other)
        self.assert_outcomes(rule, [("v8.5.3", "full --with-tidb-placement-mode=ignore", SKIPPED)], **other)
        self.assert_outcomes(rule, [("v8.5.3", "full", PASSED)], tables=self.TABLES, policies=self.policies())
        self.assert_outcomes(rule, [("v8.5.3", "full", PASSED)], backup={"policies": [self.POLICY]}, **other)
        self.assert_outcomes(rule, [("v8.5.3", "full", WARNING)], tables=self.TABLES)

    def test_placement_policy_shadowed(self):
        for policies, outcome in (
            (self.policies(regions="east"), WARNING),
            (self.policies(followers="4.0"), WARNING),
            (self.policies(), PASSED),
            (self.policies("west", "west"), PASSED),
            ((["POLICY_NAME"], [["east"]]), WARNING),
        ):
            inputs = {"tables": self.TABLES, "backup": {"policies": [self.POLICY]}, "policies": policies}
            self.assert_by_release(
                "placement-policy-shadowed", "full", {outcome: "v6.0.0", SKIPPED: "v5.4.3"}, **inputs
            )


class Phases(RestoreCase):
    def test_after_a_restore_no_rule_judges_the_target(self):
        run = check(*self.inputs(listed=facts.tables("shop.t"), mode=facts.settings("False")), "--phase", "after")
        self.assertEqual(
            (run.code, run.status("table-exists"), run.status("new-collation-mismatch")), (0, SKIPPED, SKIPPED)
        )

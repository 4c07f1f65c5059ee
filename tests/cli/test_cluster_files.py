"""The target's facts from separate exports, configuration files and tools."""

import json

import facts_builder as facts
from backup_builder import table
from harness import RECORDED, ROOT, brlint, check
from restore_cases import RestoreCase, log_status

SAMPLES = ROOT / "fixtures/facts"
BIG_TABLE = [table("shop.t", files=[(100 << 30, 1, 1, 1)], tiflash_replica={"Count": 2})]


class Exports(RestoreCase):
    def test_the_recorded_exports(self):
        for release in ("v6.5.2", "v8.5.3"):
            folder = RECORDED / "exports" / f"incident-{release}"
            run = check(
                *self.inputs(backup={"fields": {20: "False"}, "release": "v6.5.0"}),
                folder / "version.txt",
                folder / "mysql-tidb.txt",
            )
            self.assertEqual(run.assumption("target")["value"], release)
            self.assertEqual(run.finding("new-collation-mismatch")["evidence"][0]["line"], 7)

    def test_each_way_to_show_the_release(self):
        banner = "Release Version: v7.5.1\nEdition: Community"
        for answer in (
            (["tidb_version()"], [[banner]]),
            (["@@version"], [["8.0.11-TiDB-v7.5.1"]]),
            (["TYPE", "INSTANCE", "VERSION"], [["tikv", "a:1", "7.5.0"], ["tidb", "a:2", "7.5.1"]]),
        ):
            for style in facts.STYLES:
                with self.subTest(column=answer[0][0], style=style):
                    run = check(*self.inputs(files=[facts.render(style, *answer)]))
                    self.assertEqual(run.assumption("target")["value"], "v7.5.1")

    def test_mysql_is_not_a_release_of_tidb(self):
        self.assertEqual(
            check(*self.inputs(version=(["version()"], [["8.0.36"]]))).assumption("target")["value"], "v8.5.3"
        )

    def test_the_query_of_brs_own_message(self):
        session = "mysql> SELECT VARIABLE_VALUE FROM mysql.tidb WHERE VARIABLE_NAME='new_collation_enabled';\n"
        run = check(*self.inputs(files=[session + facts.render("box", ["VARIABLE_VALUE"], [["False"]])]))
        self.assertEqual(run.rules("error"), {"new-collation-mismatch"})

    def test_a_table_named_like_a_column_does_not_end_a_list(self):
        listed = facts.render("batch", ["Tables_in_shop"], [["policy_name"], ["variable_value"], ["version"], ["t"]])
        self.assertIn("table-exists", check(*self.inputs(files=[listed])).rules())

    def test_a_filtered_list_of_servers_does_not_count_them(self):
        rows = facts.render("box", ["TYPE", "INSTANCE", "VERSION"], [["tikv", "a:1", "8.5.3"]])
        for condition, status in (("", "failed"), (" WHERE type = 'tikv'", "skipped")):
            session = f"mysql> SELECT * FROM information_schema.cluster_info{condition};\n{rows}"
            self.assertEqual(check(*self.inputs(BIG_TABLE, files=[session])).status("tiflash-replica-dropped"), status)

    def test_lost_data_is_never_clean(self):
        header, rows = facts.stores()
        for answer, cause in (
            ((header[:5], [row[:5] for row in rows]), "column label is missing"),
            ((header, [[*row[:5], '[{"key": "eng'] for row in rows]), "TiFlash cannot be told"),
            ((["TABLE_SCHEMA", "TABLE_NAME", "COLUMN_TYPE"], [["mysql", "db", "int"]]), "column_name is missing"),
            (facts.settings("maybe"), "neither True nor False"),
            (facts.config({"tidb performance.txn-entry-size-limit": "6.29E+06"}), "not a whole number"),
        ):
            run = check(*self.inputs(answer=answer))
            self.assertEqual(run.code, 3)
            self.assertIn(cause, run.finding("input-incomplete")["message"])


class Configuration(RestoreCase):
    def limit(self, *texts):
        return check(*self.inputs(files=texts)).assumption("txn-entry-size-limit")["value"]

    def test_tidb_toml(self):
        for text in (
            "[performance]\ntxn-entry-size-limit = 12_582_912 # raised\n",
            "\ufeffperformance.txn-entry-size-limit = 0xC00000\r\n",
            "```toml\n[performance]\ntxn-entry-size-limit = 12582912\n```\n",
            "[performance]\rtxn-entry-size-limit = 12582912\r",
            "performance = { txn-entry-size-limit = 12582912 }\n",
        ):
            self.assertEqual(self.limit(text), 12582912)
        self.assertEqual(self.limit("[performance]\n# txn-entry-size-limit = 12582912\n"), 6291456)

    def test_the_lowest_limit_of_several_servers_counts(self):
        self.assertEqual(
            self.limit("[performance]\ntxn-entry-size-limit = 12582912\n", "split-table = true\n"), 6291456
        )

    def test_a_raised_limit_clears_the_batch(self):
        run = check(RECORDED / "backups/erp.tar.zst", SAMPLES / "tidb.toml")
        self.assertEqual((run.code, run.rules("error", "warning")), (0, set()))

    def test_bad_toml_names_its_line(self):
        run = brlint("check", self.write("tidb.toml", "[performance]\ntxn-entry-size-limit = 12MiB\n"))
        self.assertEqual(run.code, 2)
        self.assertIn("line 2", run.stderr)
        self.assertEqual(check(self.write("tidb.toml", '[performance]\ntxn-entry-size-limit = "12MiB"\n')).code, 3)

    def test_a_topology(self):
        run = check(
            *self.inputs(BIG_TABLE, {"release": "v6.5.2"}), SAMPLES / "topology.yaml", "--case", self.folder / "case.db"
        )
        self.assertEqual(run.assumption("txn-entry-size-limit")["value"], 8388608)
        self.assertEqual(run.finding("tiflash-replica-dropped")["evidence"][0]["text"], "1 TiFlash store")
        self.assertEqual((run.status("disk-space"), run.status("restore-not-replicated")), ("skipped", "failed"))
        self.assertNotIn(b"not-a-real-password", (self.folder / "case.db").read_bytes())

    def test_meta_yaml_shows_the_release(self):
        indented = "".join("  " + line for line in (SAMPLES / "topology.yaml").read_text().splitlines(keepends=True))
        run = check(*self.inputs(files=[f"user: tidb\ntidb_version: v7.5.1\ntopology:\n{indented}"]))
        self.assertEqual(
            (run.assumption("target")["value"], run.assumption("txn-entry-size-limit")["value"]), ("v7.5.1", 8388608)
        )

    def test_yaml_past_a_limit_is_refused(self):
        bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
        for text, cause in (
            (bomb, "too many values"),
            ("a: " + "[" * 100, "nested too deeply"),
            ("a: *b\n", "no anchor"),
        ):
            run = brlint("check", self.write("topology.yaml", "tikv_servers: []\n" + text))
            self.assertEqual(run.code, 2)
            self.assertIn(cause, run.stderr)


class Tools(RestoreCase):
    STORES = (SAMPLES / "pd-stores.json").read_text()

    def test_pd_ctl_store(self):
        for text in (self.STORES, "$ tiup ctl:v8.5.3 pd store\nStarting component `ctl`\n" + self.STORES):
            run = check(*self.inputs(BIG_TABLE, files=[text]))
            evidence = [line["text"] for line in run.finding("disk-space")["evidence"]]
            self.assertEqual(evidence, ["192.0.2.12:20160 has 96.5 GiB free and needs 110.0 GiB"])
            self.assertIn("tiflash-replica-dropped", run.rules())

    def test_pd_ctl_config(self):
        for document in ({"max-replicas": 1}, {"schedule": {}, "replication": {"max-replicas": 1}}):
            run = check(*self.inputs(BIG_TABLE, files=[self.STORES + json.dumps(document, indent=2)]))
            self.assertEqual(run.status("disk-space"), "passed")

    def test_a_cut_store_list_clears_nothing(self):
        for size in (len(self.STORES) // 3, len(self.STORES) - 4):
            run = check(*self.inputs(files=[self.STORES[:size]]))
            self.assertEqual((run.code, run.status("disk-space")), (3, "skipped"))

    def test_br_log_status(self):
        as_json = json.dumps([{"name": name, "table_filter": ["*.*"], "estimate_qps": 0} for name in ("a b", "pitr")])
        coloured = log_status("a b", "pitr").replace("Total", "\x1b[1mTotal").replace("Tasks.", "Tasks.\x1b[0m")
        for text in (as_json, coloured, "Detail BR log in /tmp/br.log\n" + log_status("a b", "pitr")):
            remedy = check(*self.inputs(files=[text])).finding("log-backup-running")["remedy"]
            self.assertIn("br log stop --task-name 'a b'\n    br log stop --task-name pitr", remedy)
        self.assertEqual(check(*self.inputs(files=["● Total 1 Tasks.\n> #1 <\n"])).code, 3)

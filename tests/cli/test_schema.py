"""brlint schema."""

import json
import os
import pty
import subprocess

import backup_builder as build
from harness import BRLINT, RECORDED, TestCase, brlint, shared_data

BACKUPS = RECORDED / "backups"
FEATURES = BACKUPS / "features-v8.5.3"
RECORDED_ZONE = ("--time-zone", "+08:00")


def schema(*arguments, **options):
    return brlint("schema", *arguments, "--format", "json", **options).json


def names(*arguments):
    return [f"{item['db']}.{item['name']}" for item in schema(*arguments)]


class RealOutput(TestCase):
    def test_it_equals_every_recorded_text(self):
        recordings = sorted(RECORDED.glob("restores/*/create.json"))
        self.assertEqual(len(recordings), 3)
        for path in recordings:
            with self.subTest(path.parent.name):
                restore = json.loads(path.with_name("expected.json").read_text())
                printed = schema(RECORDED / restore["backup"], "--br", restore["release"], *RECORDED_ZONE)
                self.assertEqual(printed, json.loads(path.read_text()))

    def test_the_tpcc_tables_equal_what_br_wrote(self):
        tables = schema(shared_data("upstream/v1-tpcc"))
        self.assertEqual(len(tables), 9)
        for item in tables:
            recorded = shared_data(f"upstream/tpcc-br-query-text/test.{item['name']}-schema.sql")
            self.assertEqual(f"/*from(br)*/{item['sql']};\n".encode(), recorded.read_bytes())


class Options(TestCase):
    def test_br_follows_the_target_and_then_the_backup(self):
        def text(*options):
            return schema(FEATURES, "--db", "shop", "--table", "placed", *options)[0]["sql"]

        self.assertIn("`id` int DEFAULT", text())
        self.assertIn("`id` int(11) DEFAULT", text("--target", "v7.5.1"))
        self.assertIn("`id` int DEFAULT", text("--target", "v7.5.1", "--br", "v8.5.0"))

    def test_timestamp_defaults_follow_the_time_zone(self):
        for options, zone, shown in [
            ((), "UTC0", "2021-06-01 04:00:00"),
            ((), "CST-8", "2021-06-01 12:00:00"),
            (("--time-zone", "-05:30"), "CST-8", "2021-05-31 22:30:00"),
            (("--time-zone", "UTC"), "CST-8", "2021-06-01 04:00:00"),
        ]:
            [table] = schema(FEATURES, "-f", "shop.times", *options, env={"TZ": zone})
            self.assertIn(f"`g` timestamp NOT NULL DEFAULT '{shown}'", table["sql"])

    def test_filters_select_as_in_br(self):
        self.assertEqual(names(FEATURES, "-f", "shop.order*", "-f", "!*.orders"), ["shop.order_notes"])
        self.assertEqual(names(FEATURES, "--db", "legacy-crm"), ["Legacy-CRM.Contacts"])
        self.assertEqual(names(FEATURES, "-f", "nothing.*"), [])

    def test_archives_pipes_and_encrypted_backups_are_read(self):
        self.assertEqual(len(schema(BACKUPS / "erp.tar.zst")), 300)
        root = BACKUPS / "features-v6.5.2" / "backupmeta"
        self.assertEqual(schema("-", stdin=root.read_bytes()), schema(root))
        key = self.write("key", "0123456789abcdef" * 4)
        self.assertTrue(names(BACKUPS / "aes256-v2", "--crypter.method", "aes256-ctr", "--crypter.key-file", key))

    def test_old_collations_are_taken_from_the_backup(self):
        column = build.column("a", build.VARCHAR, collate="gbk_bin")
        table = build.table("d.t", [column], charset="gbk", collate="gbk_bin")
        for enabled, line in [("True", "varchar(11) COLLATE gbk_bin DEFAULT"), ("False", "varchar(11) DEFAULT")]:
            backup = build.write_backup(self.folder / enabled, [table], fields={20: enabled})
            self.assertIn(line, schema(backup)[0]["sql"])

    def test_a_backup_too_large_for_memory_is_sorted_all_the_same(self):
        tables = [build.table(f"d.{name}", comment=name * (12 << 20)) for name in "cab"]
        printed = schema(build.write_backup(self.folder / "large", tables))
        self.assertEqual([item["sql"][-3:] for item in printed], ["aa'", "bb'", "cc'"])


class Script(TestCase):
    def test_each_statement_follows_what_it_needs(self):
        script = brlint("schema", FEATURES, *RECORDED_ZONE).stdout
        landmarks = [
            "-- As BR v8.5.3 writes",
            "SET foreign_key_checks = 0;\n",
            "CREATE PLACEMENT POLICY IF NOT EXISTS `east` ",
            "CREATE DATABASE IF NOT EXISTS `Legacy-CRM` CHARSET='latin1' COLLATE='latin1_bin';\n",
            "CREATE SEQUENCE `ticket` ",
            "USE `Legacy-CRM`;\n\nCREATE TABLE `Contacts` ",
            "CREATE TABLE `ticketed` ",
            "VIEW `big_orders` ",
        ]
        places = [script.index(landmark) for landmark in landmarks]
        self.assertEqual(places, sorted(places))
        for item in schema(FEATURES, *RECORDED_ZONE):
            self.assertEqual(script.count(f"\n{item['sql']};\n"), 1)

    def test_a_backslash_cannot_leave_a_string_open(self):
        member = build.column("e", build.ENUM, collate="utf8mb4_bin", elems=["a\\"])
        backup = build.write_backup(self.folder, [build.table("d.t", [member], comment="b\\")], release="v6.1.0")
        self.assertIn("enum('a\\')", schema(backup)[0]["sql"])
        script = brlint("schema", backup).stdout
        self.assertIn("enum('a\\\\')", script)
        self.assertIn("COMMENT='b\\\\'", script)

    def test_control_characters_are_escaped_only_on_a_terminal(self):
        backup = build.write_backup(self.folder / "b", [build.table("d.t", comment="\x1b[2J")])
        self.assertIn("COMMENT='\x1b[2J'", brlint("schema", backup).stdout)

        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        subprocess.run([BRLINT, "schema", backup], stdout=terminal, check=True)
        shown = b""
        while b"COMMENT=" not in shown or not shown.endswith(b";\r\n"):
            shown += os.read(reader, 4096)
        self.assertIn(rb"COMMENT='\x1b[2J'", shown)


class Refusals(TestCase):
    def assert_refused(self, cause, *arguments):
        run = brlint("schema", *arguments)
        self.assertEqual((run.code, run.stdout), (2, ""))
        self.assertIn(cause, run.stderr)

    def test_bad_usage(self):
        self.assert_refused("no database 'shpo'", FEATURES, "--db", "shpo")
        self.assert_refused("no table 'x'", FEATURES, "--db", "shop", "--table", "x")
        self.assert_refused("an offset such as +08:00", FEATURES, "--time-zone", "Asia/Shanghai")

    def test_the_input_must_be_one_backup_of_tables(self):
        for name in "ab":
            build.write_backup(self.folder / "two" / name, [build.table("d.t")])
        self.assert_refused("2 backups", self.folder / "two")
        self.assert_refused("holds no tables", build.write_backup(self.folder / "raw", [], fields={8: 1}))

    def test_a_damaged_backup_prints_no_part_of_its_schema(self):
        whole = (BACKUPS / "features-v6.5.2" / "backupmeta").read_bytes()
        self.assert_refused("backupmeta", self.write("cut/backupmeta", whole[: len(whole) // 2]))

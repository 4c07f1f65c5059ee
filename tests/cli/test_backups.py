"""Reading backups in every form, and what is said when their metadata is damaged."""

import gzip
import hashlib
import io
import itertools
import json
import shutil
import tarfile

from backup_builder import field, file_record, name, table, write_backup
from harness import RECORDED, TestCase, brlint, check, shared_data
from log_backup_builder import message

BACKUPS = RECORDED / "backups"
KEYS = {
    "aes128-v1": ["--crypter.method", "aes128-ctr", "--crypter.key", "0123456789abcdef" * 2],
    "aes256-v2": ["--crypter.method", "aes256-ctr", "--crypter.key", "0123456789abcdef" * 4],
}
METADATA_RULES = {"metafile-corrupt", "encryption-key", "backup-unfinished"}


def inspect(*arguments, **options):
    run = brlint("inspect", *arguments, "--format", "json", **options)
    (found,) = run.json["inputs"]
    return found


def contents(*arguments, **options):
    found = inspect(*arguments, **options)
    return {key: value for key, value in found.items() if key not in ("path", "data_files")}


def names(found):
    return {f"{each['db']}.{each['name']}" for each in found["table_list"]}


def tar_of(paths):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for path in paths:
            archive.add(path, f"b/{path.name}")
    return data.getvalue()


class Forms(TestCase):
    def test_every_recorded_backup_holds_the_tables_that_its_restores_created(self):
        for path in sorted(RECORDED.glob("restores/*/expected.json")):
            order = path.parent / "order.txt"
            if order.exists():
                found = inspect(RECORDED / json.loads(path.read_text())["backup"])
                self.assertEqual((found["whole"], names(found)), (True, set(order.read_text().splitlines())), path)

    def test_folder_file_and_archives_read_alike_with_members_in_any_order(self):
        for backup in ("parts-v8.5.3", "aes256-v2"):
            folder, key = BACKUPS / backup, KEYS.get(backup, [])
            expected = contents(folder, *key)
            self.assertTrue(expected["whole"] and expected["tables"])
            files = sorted(folder.iterdir())
            backwards = tar_of(reversed(files))
            for form in (
                [folder / "backupmeta"],
                files,
                [folder, folder / "backupmeta"],
                [f"local://{folder}"],
                [self.write("a.tar", tar_of(files))],
                [self.write("a.tar.gz", gzip.compress(backwards))],
                [self.folder / ".." / self.folder.name / "a.tar"],
                [shutil.make_archive(self.folder / "a", "zip", folder)],
            ):
                self.assertEqual(contents(*form, *key), expected, form)
            self.assertEqual(contents("-", *key, stdin=backwards), expected)
            self.assertEqual(contents(".", *key, cwd=folder), expected)
            self.assertEqual(contents("backupmeta", *key, cwd=folder), expected)

    def test_a_root_is_known_under_any_name_and_on_a_pipe(self):
        for backup in ("small", "aes128-v1"):
            key, data = KEYS.get(backup, []), (BACKUPS / backup / "backupmeta").read_bytes()
            expected = contents(BACKUPS / backup, *key)
            self.assertEqual(contents(self.write("copy.bin", data), *key), expected)
            self.assertEqual(contents(self.write("backupmeta.gz", gzip.compress(data)), *key), expected)
            self.assertEqual(contents("-", *key, stdin=data), expected)

    def test_a_v2_root_on_a_pipe_says_that_its_parts_were_not_given(self):
        run = check("-", stdin=(BACKUPS / "parts-v8.5.3/backupmeta").read_bytes())
        self.assertIn("only the root was given", run.finding("metafile-corrupt")["message"])

    def test_what_br_leaves_beside_a_backup_is_no_second_backup(self):
        folder = shutil.copytree(BACKUPS / "small", self.folder / "b")
        decoded = '{"ddls":[],"cluster_id":1,"end_version":5}'
        for path in ("backupmeta.json", "jsons/backupmeta.json", "jsons/backupmeta.schema.000000001.json"):
            self.write(f"b/{path}", decoded)
        for path in ("backup.lock", "checkpoints/checkpoint.lock", "7/2_3_ab_1_write.sst"):
            self.write(f"b/{path}", "x")
        for form in (folder, shutil.make_archive(folder, "tar", self.folder, "b")):
            self.assertEqual(contents(form), contents(BACKUPS / "small"))

    def test_the_result_does_not_depend_on_the_number_of_threads(self):
        runs = [check(BACKUPS / "erp.tar.zst", "--jobs", jobs).stdout for jobs in (1, 2, 7)]
        self.assertEqual(runs, runs[:1] * 3)

    def test_a_case_file_gives_the_same_findings(self):
        first = check(
            BACKUPS / "features-v8.5.3",
            BACKUPS / "chain-v8.5.3-2",
            BACKUPS / "aes128-v1",
            "--case",
            self.folder / "case.db",
        )
        self.assertEqual(check(self.folder / "case.db").findings(), first.findings())

    def test_the_backups_release_is_the_target_of_last_resort(self):
        self.assertEqual(check(BACKUPS / "small").assumption("target")["value"], "v6.5.2")
        self.assertEqual(check(BACKUPS / "small", "--target", "7.5.1").assumption("target")["value"], "v7.5.1")


class Filter(TestCase):
    def test_rules_and_names_select_as_in_br(self):
        backup = BACKUPS / "features-v8.5.3"
        rules = self.write("rules", "# customers\r\nshop./^cust/\r\n\r\nshop.orders\r\n")
        self.assertEqual(names(inspect(backup, "-f", f"@{rules}", "-f", "!*.ORDERS")), {"shop.customers"})
        self.assertEqual(inspect(backup, "--db", "legacy-crm")["tables"], 1)
        self.assertEqual(names(inspect(backup, "--db", "SHOP", "--table", "odd ` name.<b>")), {"shop.odd ` name.<b>"})
        self.assertEqual(inspect(backup, "--db", "sh*")["tables"], 0)

    def test_a_system_database_goes_by_its_real_name(self):
        self.assertEqual(names(inspect(BACKUPS / "system-v6.5.2", "-f", "mysql.user")), {"mysql.user"})

    def test_bad_filters_are_bad_usage(self):
        nested = self.write("nested", "a.b\n@other\n")
        for flags, text in (
            (["-f", "my-db.*"], "unexpected special character '-'"),
            (["-f", f"@{nested}"], "nested:2"),
            (["--table", "t"], "--db"),
            (["--db", "a", "-f", "a.*"], "either"),
        ):
            run = brlint("check", BACKUPS / "small", *flags)
            self.assertEqual((run.code, text in run.stderr), (2, True), run.stderr)


class Damage(TestCase):
    def assert_only(self, rule, *arguments):
        run = check(*arguments)
        self.assertEqual((run.code, run.rules() & METADATA_RULES, run.rules("error")), (1, {rule}, {rule}))
        return run.finding(rule)

    def test_every_bad_part_is_named_in_one_finding(self):
        folder = shutil.copytree(BACKUPS / "parts-v8.5.3", self.folder / "b")
        missing, cut, changed = (folder / f"backupmeta.schema.00000000{n}" for n in (2, 5, 9))
        missing.unlink()
        self.write(cut, cut.read_bytes()[:-100])
        self.write(changed, changed.read_bytes().replace(b'"state":5', b'"state":4', 1))
        self.assertEqual(
            self.assert_only("metafile-corrupt", folder)["data"]["files"], [missing.name, cut.name, changed.name]
        )

    def test_any_file_called_backupmeta_is_a_backup(self):
        whole = (BACKUPS / "small/backupmeta").read_bytes()
        for data in (b"", b"hello\n", b"{}", bytes(100), whole[:5000], whole.replace(b'"cols":[', b'"cols":{', 1)):
            self.assert_only("metafile-corrupt", self.write("b/backupmeta", data))

    def test_a_missing_key_and_a_wrong_one_are_told_apart(self):
        for backup, key in KEYS.items():
            self.assertEqual(check(BACKUPS / backup, *key).rules() & METADATA_RULES, set())
            self.assertIn("encrypted", self.assert_only("metafile-corrupt", BACKUPS / backup)["message"])
            wrong = key[-1].replace("0", "9")
            self.assertNotIn(wrong, json.dumps(self.assert_only("encryption-key", BACKUPS / backup, *key[:-1], wrong)))
        self.assert_only("encryption-key", BACKUPS / "chain-v8.5.3-0", *KEYS["aes128-v1"])

    def test_a_folder_without_its_root_is_unfinished(self):
        for number, paths in enumerate(
            (["backup.lock"], ["4/2_3_ab_1_write.sst", "5/2_3_cd_1_write.sst"], ["backupmeta.datafile.000000001"])
        ):
            for path in paths:
                self.write(f"{number}x/{path}", "x")
            found = self.assert_only("backup-unfinished", self.folder / f"{number}x")
            self.assertEqual(found["data"]["backup"], str(self.folder / f"{number}x"))
        self.write("0x/checkpoints/backup/checkpoint.meta", "{}")
        self.assertTrue(self.assert_only("backup-unfinished", self.folder / "0x")["data"]["resumable"])

    def test_so_is_a_root_that_v5_2_wrote_before_the_schemas(self):
        root = {1: 1, 2: "5.2.1", 4: file_record(50, 0, 9, 1, 1, 1), 6: 5, 10: "[]", 11: "BR\nRelease Version: v5.2.1"}
        self.assert_only("backup-unfinished", self.write("b/backupmeta", message(root)))


class Index(TestCase):
    def part(self, title, data):
        self.write(f"b/{title}", data)
        return field(1, message({1: title, 2: hashlib.sha256(data).digest(), 11: len(data)}))

    def schema(self, table_id, title):
        info = {"id": table_id, **table(f"db.{title}")["info"]}
        return field(3, message({1: {"id": 2, "db_name": name("db")}, 2: info}))

    def root(self, schemas, files=b""):
        root = {1: 1, 2: "8.5.3", 6: 5, 10: "[]", 12: 1, 13: files, 14: schemas, 20: "True"}
        return self.write("b/backupmeta", message(root)).parent

    def test_inner_nodes_are_followed_and_their_own_records_ignored(self):
        leaves = self.part("leaf1", self.schema(10, "a")) + self.part("leaf2", self.schema(11, "b"))
        files = self.part("files", field(2, file_record(11, 0, 70, 1, 1, 1)))
        found = inspect(self.root(self.part("inner", leaves + self.schema(12, "ignored")), files))
        self.assertEqual([(each["name"], each["size"]) for each in found["table_list"]], [("b", 70), ("a", 0)])

    def test_decoded_json_finds_its_parts_as_json(self):
        def index(part):
            return {"meta_files": [{"name": part, "sha256": "AAAA"}]}

        schema = {"table": {"id": 11, **table("db.t")["info"]}, "db": {"id": 2, "db_name": name("db")}}
        data_file = {"start_key": "74800000000000000b5f72", "name": "1_2_write.sst", "size": 70}
        parts = {"backupmeta.schema.2": {"schemas": [schema]}, "backupmeta.datafile.1": {"data_files": [data_file]}}
        root = {
            "ddls": [],
            "end_version": 5,
            "schema_index": index("backupmeta.schema.2"),
            "file_index": index("backupmeta.datafile.1"),
        }
        for title, document in {"backupmeta": root, **parts}.items():
            self.write(f"jsons/{title}.json", json.dumps(document))
        found = inspect(self.folder / "jsons")
        self.assertEqual(
            (found["whole"], [(each["name"], each["size"]) for each in found["table_list"]]), (True, [("t", 70)])
        )

    def test_a_cycle_ends(self):
        entry = field(1, message({1: "loop", 2: bytes(32)}))
        self.write("b/loop", entry)
        self.assertIn("metafile-corrupt", check(self.root(entry)).rules())

    def test_no_name_leads_outside_the_backup(self):
        data = self.schema(10, "outside")
        outside = self.write("part", data)
        for title in ("../part", str(outside)):
            found = inspect(self.root(field(1, message({1: title, 2: hashlib.sha256(data).digest()}))))
            self.assertEqual((found["whole"], found["tables"]), (False, 0))


class DataFiles(TestCase):
    def setUp(self):
        super().setUp()
        parts = {"type": 2, "enable": True, "expr": "`id`", "num": 1, "definitions": [{"id": 77, "name": name("p0")}]}
        tables = [table("db.small", files=[(3, 1, 1, 1)]), table("db.big", files=[(5, 1, 1, 1)], partition=parts)]
        self.backup = write_backup(self.folder / "b", tables)
        with open(self.backup / "backupmeta", "ab") as root:  # a file may also follow its table
            root.write(field(4, file_record(77, 0, 9, 1, 1, 1)))

    def test_tables_are_listed_largest_first_with_their_partitions_files(self):
        found = inspect(self.backup)
        self.assertEqual(
            [(each["name"], each["files"], each["size"]) for each in found["table_list"]],
            [("big", 2, 14), ("small", 1, 3)],
        )
        self.assertEqual((found["files"], found["size"], found["data_files"]), (3, 17, "absent"))
        self.assertRegex(brlint("inspect", self.backup).stdout, r"(?s)14 B.* db\.big \(1 partition\).*3 B.* db\.small")

    def test_a_file_goes_to_the_table_with_just_that_partition(self):
        def partitioned(path, ids):
            definitions = [{"id": each, "name": name(f"p{each}")} for each in ids]
            return table(path, partition={"type": 2, "enable": True, "expr": "`id`", "definitions": definitions})

        backup = write_backup(self.folder / "c", [partitioned("db.a", [20, 21, 24, 10]), partitioned("db.b", [22, 11])])
        files = b"".join(field(4, file_record(each, 0, each, 1, 1, 1)) for each in range(9, 26))
        self.write("c/backupmeta", files + (backup / "backupmeta").read_bytes())
        found = inspect(backup)
        self.assertEqual(([each["size"] for each in found["table_list"]], found["unowned_files"]), ([75, 33], 11))

    def test_presence_and_size_are_checked_from_a_folder_a_root_and_an_archive(self):
        self.assertEqual(check(self.backup).status("file-missing"), "skipped")
        self.write("b/1000_0_write.sst", "abc")
        self.write("b/1001_0_write.sst", "abcd")
        for form in (self.backup, self.backup / "backupmeta", shutil.make_archive(self.backup, "tar", self.backup)):
            run = check(form)
            for rule in ("file-missing", "file-size-mismatch"):
                self.assertEqual([each["name"] for each in run.finding(rule)["tables"]], ["big"])
        self.write("b/1001_0_write.sst", "abcde")
        self.write("b/77_0_write.sst", "123456789")
        self.assertEqual(check(self.backup).status("file-missing"), "passed")


class Chains(TestCase):
    CHAIN = tuple(BACKUPS / f"chain-v8.5.3-{n}" for n in range(3))

    def points(self, *paths):
        return [point["backup"] for point in brlint("inspect", *paths, "--format", "json").json["recovery_points"]]

    def test_the_recorded_chain_is_clean_in_any_order(self):
        for order in itertools.permutations(self.CHAIN):
            run = check(*order)
            self.assertEqual((run.code, run.status("incremental-chain-gap")), (0, "passed"))
            self.assertEqual(self.points(*order), list(map(str, self.CHAIN)))

    def test_without_its_middle_it_has_a_gap(self):
        run = check(self.CHAIN[2], self.CHAIN[0])
        self.assertEqual((run.code, run.finding("incremental-chain-gap")["data"]["backup"]), (1, str(self.CHAIN[2])))
        self.assertEqual(self.points(self.CHAIN[2], self.CHAIN[0]), [str(self.CHAIN[0])])

    def test_without_its_full_backup_it_is_not_cleared(self):
        self.assertEqual(check(*self.CHAIN[1:]).status("incremental-chain-gap"), "skipped")
        self.assertEqual(self.points(*self.CHAIN[1:]), [])

    def test_a_link_must_match_in_time_and_cluster(self):
        write_backup(self.folder / "full", [table("db.t")], fields={6: 100})
        for fields, text in (({5: 100, 1: 9}, "different clusters"), ({5: 99}, "starts before")):
            write_backup(self.folder / "next", [table("db.t")], fields={6: 200, **fields})
            self.assertIn(text, check(self.folder).finding("incremental-chain-gap")["message"])


class Upstream(TestCase):
    def assert_reads_as(self, path, *flags, **expected):
        found = inspect(shared_data("upstream") / path, *flags)
        self.assertEqual(
            {key: found[key] for key in ("kind", "whole", *expected)}, {"kind": "backup", "whole": True, **expected}
        )
        return found

    def test_snapshots(self):
        common = {
            "cluster_id": "7211076907329653533",
            "cluster_version": "7.1.0-alpha",
            "backup_kind": "full",
            "files": 0,
            "databases": 1,
        }
        common["br_version"] = "v6.7.0-alpha-305-g4a9212a209-dirty"
        first = self.assert_reads_as("v1-tpcc", meta_version=1, tables=9, end_time="2023-04-10T03:18:21.488Z", **common)
        self.assertEqual((first["table_list"][0]["name"], first["table_list"][0]["id"]), ("customer", 123))
        many = self.assert_reads_as("v2-500-tables", meta_version=2, tables=500, end_ts="440691270926467074", **common)
        self.assertEqual({bound(each["id"] for each in many["table_list"]) for bound in (min, max)}, {141, 1139})
        key = ["--crypter.method", "aes256-ctr", "--crypter.key-file", self.write("key", "42" * 32 + "\n")]
        secret = self.assert_reads_as(
            "v2-aes256-tpcc", *key, encryption="aes256-ctr", end_ts="440718381550141444", **common
        )
        self.assertEqual(names(secret), names(first))

    def test_raw_and_volume_backups(self):
        common = {
            "backup_kind": "raw",
            "br_version": "v5.2.1",
            "files": 2,
            "tables": 0,
            "data_files": "listed",
            "bad_files": 0,
        }
        self.assert_reads_as("raw-v5", cluster_id="7017629392171242369", size=6122 + 6161, **common)
        self.assert_reads_as("raw-ttl-v5", cluster_id="7018830338769760540", size=6282 + 6327, **common)
        self.assert_reads_as("ebs-json", backup_kind="ebs", end_ts="436026916244553730", cluster_version="6.2.0-alpha")

    def test_decoded_json(self):
        found = self.assert_reads_as(
            "debug-decode/v5.0-one-table.json", backup_kind="full", files=1, kvs=1, kv_bytes=27
        )
        self.assertEqual(
            [(t["db"], t["name"], t["id"], t["files"]) for t in found["table_list"]],
            [("test", "test", 54, 1)],
        )
        self.assert_reads_as("debug-decode/v5.0-raw.json", backup_kind="raw", files=5)
        self.assert_reads_as("debug-decode/v6.1.0-empty-db.json", databases=1, tables=0, files=1, unowned_files=1)

    def test_decoded_json_that_is_cut_is_corrupt(self):
        whole = (shared_data("upstream") / "debug-decode/v5.0-one-table.json").read_bytes().rstrip()
        for length in (600, len(whole) // 2, len(whole) - 1):
            self.assertIn("metafile-corrupt", check(self.write("cut.json", whole[:length])).rules())

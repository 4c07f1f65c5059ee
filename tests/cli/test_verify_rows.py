"""`verify --level rows` on SSTs that RocksDB wrote, under metadata that was computed in Python."""

import hashlib
import random
import subprocess

from backup_builder import BACKUP_TS, field, name
from data_backups import data_file, flip_bit, remove, run_of, verify, write_data_backup
from harness import TestCase, require_tool, table_names
from rocksdb_files import row_key, stored_key, totals, write_record, write_sst

TABLE_ID = 90
RANDOM = random.Random(1)
PAIRS = [(row_key(TABLE_ID, n), b"row %d " % RANDOM.randrange(10**9) * (n % 9)) for n in range(1500)]
ENTRIES = [(stored_key(key), write_record(b"P", value)) for key, value in PAIRS]
TOTALS = totals(PAIRS)


def table_options(text):
    return f"block_based_table_factory={{block_size=1024;{text}}}"


class Rows(TestCase):
    def verify(
        self,
        entries=ENTRIES,
        options="",
        recorded=TOTALS,
        table=(),
        root=None,
        cf="write",
        damage=None,
        has_hash=True,
        statistics=b"",
    ):
        """Verifies a backup of one SST. `root` adds fields to the metadata; with one, it has no schema."""
        path = self.folder / f"1_{cf}.sst"
        write_sst(path, entries, options)
        if damage:
            damage(path)
        content = path.read_bytes()
        file = {1: path.name, 2: has_hash and hashlib.sha256(content).digest(), 3: row_key(TABLE_ID, 0)}
        file |= dict(zip((7, 8, 9), recorded, strict=True)) | {10: cf, 11: len(content)}
        schema = field(1, {"id": 2, "db_name": name("d")}) + field(2, {"id": TABLE_ID, "name": name("t"), "cols": []})
        schema += b"".join(field(3 + i, number) for i, number in enumerate(table)) + field(8, statistics)
        fields = {1: 7, 2: "8.5.3", 4: b"".join(field(*item) for item in file.items()), 10: "[]"}
        fields |= {11: "BR\nRelease Version: v8.5.3", 20: "True", 25: 1} | (root or {6: BACKUP_TS, 7: schema})
        self.write("backupmeta", b"".join(field(*item) for item in sorted(fields.items())))
        return verify(self.folder, "--level", "rows")

    def assert_totals(self, report, expected):
        run = run_of(report)
        self.assertEqual((report.code, report.findings()), (0, []))
        self.assertEqual((int(run["crc64xor"]), run["total_kvs"], run["total_bytes"]), expected)

    def test_each_compression_in_each_format_version(self):
        for compression in ("kZSTD", "kLZ4Compression", "kLZ4HCCompression", "kSnappyCompression", "kNoCompression"):
            for version in (2, 3, 4, 5):
                with self.subTest(compression=compression, version=version):
                    options = f"compression={compression};" + table_options(
                        f"format_version={version};checksum=kCRC32c"
                    )
                    self.assert_totals(self.verify(options=options, table=TOTALS), TOTALS)

    def test_other_checksums_indexes_and_filters(self):
        for setting in (
            *(f"checksum={kind}" for kind in ("kNoChecksum", "kxxHash", "kxxHash64", "kXXH3")),
            "index_block_restart_interval=16",
            "index_type=kBinarySearchWithFirstKey;index_block_restart_interval=4",
            "index_type=kTwoLevelIndexSearch;metadata_block_size=256",
            "index_type=kTwoLevelIndexSearch;format_version=2;partition_filters=true;filter_policy=bloomfilter:10:false",
            "data_block_index_type=kDataBlockBinaryAndHash",
            "filter_policy=bloomfilter:10:false",
        ):
            with self.subTest(setting):
                self.assert_totals(self.verify(options=table_options(setting)), TOTALS)

    def test_an_index_that_lies_before_the_first_tail(self):
        entries = [(stored_key(row_key(TABLE_ID, n)), RANDOM.randbytes(300)) for n in range(5000)]
        options = "compression=kNoCompression;" + table_options("block_size=64;format_version=2")
        report = self.verify(entries, options, recorded=(0, 0, 0), cf="default")
        self.assertEqual((report.code, run_of(report)["total_kvs"]), (0, 5000))

    def test_a_pair_counts_in_the_file_that_holds_its_value(self):
        keys = [row_key(TABLE_ID, n) for n in range(3)]
        records = [write_record(b"P"), write_record(b"D"), write_record(b"P", b"short") + b"l12345678\1"]
        expected = totals([(keys[1], b""), (keys[2], b"short")])
        self.assert_totals(self.verify(zip(map(stored_key, keys), records, strict=True), recorded=expected), expected)
        expected = totals([(keys[0], b"long" * 2000)])
        self.assert_totals(
            self.verify([(stored_key(keys[0]), b"long" * 2000)], recorded=expected, cf="default"), expected
        )

    def test_raw_pairs_under_each_api_version(self):
        expected = totals([(b"r\0\0\0a", b"1"), (b"r\0\0\0b", b"2")])
        for api, entries in enumerate(
            (
                [(b"zr\0\0\0a", b"1"), (b"zr\0\0\0b", b"2")],
                [(b"zr\0\0\0a", b"1" + bytes(8)), (b"zr\0\0\0b", b"2expiring")],
                [(stored_key(b"r\0\0\0a"), b"1\0"), (stored_key(b"r\0\0\0b"), b"2expiring\1")],
            )
        ):
            root = {8: 1, 9: field(3, "default"), 18: api}
            self.assert_totals(self.verify(entries, recorded=expected, root=root, cf="default"), expected)

    def test_an_unread_feature_is_not_damage(self):
        for entries, options in (
            (ENTRIES, "compression=kZlibCompression"),
            (ENTRIES, table_options("format_version=1")),
            (ENTRIES, table_options("format_version=0;checksum=kCRC32c")),
            ([ENTRIES[0][:1]], ""),
        ):
            report = self.verify(entries, options)
            self.assertEqual((report.code, report.rules()), (0, {"file-unsupported"}), options)
            self.assertEqual(report.status("file-corrupt"), "passed")

    def test_damage_from_before_the_hash_was_taken(self):
        report = self.verify(damage=flip_bit)
        self.assertIn("checksum does not match", report.finding("file-corrupt")["evidence"][0]["text"])
        self.assertEqual(verify(self.folder).code, 0)

    def test_each_total_of_a_file_and_of_a_table_is_compared(self):
        for position in range(3):
            wrong = tuple(number + (i == position) for i, number in enumerate(TOTALS))
            self.assertEqual(self.verify(recorded=wrong).rules("error"), {"file-corrupt"})
            report = self.verify(recorded=(0, 0, 0), table=wrong)
            self.assertEqual((report.code, table_names(report.finding("checksum-inconsistent"))), (1, {"d.t"}))

    def test_without_a_hash_only_the_rows_can_clear_a_file(self):
        self.assert_totals(self.verify(has_hash=False), TOTALS)
        self.assertEqual(verify(self.folder).code, 3)
        self.assertEqual(self.verify(options="compression=kZlibCompression", has_hash=False).code, 3)

    def test_a_bad_statistics_file_is_a_warning_and_keeps_its_table(self):
        path = self.write(f"backupmeta.schema.stats.{TABLE_ID:09}", b"statistics")
        record = field(1, path.name) + field(2, hashlib.sha256(b"statistics").digest()) + field(3, 10)
        self.assert_totals(self.verify(statistics=record), TOTALS)
        for damage, rule in ((flip_bit, "file-corrupt"), (remove, "file-missing")):
            damage(path)
            report = self.verify(statistics=record)
            self.assertEqual((report.code, report.rules("warning")), (0, {rule}))
            self.assertEqual(table_names(report.finding(rule)), {"d.t"})
            self.assertNotIn("filter", report.finding(rule)["data"])

    def test_rocksdb_reads_what_our_writer_wrote(self):
        for compression in ("zstd", "lz4", "snappy"):
            backup = write_data_backup(self.folder / compression, ["a:t:0:1:3000:40"], compression=compression)
            command = [
                require_tool("sst_dump"),
                f"--file={data_file(backup, 1)}",
                "--command=scan",
                "--output_hex",
                "--verify_checksum",
            ]
            self.assertEqual(subprocess.check_output(command, text=True).count("type:1 =>"), 3000)

"""Synthetic backups with data files, and the ways to damage one."""

import subprocess

from harness import BUILD, brlint, table_names

KEY = "5c" * 32
KEY_OPTIONS = ("--crypter.method", "aes256-ctr", "--crypter.key", KEY)

# DB:TABLE:PARTITIONS:RANGES:ROWS:VALUE_BYTES. The writer numbers ranges from 1 in this order.
TABLES = ("shop:orders:0:2:500:40", "shop:notes:0:1:200:400", "crm:visits:2:1:300:40", "crm:empty")
FILE_COUNT = 6
PAIR_COUNT = 2 * 500 + 200 + 2 * 300


def write_data_backup(folder, tables=TABLES, **settings):
    words = [f"{name}={value}" for name, value in settings.items()]
    subprocess.run([BUILD / "write_backup", folder, *words, *tables], check=True)
    return folder


def data_file(folder, range_number, cf="write"):
    (path,) = folder.glob(f"?_{range_number}_*_{cf}.sst")
    return path


def verify(*arguments, **options):
    return brlint("verify", *arguments, "--format", "json", **options)


def run_of(report):
    (run,) = report.json["verification"]["runs"]
    return run


def file_names(finding):
    return [file["name"] for file in finding["data"]["files"]]


def flip_bit(path, position=None):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 if position is None else position] ^= 1
    path.write_bytes(content)
    return [path.name]


def remove(path):
    path.unlink()
    return [path.name]


def cut(path):
    path.write_bytes(path.read_bytes()[:-100])
    return [path.name]


def swap(first, second):
    content = first.read_bytes()
    first.write_bytes(second.read_bytes())
    second.write_bytes(content)
    return sorted([first.name, second.name])


def schema_part(folder):
    return next(folder.glob("backupmeta.schema.*"))


# Each damages a v2 backup of TABLES. Uncompressed, the two files of crm.visits are of one size.
DAMAGES = {
    "missing": (lambda b: remove(data_file(b, 5)), "file-missing", {"crm.visits"}),
    "cut": (lambda b: cut(data_file(b, 3, "default")), "file-size-mismatch", {"shop.notes"}),
    "flipped": (lambda b: flip_bit(data_file(b, 1)), "file-corrupt", {"shop.orders"}),
    "swapped": (lambda b: swap(data_file(b, 4), data_file(b, 5)), "file-corrupt", {"crm.visits"}),
    "swapped-unlike": (
        lambda b: swap(data_file(b, 1), data_file(b, 4)),
        "file-size-mismatch",
        {"shop.orders", "crm.visits"},
    ),
    "part-missing": (lambda b: remove(schema_part(b)), "metafile-corrupt", None),
    "part-changed": (lambda b: flip_bit(schema_part(b)), "metafile-corrupt", None),
}


def damaged_backups(folder, **settings):
    """Yields each damaged backup, and a function that checks a report on it."""
    for name, (damage, rule, tables) in DAMAGES.items():
        backup = write_data_backup(folder / name, meta=2, compression="none", **settings)
        files = damage(backup)

        def expect(test, report, rule=rule, tables=tables, files=files):
            test.assertEqual((report.code, [f["rule"] for f in report.findings()]), (1, [rule]))
            if tables:
                test.assertEqual(table_names(report.finding(rule)), tables)
                test.assertEqual(file_names(report.finding(rule)), files)

        yield backup, expect

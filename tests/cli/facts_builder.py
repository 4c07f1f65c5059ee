"""Plays the mysql client: answers the script of `facts-sql` from recorded rows, and prints as the client does."""

import functools
import json
import re

from harness import RECORDED, brlint, read_bytes

FAILS = object()
STYLES = ("batch", "box", "vertical")
STORE_COLUMNS = ["STORE_ID", "ADDRESS", "STORE_STATE_NAME", "VERSION", "AVAILABLE", "LABEL"]
CONFIG_COLUMNS = ["TYPE", "INSTANCE", "KEY", "VALUE"]
DRAINER_COLUMNS = ["NodeID", "Address", "State", "Max_Commit_Ts", "Update_Time"]


def read_tsv(path):
    header, *rows = (line.split("\t") for line in read_bytes(path).decode().splitlines())
    return header, rows


def read_box(path):
    lines = [line for line in path.read_text().splitlines() if line.startswith("|")]
    header, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    return header, rows


def stores(tikv=3, tiflash=0, release="8.5.3", free="1TiB", tiflash_free="1TiB"):
    rows = [[n, f"192.0.2.{n}:20160", "Up", release, free, "null"] for n in range(1, tikv + 1)]
    label = '[{"key": "engine", "value": "tiflash"}]'
    rows += [[50 + n, f"192.0.2.{50 + n}:3930", "Up", f"v{release}", tiflash_free, label] for n in range(tiflash)]
    return STORE_COLUMNS, rows


def tables(*names):
    """A whole table list. A name is db.table, or db.table:CLUSTERED."""
    parts = [(name + ":NONCLUSTERED").split(":") for name in ("mysql.user", *names)]
    rows = [[*path.split("."), "BASE TABLE", 4 + 100 * n, key] for n, (path, key, *_) in enumerate(parts)]
    return ["TABLE_SCHEMA", "TABLE_NAME", "TABLE_TYPE", "TIDB_TABLE_ID", "TIDB_PK_TYPE"], rows


def databases(*names):
    return ["SCHEMA_NAME"], [[name] for name in ("INFORMATION_SCHEMA", "mysql", "test", *names)]


def settings(new_collations="True"):
    return ["VARIABLE_NAME", "VARIABLE_VALUE"], [["new_collation_enabled", new_collations]]


def config(values):
    """From {"tidb index-limit": 64}."""
    return CONFIG_COLUMNS, [[key.split()[0], "192.0.2.1:4000", key.split()[1], value] for key, value in values.items()]


def system_columns(release):
    header, rows = read_tsv(RECORDED / "exports" / f"incident-{release}" / "system-columns.tsv")
    wanted = ["TABLE_SCHEMA", "TABLE_NAME", "COLUMN_NAME", "IS_NULLABLE", "COLLATION_NAME", "COLUMN_TYPE"]
    names = ["user", "db", "tables_priv", "columns_priv", "default_roles", "role_edges", "global_priv", "global_grants"]
    return wanted, [[row[header.index(name)] for name in wanted] for row in rows if row[2] in names]


def cluster_after(restore, fresh=False):
    """The answers of the cluster of a recorded restore; with `fresh`, as it was before that restore."""
    folder = RECORDED / "restores" / restore
    release = json.loads((folder / "expected.json").read_text())["release"]
    jobs = {job["id"]: job for job in json.loads(read_bytes(folder / "history.json.zst"))}
    header, rows = read_box(folder / "jobs.txt")
    table_header, listed = read_tsv(folder / "tables.tsv")
    if fresh:
        own = ("mysql", "sys")
        rows = [row for row in rows if row[1] in own or (row[1], row[3]) == ("test", "create schema")]
        listed = [row for row in listed if row[0] in own]
    jobs = [jobs[int(row[0])] for row in rows]
    names = {job["binlog"]["DBInfo"]["db_name"]["O"] for job in jobs if job["type"] == 1} - {"mysql", "test"}
    return {
        "version": (
            ["version", "exported_at", "utc_offset"],
            [[f"5.7.25-TiDB-{release}", "2026-12-25 15:00:00.000000", "08:00:00"]],
        ),
        "grants": (["Grants for root@%"], [["GRANT ALL PRIVILEGES ON *.* TO 'root'@'%' WITH GRANT OPTION"]]),
        "history": (header[:12] + ["QUERY"], [row[:12] + [job["query"]] for row, job in zip(rows, jobs, strict=True)]),
        "job-details": (["job_id", "job_meta"], [[job["id"], json.dumps(job, separators=(",", ":"))] for job in jobs]),
        "databases": databases(*sorted(names)),
        "tables": (table_header, listed),
        "settings": settings(),
        "system-columns": system_columns(release),
        "stores": stores(release=release[1:]),
        "config": config({"tidb performance.txn-entry-size-limit": 6291456, "pd replication.max-replicas": 3}),
    }


def render(style, header, rows):
    rows = [[str(cell) for cell in row] for row in rows]
    if not rows:
        return ""
    if style == "batch":
        escapes = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t"})
        return "".join("\t".join(cell.translate(escapes) for cell in row) + "\n" for row in [header, *rows])
    if style == "vertical":
        width = max(map(len, header))
        return "".join(
            f"{'*' * 27} {n}. row {'*' * 27}\n"
            + "".join(f"{name:>{width}}: {cell}\n" for name, cell in zip(header, row, strict=True))
            for n, row in enumerate(rows, 1)
        )
    widths = [min(max(map(len, column)), 1024) for column in zip(header, *rows, strict=True)]
    rule = "+" + "".join("-" * (width + 2) + "+" for width in widths) + "\n"
    lines = [
        "|" + "".join(f" {cell:<{width}} |" for cell, width in zip(row, widths, strict=True)) + "\n"
        for row in [header, *rows]
    ]
    return rule + lines[0] + rule + "".join(lines[1:]) + rule


@functools.cache
def statements(*options):
    script = re.sub(r"^--.*$", "", brlint("facts-sql", *options).stdout, flags=re.M)
    return [statement.strip() for statement in script.split(";") if statement.strip()]


def run_script(answers, style="batch", options=(), force=True, counts_errors=True, shows_errors=False):
    """A query without an answer gives no rows, and one whose answer is FAILS an error."""
    out, name, found, errors = "", None, 0, 0
    for statement in statements(*options):
        marker = re.fullmatch(r"SELECT (?:CONCAT\()?'(begin|end) ([a-z-]+)( rows=)?.* AS (\w+)", statement)
        if marker:
            edge, name, has_counts, column = marker.groups()
            answer = [column], [[f"{edge} {name}" + (f" rows={found} errors={errors}" if has_counts else "")]]
        else:
            answer = answers.get(name, ([], []))
        errors = int(answer is FAILS and counts_errors)
        if answer is not FAILS:
            out += render(style, *answer)
            found = len(answer[1])
            continue
        out += "ERROR 1227 (42000) at line 1: Access denied\n" * shows_errors
        if not force:
            break
    return out

"""Writes small synthetic backups: a version 1 backupmeta, and no data files."""

import json
import struct
from pathlib import Path

TINYINT, INT, BIGINT, VARCHAR, VECTOR, ENUM, CHAR = 1, 3, 8, 15, 225, 247, 254
NOT_NULL, PRIMARY, UNSIGNED, AUTO_INCREMENT = 1, 2, 32, 512
BACKUP_TS = 450000000000000000


def varint(n):
    out = bytearray()
    while n > 127:
        out.append(n & 127 | 128)
        n >>= 7
    return bytes(out) + bytes([n])


def field(number, value):
    """One protobuf field. A dict or list becomes JSON; a zero or empty value is left out."""
    if isinstance(value, (dict, list)):
        value = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if isinstance(value, str):
        value = value.encode()
    if not value:
        return b""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def name(text):
    return {"O": text, "L": text.lower()}


def column(title, tp=INT, flag=0, length=11, collate="binary", elems=None):
    kind = {"Tp": tp, "Flag": flag, "Flen": length, "Decimal": 0}
    kind.update(Charset=collate.split("_")[0], Collate=collate, Elems=elems)
    return {"name": name(title), "type": kind, "state": 5, "version": 2}


def index(title, on="id", offset=0, **more):
    part = {"name": name(on), "offset": offset, "length": -1}
    return {"idx_name": name(title), "idx_cols": [part], "state": 5, "index_type": 1, **more}


def table(path, cols=None, indexes=(), files=(), checksum=None, stats=False, **info):
    """A table `db.name`. `info` adds TableInfo keys.

    `files` and `checksum` hold (size, crc64xor, total_kvs, total_bytes) and (crc64xor,
    total_kvs, total_bytes).
    """
    db, title = path.split(".", 1)
    cols = [{**c, "id": i + 1, "offset": i} for i, c in enumerate(cols or [column("id")])]
    base = {"name": name(title), "charset": "utf8mb4", "collate": "utf8mb4_bin", "cols": cols}
    base["index_info"] = [{**x, "id": i + 1} for i, x in enumerate(indexes)] or None
    base.update(state=5, auto_inc_id=1, version=4)
    return {"db": db, "info": base | info, "files": files, "checksum": checksum, "stats": stats}


def job(job_id, kind, path, table_id, query="ALTER TABLE t"):
    """A finished DDL job of an incremental backup."""
    db, title = path.split(".", 1)
    binlog = {"SchemaVersion": job_id, "TableInfo": {"id": table_id, "name": name(title)}}
    return {
        "id": job_id,
        "type": kind,
        "schema_name": db,
        "table_name": title,
        "table_id": table_id,
        "state": 6,
        "query": query,
        "binlog": binlog,
    }


def file_record(table_id, number, size, crc, kvs, total):
    key = b"t" + struct.pack(">Q", table_id | 1 << 63) + b"_r"
    parts = {1: f"{table_id}_{number}_write.sst", 2: bytes(32), 3: key, 4: key + b"\xff"}
    parts.update({7: crc, 8: kvs, 9: total, 10: "write", 11: size})
    return b"".join(field(n, v) for n, v in parts.items())


def write_backup(folder, tables, release="v8.5.3", policies=(), jobs=(), fields=None):
    """Writes `folder`/backupmeta. Tables without an id are numbered from 1000.

    `fields` replaces fields of the BackupMeta message by number; None drops one.
    """
    db_ids, files, schemas = {}, b"", b""
    for position, t in enumerate(tables):
        info = {"id": 1000 + position, **t["info"]}
        db = {"id": db_ids.setdefault(t["db"], 200 + len(db_ids)), "db_name": name(t["db"])}
        db.update(charset="utf8mb4", collate="utf8mb4_bin", state=5)
        record = field(1, db) + field(2, info)
        record += b"".join(field(3 + i, v) for i, v in enumerate(t["checksum"] or ()))
        schemas += field(7, record + (field(7, {"count": 1}) if t["stats"] else b""))
        for number, totals in enumerate(t["files"]):
            files += field(4, file_record(info["id"], number, *totals))
    root = {1: 7000000000000000001, 2: f'"{release[1:]}"\n', 6: BACKUP_TS, 20: "True"}
    root.update({10: json.dumps(list(jobs)), 11: f"BR\nRelease Version: {release}"})
    root.update(fields or {})
    parts = {n: field(n, v) for n, v in root.items()} | {4: files, 7: schemas}
    parts[19] = b"".join(field(19, field(1, p)) for p in policies)
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "backupmeta").write_bytes(b"".join(parts[n] for n in sorted(parts)))
    return folder

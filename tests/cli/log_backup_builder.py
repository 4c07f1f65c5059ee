"""Writes small synthetic log backups, laid out as TiKV's source lays them out."""

import hashlib
import json
import struct
import subprocess
from pathlib import Path

from backup_builder import BACKUP_TS, field, name, varint
from harness import require_tool

CLUSTER_ID = 7000000000000000001
CREATE_SCHEMA, DROP_SCHEMA, CREATE_TABLE, DROP_TABLE, ADD_COLUMN = 1, 2, 3, 4, 5
TRUNCATE, RENAME, RECOVER, CREATE_TABLES = 11, 14, 25, 60
CANCELLED, SYNCED = 5, 6
ZSTD, AES256 = 3, 4


def at(minutes):
    """The TSO so many minutes after the default snapshot of backup_builder."""
    return BACKUP_TS + (int(minutes * 60000) << 18)


def message(fields):
    """Fields by number; a tuple repeats one."""
    return b"".join(
        field(n, v) for n, value in fields.items() for v in (value if isinstance(value, tuple) else (value,))
    )


def memcomparable(data):
    groups = [data[i : i + 8] for i in range(0, len(data) + 1, 8)]
    return b"".join(group.ljust(8, b"\0") + bytes([0xFF - 8 + len(group)]) for group in groups)


def history_key(job_id):
    return b"m" + memcomparable(b"DDLJobHistory") + struct.pack(">Q", 0x68) + memcomparable(struct.pack(">Q", job_id))


def entry(key, ts, value):
    key = memcomparable(key) + struct.pack(">Q", ~ts & (2**64 - 1))
    return struct.pack("<I", len(key)) + key + struct.pack("<I", len(value)) + value


def job(job_id, kind, db, tables=(), db_id=200, old_id=0, state=SYNCED):
    """`tables` holds (id, name) pairs."""
    infos = [{"id": table_id, "name": name(title)} for table_id, title in tables]
    binlog = {"SchemaVersion": job_id, "TableInfo": infos[0] if len(infos) == 1 else None}
    binlog["DBInfo"] = None if infos else {"id": db_id, "db_name": name(db)}
    binlog["MultipleTableInfos"] = infos if len(infos) > 1 else None
    head = {"id": job_id, "type": kind, "schema_id": db_id, "table_id": old_id or (infos[-1]["id"] if infos else 0)}
    return {**head, "schema_name": db.lower(), "state": state, "query": "DDL", "binlog": binlog}


def pipe(command, data):
    return subprocess.run([require_tool(command[0]), *command[1:]], input=data, capture_output=True, check=True).stdout


def aes_ctr(key, iv, data):
    return pipe(["openssl", "enc", f"-aes-{len(key) * 8}-ctr", "-K", key.hex(), "-iv", iv.hex()], data)


class LogBackup:
    """`key` encrypts the slices; `wrapped_key` then says that a master key seals it. `flat` is the format of v6.2."""

    def __init__(self, folder, start=-10, checkpoint=60, cluster_id=CLUSTER_ID, key=None, wrapped_key=None, flat=False):
        self.folder, self.key, self.wrapped_key, self.flat = Path(folder), key, wrapped_key, flat
        self.flushes = {}
        self.write("backupmeta", message({1: cluster_id, 2: "8.5.3", 5: at(start), 10: "[]", 12: 1}))
        self.write("backup.lock", b"DO NOT DELETE\n")
        self.write("v1/global_checkpoint/1.ts", struct.pack("<Q", at(checkpoint)))
        self.write("v1/global_checkpoint/2.ts", struct.pack("<Q", at(checkpoint - 1)))

    def write(self, path, data):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(data)
        return path

    def store(self, plain):
        """The slice as it is stored, and the fields that describe that."""
        if self.flat:
            return plain, {}
        stored = pipe(["zstd", "-q", "--no-check"], plain)
        if not self.key:
            return stored, {18: ZSTD}
        iv = hashlib.sha256(plain).digest()[:16]
        stored = aes_ctr(self.key, iv, stored)
        mode = field(2, field(1, self.wrapped_key)) if self.wrapped_key else b"\x0a\x00"
        return stored, {18: ZSTD, 23: mode + message({3: AES256, 4: iv, 5: hashlib.sha256(stored).digest()})}

    def flush(self, slices, is_meta=False):
        """Each slice is (column family, TSO, entries, TSO of the oldest transaction). Returns the last file's name."""
        number = len(self.flushes)
        files = []
        for part, group in enumerate([[each] for each in slices] if self.flat else [slices]):
            path = f"v1/20240101/00/1/{'schema-meta/' * is_meta}{min(ts for _, ts, _, _ in group)}-{number}-{part}.log"
            data, infos = b"", []
            for family, ts, plain, oldest in group:
                stored, how = self.store(plain)
                info = {
                    1: hashlib.sha256(plain).digest(),
                    4: ts,
                    5: ts,
                    10: family,
                    11: 1,
                    12: is_meta,
                    14: len(plain),
                    15: oldest,
                }
                infos.append(message(info | how | ({2: path} if self.flat else {16: len(data), 17: len(stored)})))
                data += stored
            self.write(path, data)
            files.append(infos[0] if self.flat else message({1: path, 2: tuple(infos), 6: len(data)}))
        fields = {1: tuple(files), 2: 1} if self.flat else {2: 1, 6: tuple(files), 7: 1}
        self.flushes[path] = self.write(f"v1/backupmeta/{number}.meta", message(fields))
        return path

    def values(self, minute):
        return self.flush([("default", at(minute), entry(b"t_row", at(minute), bytes(range(256)) * 2), 0)])

    def commits(self, minute, begun=None):
        start = at(minute if begun is None else begun)
        return self.flush([("write", at(minute), entry(b"t_row", at(minute), b"P" + varint(start)), start)])

    def ddl(self, minute, finished, committed=True):
        key, start, commit = history_key(finished["id"]), at(minute) - 1, at(minute)
        value = ("default", start, entry(key, start, json.dumps(finished).encode()), 0)
        write = ("write", commit, entry(key, commit, (b"P" if committed else b"R") + varint(start)), start)
        return self.flush([value, write], is_meta=True)

    def compact(self, path, minute):
        """Replaces a file by an SST, as a migration. Returns the SST's name."""
        output = self.write("v1/compactions/c/outputs/1.sst", b"rows")
        times = {4: at(minute), 5: at(minute)}
        self.write(
            "v1/compactions/c/metas/1.cmeta", field(1, message({1: message(times), 2: message({1: output, 11: 4})}))
        )
        edit = message({1: self.flushes[path], 3: message({1: path, 2: message({2: 1})})})
        compaction = message({1: at(minute), 2: at(minute), 5: "v1/compactions/c/metas"})
        self.write("v1/migrations/00000001_00000000000000AB.mgrt", message({1: edit, 3: compaction}))
        (self.folder / path).unlink()
        return output

"""Writes synthetic DDL histories: a small model of TiDB's DDL, shaped after the recordings of v6.5.2."""

import json
from datetime import datetime, timezone

START_MS = 1_700_000_000_000
TYPES = {
    "create schema": 1, "drop schema": 2, "create table": 3, "drop table": 4, "add column": 5, "add index": 7,
    "drop index": 8, "truncate table": 11, "modify column": 12, "rename table": 14, "create view": 21,
    "recover table": 25, "lock table": 27, "update tiflash replica status": 31, "exchange partition": 42,
    "rename tables": 47, "create tables": 60, "flashback cluster": 62, "flashback schema": 63,
    "create resource group": 68, "alter table partition by": 71,
}  # fmt: skip
STATES = {
    "none": 0, "running": 1, "rollingback": 2, "rollback done": 3, "done": 4, "cancelled": 5, "synced": 6,
    "cancelling": 7, "queueing": 8, "paused": 9, "pausing": 10,
}  # fmt: skip
FINISHED = ("rollback done", "done", "cancelled", "synced")
COLUMNS = "JOB_ID DB_NAME TABLE_NAME JOB_TYPE SCHEMA_STATE SCHEMA_ID TABLE_ID ROW_COUNT CREATE_TIME START_TIME END_TIME"


def tso(ms):
    return ms << 18


def wall_clock(ms, zone_hours=0):
    return datetime.fromtimestamp(ms / 1000 + zone_hours * 3600, timezone.utc).strftime("%Y-%m-%d %H:%M:%S")


def _info(table_id, name, key="name"):
    return {"id": table_id, key: {"O": name, "L": name.lower()}}


class Cluster:
    """Tables are (db, name) pairs. `lost` holds the ids of those whose create job was cancelled."""

    def __init__(self):
        self.jobs, self.databases, self.tables, self.lost = [], {"mysql": 1}, {}, set()
        self.last_id, self.version, self.now = 1, 0, START_MS
        self.create_database("test")
        self.create(("mysql", "user"))
        self.last_id = 200

    def draw(self):
        self.last_id += 1
        return self.last_id

    def job(self, kind, db="", table_id=0, *, info=None, carried=(), state="synced", code=None, **more):
        """Adds a job, and returns its id. `more` may give its query, its seconds, or its submitted name."""
        succeeded = state in ("synced", "done")
        self.version += succeeded
        self.now += 1000
        job = {
            "id": self.draw(), "kind": kind, "db": db, "schema_id": self.databases.get(db, 0), "table_id": table_id,
            "info": info, "carried": carried, "state": state, "code": code, "version": self.version * succeeded,
            "query": kind, "name": "", "began": self.now, "seconds": 0, **more,
        }  # fmt: skip
        self.jobs.append(job)
        return job["id"]

    def create_database(self, db):
        self.databases[db] = self.draw()
        return self.job("create schema", db)

    def drop_database(self, db):
        job = self.job("drop schema", db)
        del self.databases[db]
        self.tables = {table: table_id for table, table_id in self.tables.items() if table[0] != db}
        return job

    def create(self, table, kind="create table"):
        self.tables[table] = self.draw()
        return self.alter(table, kind)

    def alter(self, table, kind="add column", **more):
        return self.job(kind, table[0], self.tables[table], info=(self.tables[table], table[1]), **more)

    def batch(self, db, names, fate="synced", statements=None):
        """`fate` is synced, lost, or rolled back; BR then creates the tables one by one."""
        carried = [(self.draw(), name) for name in names]
        self.tables.update({(db, name): table_id for table_id, name in carried})
        query = "".join(f"/*from(br)*/CREATE TABLE `{name}` (a int);" for name in statements or names)
        if fate == "synced":
            return self.job("create tables", db, carried[-1][0], carried=carried, query=query)
        job = self.job("create tables", db, carried[-1][0], state="cancelled", code=8025, query=query)
        for table in carried:
            if fate == "lost":
                self.lost.add(table[0])
            else:
                self.job("create tables", db, table[0], carried=[table], query=query)
        return job

    def drop(self, table):
        job = self.alter(table, "drop table")
        del self.tables[table]
        return job

    def recover(self, table, table_id):
        self.tables[table] = table_id
        return self.alter(table, "recover table")

    def renew(self, table):
        old = self.tables[table]
        self.tables[table] = self.draw()
        if old in self.lost:
            self.lost.add(self.tables[table])
        return old

    def truncate(self, table, kind="truncate table"):
        return self.job(kind, table[0], self.renew(table), info=(self.tables[table], table[1]))

    def rename(self, *moves):
        carried = []
        for old, new in moves:
            self.tables[new] = self.tables.pop(old)
            carried.append((self.tables[new], new[1]))
        query = "rename table " + ", ".join("`{}`.`{}` to `{}`.`{}`".format(*old, *new) for old, new in moves)
        many = {"carried": carried} if len(moves) > 1 else {"name": moves[0][0][1]}
        kind = "rename tables" if len(moves) > 1 else "rename table"
        return self.job(kind, moves[-1][1][0], carried[-1][0], info=carried[-1], query=query, **many)

    def exchange(self, partitioned, table):
        query = "alter table `{}`.`{}` exchange partition p0 with table `{}`.`{}`".format(*partitioned, *table)
        info = (self.tables[partitioned], partitioned[1])
        return self.job("exchange partition", table[0], self.renew(table), info=info, query=query, name=table[1])

    def missing(self):
        return {f"{db}.{name}" for (db, name), table_id in self.tables.items() if table_id in self.lost}

    def table_list(self, ids=True):
        rows = [("TABLE_SCHEMA", "TABLE_NAME", "TIDB_TABLE_ID")] + [(*t, i) for t, i in self.tables.items()]
        return "".join("\t".join(map(str, row if ids else row[:2])) + "\n" for row in rows)

    def as_json(self, jobs=None):
        return json.dumps([self._json_job(job) for job in jobs or self.jobs], indent=1)

    def _json_job(self, job):
        binlog = {
            "SchemaVersion": job["version"],
            "DBInfo": _info(job["schema_id"], job["db"], "db_name") if job["kind"].endswith("schema") else None,
            "TableInfo": job["info"] and _info(*job["info"]),
            "FinishedTS": tso(job["began"] + job["seconds"] * 1000),
            "MultipleTableInfos": [_info(*table) for table in job["carried"]] or None,
        }
        return {
            "id": job["id"], "type": TYPES[job["kind"]], "schema_id": job["schema_id"], "table_id": job["table_id"],
            "schema_name": job["db"].lower(), "table_name": job["name"], "state": STATES[job["state"]],
            "err": job["code"] and {"class": 8, "code": job["code"], "message": "failed"}, "raw_args": None,
            "schema_state": 5, "real_start_ts": tso(job["began"]), "start_ts": tso(job["began"]),
            "query": job["query"], "binlog": binlog, "seq_num": job.get("seq") or self.jobs.index(job) + 1,
        }  # fmt: skip

    def as_rows(self, jobs=None, query=False, zone_hours=0):
        """As ADMIN SHOW DDL JOBS, or with `query` as information_schema.ddl_jobs."""
        present = {table_id: name for (_, name), table_id in self.tables.items()}
        rows = [[*COLUMNS.split(), "STATE", "QUERY"]]
        for job in reversed(jobs or self.jobs):
            names = ",".join(name for _, name in job["carried"] or filter(None, [job["info"]]))
            began = wall_clock(job["began"], zone_hours)
            ended = wall_clock(job["began"] + job["seconds"] * 1000, zone_hours) if job["state"] in FINISHED else "NULL"
            rows.append([
                job["id"], job["db"].lower(), (names or present.get(job["table_id"], "")).lower(), job["kind"],
                "public", job["schema_id"], job["table_id"], 0, began, began, ended, job["state"], job["query"],
            ])  # fmt: skip
        return "".join("\t".join(map(str, row if query else row[:-1])) + "\n" for row in rows)

    def forms(self):
        return {"json": self.as_json(), "admin": self.as_rows(), "ddl_jobs": self.as_rows(query=True)}

"""Writes synthetic logs in PingCAP's format, and takes recorded ones apart."""

import json
import re
from datetime import datetime, timedelta, timezone

from harness import RECORDED, read_bytes

START = datetime(2023, 5, 9, 16, 20, tzinfo=timezone(timedelta(hours=8)))
TOO_LARGE = "[kv:8025]entry too large, the max entry size is 6291456, the size of data is 7000000"
ITEM = re.compile(r'\[("(?:[^"\\]|\\.)*"|[^]=]*)(?:=("(?:[^"\\]|\\.)*"|[^]]*))?\]')


def atom(value):
    text = str(value)
    return json.dumps(text, ensure_ascii=False) if re.search(r'[\x00-\x20\\"\[\]=]', text) else text


def stamp(when):
    zone = when.strftime("%z")
    return f"{when:%Y/%m/%d %H:%M:%S}.{when.microsecond // 1000:03} {zone[:3]}:{zone[3:]}"


def record(seconds, message, fields=None, level="INFO"):
    pairs = "".join(f" [{atom(key)}={atom(value)}]" for key, value in (fields or {}).items())
    return f"[{stamp(START + timedelta(seconds=seconds))}] [{level}] [some.go:1] [{atom(message)}]{pairs}\n"


def br_start(seconds=0, release="v6.5.2", command="br restore full", flags=None):
    banner = record(seconds, "Welcome to Backup & Restore (BR)", {"release-version": release})
    return banner + record(seconds, "arguments", {"__command": command, **(flags or {})})


def br_success(seconds, task="Full Restore"):
    return record(seconds, f"{task} success summary", {"total-ranges": 0})


def br_failure(seconds, error):
    summary = record(seconds, "Full Restore failed summary", {"total-ranges": 0})
    return summary + record(seconds, "failed to restore", {"error": error}, "ERROR")


def tidb_start(seconds, release):
    return record(seconds, "Welcome to TiDB.", {"Release Version": release})


def job_string(job, kind="create tables", state="queueing", table=0, error="<nil>"):
    return (
        f"ID:{job}, Type:{kind}, State:{state}, SchemaState:none, SchemaID:2, TableID:{table}, RowCount:0, ArgLen:2, "
        f"start time: 2023-05-09 16:20:00.{job % 1000:03} +0800 CST, Err:{error}, ErrCount:0, SnapshotVersion:0"
    )


def submit(seconds, job, tables):
    query = "".join(f"/*from(br)*/CREATE TABLE `{name.replace('`', '``')}` (\n  `a` int\n);" for name in tables)
    return record(seconds, "[ddl] start DDL job", {"job": job_string(job), "query": query})


def synced(seconds, job):
    return record(seconds, "[ddl] DDL job is finished", {"jobID": job})


def split(seconds, count):
    return record(seconds, "entry too large, split batch create table", {"num table": count})


def cancelled(seconds, job, count):
    return record(seconds, "[ddl] DDL job is failed", {"jobID": job}) + split(seconds, count)


def refused(seconds, count):
    fields = {"jobs": job_string(1) + "; ", "error": TOO_LARGE}
    return record(seconds, "[ddl] add DDL jobs failed", fields, "WARN") + split(seconds, count)


def recorded_logs(name):
    return [read_bytes(RECORDED / "restores" / name / log).decode() for log in ("br.log.zst", "tidb.log.zst")]


def as_json(line):
    """The same record in the JSON format."""
    items = [[json.loads(part) if part[:1] == '"' else part for part in item] for item in ITEM.findall(line)]
    time, level, caller, message = (item[0] for item in items[:4])
    fields = {key: int(value) if value.isdigit() else value for key, value in items[4:]}
    head = {"level": level, "time": time, "caller": caller, "message": message}
    return json.dumps({**head, **fields, **head}, separators=(",", ":"), ensure_ascii=False)


def essence(run):
    """What must not depend on how the logs were brought."""
    keys = ("rule", "severity", "certainty", "message", "tables", "jobs", "data")
    return run.code, [{key: finding[key] for key in keys} for finding in run.findings()]

"""Runs each job beside its baseline, and prints ratios and peak memory. docs/performance.md explains the figures."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BRLINT = ROOT / "build" / "brlint"
LOG_MESSAGES = [
    "start DDL job",
    "run DDL job",
    "finish DDL job",
    "DDL job is finished",
    "success in validate checksum",
    "table created",
]


@dataclass
class Measure:
    seconds: float
    mebibytes: float


class Bench:
    def __init__(self, folder, scale, runs):
        self.folder, self.scale, self.runs = folder, scale, runs
        self.misses = 0

    def scaled(self, count):
        return max(1, round(count * self.scale))

    def fixture(self, scenario, *options):
        """Writes a fixture in place of the last one."""
        path = self.folder / "fixture"
        shutil.rmtree(path, ignore_errors=True)
        subprocess.run([BRLINT, "fixture", scenario, path, *map(str, options)], stdout=subprocess.DEVNULL, check=True)
        os.sync()
        return path

    def once(self, command, exit_code):
        """GNU time reports the peak, since a child of Python starts out with Python's own."""
        peak = self.folder / "peak"
        started = time.perf_counter()
        run = subprocess.run(
            ["/usr/bin/time", "-qf", "%M", "-o", peak, *command], stdout=subprocess.DEVNULL, check=False
        )
        seconds = time.perf_counter() - started
        if run.returncode != exit_code:
            sys.exit(f"exit {run.returncode}, not {exit_code}: {' '.join(map(str, command[:6]))}")
        return Measure(seconds, int(peak.read_text()) / 1024)

    def job(self, name, words, exit_code=0, baseline=None, at_most=None, faster_by=None, mebibytes=None, or_seconds=0):
        """Alternates the job and its baseline, and keeps the quickest run of each and the highest peak."""
        ours, theirs = [], []
        for _ in range(self.runs if baseline else 1):
            ours.append(self.once([BRLINT, *words], exit_code))
            if baseline:
                theirs.append(self.once(baseline, 0))
        seconds, peak = min(run.seconds for run in ours), max(run.mebibytes for run in ours)
        other = min((run.seconds for run in theirs), default=0)

        ratio, holds = "", not mebibytes or peak <= mebibytes
        if at_most:
            ratio = f"{seconds / other:.2f} x the time (at most {at_most})"
            holds &= seconds <= max(at_most * other, or_seconds)
        elif faster_by:
            ratio = f"{other / seconds:.2f} x the speed (at least {faster_by})"
            holds &= other >= faster_by * seconds
        self.misses += not holds
        against = f"{Path(baseline[0]).name} {other:.3f} s" if baseline else ""
        memory = f"{peak:.0f}" + (f" (at most {mebibytes})" if mebibytes else "")
        print(f"| {name} | {seconds:.3f} s | {against} | {ratio} | {memory} |{'' if holds else ' MISSED'}", flush=True)


def sha256_of(files):
    return ["openssl", "dgst", "-sha256", *sorted(files)]


def large_backup(bench, tables, *options):
    count = bench.scaled(tables)
    return (
        bench.fixture("healthy", "--tables", count, "--data-files", count, "--no-data", "--backup-only", *options)
        / "backup"
    )


def backups(bench):
    for meta, tables in (("v2", 1_000_000), ("v1", 200_000)):
        backup = large_backup(bench, tables, "--databases", bench.scaled(100), "--meta", meta)
        name = f"check, {bench.scaled(tables):,} tables, {meta}"
        bench.job(name, ["check", backup], baseline=sha256_of(backup.glob("backupmeta*")), at_most=2.5, mebibytes=256)
        if meta == "v2":
            bench.job("the same with --case", ["check", backup, "--case", backup.parent / "case.db"])
            bench.job("check on that case file", ["check", backup.parent / "case.db"])


def logs(bench):
    folder = bench.fixture("healthy", "--log-size", bench.scaled(2_000_000_000))
    files = [folder / "br.log", folder / "tidb.log"]
    patterns = [word for message in LOG_MESSAGES for word in ("-e", message)]
    name = f"check, {sum(file.stat().st_size for file in files) / 1e9:.1f} GB of logs"
    bench.job(name, ["check", *files], baseline=["rg", "-cF", *patterns, *files], at_most=1.5, mebibytes=64)
    for tool, ending, at_most in (("zstd", ".zst", 1.2), ("gzip", ".gz", 1.0)):
        subprocess.run([tool, "-qk", *files], check=True)
        packed = [f"{file}{ending}" for file in files]
        bench.job(
            f"the same as {tool}", ["check", *packed], baseline=[tool, "-dc", *packed], at_most=at_most, mebibytes=64
        )


def history(bench):
    folder = bench.fixture("healthy", "--history-jobs", bench.scaled(1_000_000))
    for form in ("jobs.tsv", "history.json"):
        name = f"check, {bench.scaled(1_000_000):,} jobs with renames and drops, {form}"
        bench.job(name, ["check", folder / form, folder / "tables.tsv"], mebibytes=256)
    export = bench.fixture("healthy", "--history-jobs", bench.scaled(100_000)) / "history.json"
    name = f"check, {bench.scaled(100_000):,} jobs, history.json"
    bench.job(name, ["check", export], baseline=["jq", "length", export], faster_by=10, mebibytes=256)


def verify(bench):
    def data_files(count, *options):
        backup = bench.fixture("healthy", "--data-files", bench.scaled(count), "--backup-only", *options) / "backup"
        files = list(backup.rglob("*.sst"))
        return backup, files, f"{sum(file.stat().st_size for file in files) / 1e9:.1f} GB in {len(files):,} files"

    backup, files, size = data_files(2000, "--rows", 8700, "--compression", "none")
    bench.job(f"verify sha256, {size}", ["verify", backup], baseline=sha256_of(files), faster_by=1.7, mebibytes=64)

    # sst_dump reads one flat folder.
    backup, files, size = data_files(600, "--rows", 25_000)
    flat = backup.with_name("flat")
    flat.mkdir()
    for number, file in enumerate(files):
        os.link(file, flat / f"{number}.sst")
    dump = ["sst_dump", f"--file={flat}", "--command=check"]
    bench.job(f"verify rows, {size}", ["verify", backup, "--level", "rows"], baseline=dump, faster_by=2, mebibytes=128)


def demo(bench):
    backup = ROOT / "fixtures/recorded/backups/erp.tar.zst"
    bench.job("check, the demo (or 50 ms)", ["check", backup], 1, baseline=["cat", backup], at_most=5, or_seconds=0.05)


def every_report(bench, name, inputs):
    bench.job(name, ["check", *inputs], 1)
    for form in ("json", "junit", "sarif", "html"):
        bench.job(f"the same as {form}", ["check", *inputs, "--format", form], 1)
    bench.job("the same with --case", ["check", *inputs, "--case", bench.folder / "fixture/case.db"], 1)


def shapes(bench):
    for databases in (bench.scaled(500_000), 1):
        backup = large_backup(bench, 1_000_000, "--databases", databases, "--meta", "v2")
        name = f"check, {bench.scaled(1_000_000):,} tables in {databases:,} database(s)"
        bench.job(name, ["check", backup], baseline=sha256_of(backup.glob("backupmeta*")), at_most=2.5)

    tables = bench.scaled(1000)
    backup = bench.fixture("lost-history", "--tables", tables, "--partitions", 8192, "--backup-only") / "backup"
    bench.job(f"check, {tables:,} tables of 8,192 partitions", ["check", backup], 1, mebibytes=256)

    tables = bench.scaled(100_000)
    folder = bench.fixture("lost-history", "--tables", tables, "--databases", 1, "--meta", "v2", "--backup-only")
    every_report(bench, f"check, {tables:,} tables at risk", [folder / "backup"])

    episodes, jobs = bench.scaled(100_000), bench.scaled(900_000)
    folder = bench.fixture("cdc-resend", "--faults", episodes, "--history-jobs", jobs)
    inputs = [folder / "cdc.log", "--downstream", folder / "downstream-jobs.tsv"]
    every_report(bench, f"check, {episodes:,} TiCDC episodes against {jobs:,} downstream jobs", inputs)


def main():
    groups = {group.__name__: group for group in (demo, backups, logs, history, verify, shapes)}
    parser = argparse.ArgumentParser(prog="./build.sh bench", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(groups)}; all by default")
    parser.add_argument("--scale", type=float, nargs="+", default=[0.1, 1], help="shares of the full size (0.1 and 1)")
    parser.add_argument(
        "--runs", type=int, default=3, help="runs of each job that has a baseline; the quickest counts (3)"
    )
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"no group is called {unknown.pop()}")

    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else platform.machine()}, {len(os.sched_getaffinity(0))} cores")
    misses = 0
    for scale in options.scale:
        print(f"\nAt {scale:g} of the full size\n\n| Job | Time | Baseline | Ratio | Peak MiB |\n|{' --- |' * 5}")
        with tempfile.TemporaryDirectory(prefix="bench-", dir=BRLINT.parent) as folder:
            bench = Bench(Path(folder), scale, options.runs)
            for name in options.groups or groups:
                groups[name](bench)
        misses += bench.misses if scale == 1 else 0
    sys.exit(f"\n{misses} full-size targets missed" if misses else 0)


if __name__ == "__main__":
    main()

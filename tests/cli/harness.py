"""What the command-line tests share. To run one file: cd tests/cli && python3 -m unittest test_NAME."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BRLINT_BUILD", ROOT / "build"))
BRLINT = BUILD / "brlint"
RECORDED = ROOT / "fixtures" / "recorded"
SANITIZED = bool(os.environ.get("BRLINT_SANITIZE"))

# A sanitizer's own exit code is 1, which would pass for findings.
SANITIZER_EXIT = 99
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("AWS_")},
    **{f"{tool}_OPTIONS": f"exitcode={SANITIZER_EXIT}" for tool in ("ASAN", "UBSAN", "LSAN", "TSAN")},
}


def skip(reason):
    """Skips the test. build.sh prints the reasons after the run."""
    with open(BUILD / "skipped.txt", "a") as log:
        print(reason, file=log)
    raise unittest.SkipTest(reason)


def skip_for_missing(tool):
    """CI installs every tool, so there a missing one fails."""
    if os.environ.get("BRLINT_REQUIRE_TOOLS"):
        raise AssertionError(f"{tool} is not installed")
    skip(f"{tool} is not installed")


def require_tool(name):
    return shutil.which(name) or skip_for_missing(name)


def python_with(module):
    """An interpreter that has the module: this one, or the system's, for which Debian's packages install."""
    for python in (sys.executable, "/usr/bin/python3"):
        if (
            shutil.which(python)
            and subprocess.run([python, "-c", f"import {module}"], capture_output=True, check=False).returncode == 0
        ):
            return python
    return skip_for_missing(f"Python's {module}")


def shared_data(name):
    """A path in ../shared/data, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    return folder / name if folder.is_dir() else skip("../shared/data is absent")


def read_bytes(path):
    """The file's contents, decompressed if it is a .zst."""
    if Path(path).suffix == ".zst":
        return subprocess.run([require_tool("zstd"), "-qdc", path], capture_output=True, check=True).stdout
    return Path(path).read_bytes()


class Run:
    """A finished run of brlint."""

    def __init__(self, process):
        self.code = process.returncode
        self.stdout = process.stdout.decode()
        self.stderr = process.stderr.decode()

    @property
    def json(self):
        assert self.stdout, f"no output; exit {self.code}: {self.stderr}"
        return json.loads(self.stdout)

    def findings(self, rule=None):
        return [finding for finding in self.json["findings"] if rule in (None, finding["rule"])]

    def finding(self, rule):
        found = self.findings(rule)
        assert len(found) == 1, f"expected one {rule}, got {[finding['rule'] for finding in self.findings()]}"
        return found[0]

    def rules(self, *severities):
        """The ids of the findings, optionally only of these severities."""
        return {finding["rule"] for finding in self.findings() if finding["severity"] in severities or not severities}

    def status(self, rule):
        return next(check["status"] for check in self.json["checks"] if check["rule"] == rule)

    def assumption(self, name):
        return next(item for item in self.json["assumptions"] if item["name"] == name)


def brlint(*arguments, stdin=b"", env=None, cwd=ROOT):
    process = subprocess.run(
        [BRLINT, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env={**ENVIRONMENT, **(env or {})},
        cwd=cwd,
        timeout=600,
        check=False,
    )
    assert 0 <= process.returncode <= 3, f"brlint crashed ({process.returncode}): {process.stderr.decode()}"
    return Run(process)


def check(*arguments, **options):
    """Runs `brlint check` for JSON."""
    return brlint("check", *arguments, "--format", "json", **options)


def table_names(finding):
    return {f"{table['db']}.{table['name']}" for table in finding["tables"]}


class TestCase(unittest.TestCase):
    """Gives each test a scratch folder, self.folder."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="brlint-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

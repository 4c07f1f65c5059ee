"""However a log was wrapped, damaged, rotated or copied, it gives the same findings, and no secret."""

import gzip
import json
import re
import textwrap
from datetime import datetime, timezone

from harness import TestCase, brlint, check, table_names
from log_builder import (
    as_json,
    br_failure,
    br_start,
    br_success,
    cancelled,
    essence,
    job_string,
    record,
    recorded_logs,
    stamp,
    submit,
    synced,
    tidb_start,
)

WHEN = "2023-05-09T08:20:49.123456789Z"


def pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def docker(line):
    parts = pieces(line + "\n", 16384)
    return "\n".join(json.dumps({"log": part, "stream": "stdout", "time": WHEN}, separators=",:") for part in parts)


def cri(line):
    *first, last = pieces(line, 150)
    return "".join(f"{WHEN} stdout P {part}\n" for part in first) + f"{WHEN} stdout F {last}"


def dashboard(line):
    when = datetime.strptime(line[1:31], "%Y/%m/%d %H:%M:%S.%f %z").astimezone(timezone.utc)
    return f"[{stamp(when)}" + re.sub(r"\[(INFO|WARN|ERROR)\]", lambda level: level[0].title(), line[31:], count=1)


LINE_FORMS = {
    "json": as_json,
    "json with spaces": lambda line: json.dumps(json.loads(as_json(line))),
    "json with floats": lambda line: re.sub(r'(?<!\\)(":\d+)([,}])', r"\1.0\2", as_json(line)),
    "docker": docker,
    "json in docker": lambda line: docker(as_json(line)),
    "cri": cri,
    "log viewer": lambda line: json.dumps({"pod": "tidb-0", "line": line}),
    "dashboard": dashboard,
    "kubectl": lambda line: f"[pod/restore-x/restore] {WHEN} {line}",
    "json after a prefix": lambda line: f"{WHEN} {as_json(line)}",
    "journald": lambda line: f"May 09 16:20:49 host unit[42]: {line}",
    "operator": lambda line: f"I0607 02:17:20.643371      11 restore.go:90] {line}",
    "grep": lambda line: f"logs/tidb-2023-05-09T16-20-49.123.log:12:{line}\n--",
    "grep in colour": lambda line: re.sub("DDL job|entry", "\x1b[01;31m\x1b[K\\g<0>\x1b[m\x1b[K", line),
    "ci": lambda line: f"[2020-09-28T09:16:47.069Z] {line}",
    "logger name": lambda line: re.sub(r"\[INFO\] ", "[INFO] [name] ", line, count=1),
    "no caller": lambda line: re.sub(r"\[\w+\.go:\d+\] ", "", line, count=1),
    "crlf": lambda line: line + " \r",
    "back quotes": lambda line: f"`{line}`",
    "bold": lambda line: f"**{line}**",
    "quoted and wrapped": lambda line: "\n".join(f"> {part}" for part in pieces(line, 100)),
    "no-break spaces": lambda line: line.replace(" ", "\u00a0"),
    "newlines expanded": lambda line: line.replace("\\n", "\n"),
    "braces escaped": lambda line: line.replace("{", "\\{"),
    "links": lambda line: line.replace("local:///backups/small", "[local:///backups/small](local:///backups/small)"),
    "progress bars": lambda line: f"\rFull Restore <---......> 30.00%{line}",
    **{f"wrapped at {n}": lambda line, n=n: "\n".join(pieces(line, n)) for n in (60, 79, 80, 81, 97, 120, 132, 200)},
}


class LogForms(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.logs = [log.splitlines() for log in recorded_logs("small-v6.5.2-low-limit")]

    def outcome(self, *texts):
        return essence(check(*(self.write(f"{number}.log", text) for number, text in enumerate(texts))))

    def reference(self):
        reference = self.outcome(*("\n".join(log) for log in self.logs))
        self.assertEqual(len(reference[1][0]["tables"]), 14)
        return reference

    def test_every_wrapper_and_kind_of_damage(self):
        reference = self.reference()
        for name, form in LINE_FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.outcome(*("\n".join(map(form, log)) for log in self.logs)), reference)

    def test_glued_reversed_and_in_other_encodings(self):
        reference = self.reference()
        for glue in ("", " ", "        ", "\r"):
            self.assertEqual(self.outcome(*(glue.join(log) for log in self.logs)), reference, repr(glue))
        self.assertEqual(self.outcome(*("\n".join(log[::-1]) for log in self.logs)), reference)
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(self.outcome(*("\n".join(log).encode(encoding) for log in self.logs)), reference)

    def test_copies_count_once(self):
        br, tidb = self.logs
        copies = (br + br, map(as_json, br), map(dashboard, tidb), tidb, br[20:], [x for x in br if "DDL" in x])
        self.assertEqual(self.outcome(*("\n".join(copy) for copy in copies)), self.reference())

    def test_a_log_split_at_any_line_into_rotated_files(self):
        failed = [log.splitlines() for log in recorded_logs("one-huge-table-v6.5.2-batch-1")]
        failed[0] = [re.sub("0{100,}", "0", line) for line in failed[0]]
        for br, tidb in (self.logs, failed):
            # TiDB's start-up is hundreds of lines alike; its first few and its last stay.
            logs = [br, tidb[:5] + tidb[-25:]]
            reference = self.outcome(*("\n".join(log) for log in logs))
            self.assertIn("batch-loses-history", [finding["rule"] for finding in reference[1]])
            for which, log in enumerate(logs):
                other = self.write("other.log", "\n".join(logs[1 - which]))
                for cut in range(1, len(log)):
                    newer = self.write("x.log", "\n".join(log[cut:]))
                    older = self.write("x-2023.log.gz", gzip.compress("\n".join(log[:cut]).encode(), 1))
                    files = (newer, other, older) if cut % 2 else (older, newer, other)
                    self.assertEqual(essence(check(*files)), reference, f"log {which}, line {cut}")

    def test_an_error_that_a_mail_client_folded_at_spaces(self):
        error = "store 7 has no space left on device, available 1GiB, necessary 2GiB: [BR:KV:ErrKVDiskFull]disk is full"
        for width in range(60, 90):
            text = "\n".join(textwrap.wrap(record(1, "failed to restore", {"error": error}), width))
            self.assertEqual(check("-", stdin=text).finding("disk-space")["data"]["necessary"], "2GiB")

    def test_an_error_that_the_terminal_wrapped(self):
        error = "Error: " + "outer part: " * 8 + "table already exists: d.a d.b : [BR:Restore:ErrTablesAlreadyExisted]x"
        for width, end in zip(range(60, 160, 3), "\n\r" * 17, strict=True):
            run = check("-", stdin=end.join([*pieces(error, width), "$ echo $?", "1"]))
            self.assertEqual((run.rules(), table_names(run.findings()[0])), ({"table-exists"}, {"d.a", "d.b"}), width)

    def test_a_record_inside_a_value_is_no_record(self):
        sql = record(1, "CRUCIAL OPERATION", {"sql": f"insert into t values ('{br_failure(1, 'boom')}')"})
        self.assertEqual(check("-", stdin=tidb_start(0, "v7.5.0") + sql).findings(), [])

    def test_the_logs_of_other_programs_in_a_folder_are_passed_over(self):
        self.write("br.log", br_start() + br_success(2))
        self.write("tikv.log", record(1, "Welcome to TiKV").replace("some.go", "lib.rs"))
        self.write("lightning.log", record(1, "progress", {"total": "10%"}) + record(2, "analyze table failed"))
        self.write("tiup.txt", "Error: failed to start: No space left on device (os error 28)\n")
        run = check(self.folder)
        self.assertEqual((run.code, [item["kind"] for item in run.json["inputs"]]), (0, ["br-log"]))


class LargeLogs(TestCase):
    def test_what_follows_a_line_past_the_limit_is_read(self):
        noise = record(1, "CRUCIAL OPERATION", {"sql": "x " * 6_000_000})
        error = record(2, "failed to restore", {"blob": "\\ " * 4_000_000, "error": "failed to validate checksum"})
        finding = check("-", stdin=br_start() + noise + error).finding("checksum-mismatch")
        self.assertEqual(finding["evidence"][0]["line"], 4)

    def test_a_large_log_with_no_line_ends_is_not_clean(self):
        text = br_start() + record(1, "some message", {"key": "a value" * 100}) * 14_000 + br_success(2)
        self.assertIn("input-incomplete", check("-", stdin=text.replace("\n", " ")).rules())

    def test_a_loss_is_found_among_more_jobs_than_are_kept(self):
        busy = "".join(
            record(job / 1000, "[ddl] finish DDL job", {"job": job_string(job, "truncate table", "synced")})
            + synced(job / 1000, job)
            for job in range(1000, 21_000)
        )
        br = br_start(30) + submit(31, 7, ["a", "b"]) + cancelled(32, 7, 2) + br_success(33)
        case = self.folder / "case.db"
        run = check(self.write("tidb.log", tidb_start(0, "v6.5.2") + busy), self.write("br.log", br), "--case", case)
        self.assertEqual(table_names(run.finding("batch-loses-history")), {"None.a", "None.b"})
        self.assertLess(case.stat().st_size, len(busy) / 2)


class Secrets(TestCase):
    def outputs(self, text):
        log, case = self.write("br.log", text), self.folder / "case.db"
        runs = [brlint("check", log, "--format", form, "--case", case) for form in ("text", "json", "html", "junit")]
        runs += [brlint("check", log, "--format", "sarif"), brlint("timeline", log), brlint("inspect", log)]
        runs += [brlint("timeline", log, "--format", "json")]
        return [run.stdout + run.stderr for run in runs] + [case.read_bytes().decode("latin-1")]

    def test_no_secret_reaches_any_output(self):
        url = "s3://bucket/full?access-key=HUSH1&secret-access-key=HUSH2/x+y&session-token=HUSH3"
        flags = {
            "crypter.key": "HUSH4",
            "crypter.method": "aes128-ctr",
            "full-backup-storage": url,
            "storage": "azure://c/p?account-key=HUSH5&sas-token=HUSH6",
            "master-key": "aws-kms:///id?AWS_SECRET_ACCESS_KEY=HUSH7",
            "azblob.encryption-key": "HUSH8",
            "pd": "[https://user:HUSH9@pd:2379]",
        }
        errors = (f"Cannot read {url}/1.sst into /tmp/x: No such file or directory", f"parse {url} failed", "")
        for error in errors:
            text = br_start(flags=flags) + (br_failure(2, error) + f"Error: {error}\n" if error else "")
            text += f"$ br restore full --crypter.key HUSHA -s '{url}'\n"
            forms = (text, "\n".join(map(as_json, text.splitlines()[:2])))
            forms += ("\n".join(part for line in text.splitlines() for part in pieces(line, 71)),)
            for output in (output for form in forms for output in self.outputs(form)):
                self.assertNotIn("HUSH", output)

    def test_a_hostile_table_name_stays_text(self):
        names = ["<script>alert(1)</script>", "a`b\"c'd\ne\x1b[31m]"]
        text = tidb_start(-1, "v6.5.2") + br_start() + submit(2, 7, names) + cancelled(3, 7, 2) + br_success(4)
        tables = check("-", stdin=text).finding("batch-loses-history")["tables"]
        self.assertEqual([table["name"] for table in tables], names)
        outputs = self.outputs(text)
        self.assertNotIn("\x1b", "".join(outputs[:-1]))
        self.assertNotIn("<script>alert", outputs[2] + outputs[3])

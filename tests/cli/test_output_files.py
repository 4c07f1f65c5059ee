"""Writing: never to an input, never half a file, and nothing fancy unless on a terminal."""

import contextlib
import os
import pty
import shutil
import signal
import subprocess
import time

from harness import BRLINT, ENVIRONMENT, RECORDED, TestCase, brlint, check

INCIDENT = RECORDED / "backups/incident.tar.zst"


class OutputFiles(TestCase):
    def in_shell(self, line):
        return subprocess.run(
            ["bash", "-c", line, BRLINT, INCIDENT],
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            check=False,
        )

    def test_an_input_is_never_overwritten(self):
        backup = shutil.copytree(RECORDED / "backups/small", self.folder / "backup")
        before = (backup / "backupmeta").read_bytes()
        os.symlink("backup/backupmeta", self.folder / "link")
        for words in (
            ["backup", "-o", "backup/backupmeta"],
            ["backup/backupmeta", "--case", "link"],
            [f"local://{backup}", "-o", "link"],
            [INCIDENT, "-o", "x", "--case", "x"],
        ):
            with self.subTest(words):
                self.assertEqual(brlint("check", *words, cwd=self.folder).code, 2)
        self.assertEqual((backup / "backupmeta").read_bytes(), before)

    def test_reports_saved_beside_their_inputs_are_not_read_back_and_may_be_replaced(self):
        shutil.copy(RECORDED / "restores/incident-v6.5.2/tidb.log.zst", self.folder)
        for form in ("text", "json", "junit", "sarif", "html") * 2:
            self.assertEqual(
                brlint("check", ".", "--format", form, "-o", form, "--case", "case.db", cwd=self.folder).code, 1
            )
        run = check(self.folder)
        self.assertEqual(
            ([item["kind"] for item in run.json["inputs"]], run.json["files_passed_over"]), (["tidb-log"], 6)
        )
        self.assertIn("not an input", brlint("check", self.folder / "json").stderr)

    def test_a_full_disk_leaves_the_earlier_file(self):
        for option in ("-o", "--case"):
            earlier = self.write("out", "earlier")
            run = self.in_shell(f'ulimit -f 1; exec "$0" check "$1" --format json {option} out')
            self.assertEqual((run.returncode, earlier.read_text()), (2, "earlier"))
            self.assertIn("cannot write: out", run.stderr)
            self.assertEqual(os.listdir(self.folder), ["out"])
        self.assertIn("No space left on device", self.in_shell('"$0" check "$1" >/dev/full').stderr)

    def test_a_closed_pipe_is_an_error(self):
        reading, writing = os.pipe()
        os.close(reading)
        run = subprocess.run(
            [BRLINT, "check", INCIDENT], stdout=writing, stderr=subprocess.PIPE, text=True, check=False
        )
        os.close(writing)
        self.assertEqual((run.returncode, run.stderr), (2, "brlint: cannot write: standard output: Broken pipe\n"))

    def test_an_unreadable_file_is_an_error(self):
        run = brlint("check", "/proc/self/mem")
        self.assertEqual(run.code, 2)
        self.assertIn("/proc/self/mem: cannot read", run.stderr)

    @contextlib.contextmanager
    def on_a_terminal(self, *words, env=None):
        ours, theirs = pty.openpty()
        environment = {**ENVIRONMENT, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
        with subprocess.Popen(
            [BRLINT, *words],
            stdin=subprocess.PIPE,
            stdout=theirs,
            stderr=theirs,
            env=environment,
            cwd=self.folder,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(theirs)
            yield process, ours
        os.close(ours)

    def test_colour_only_on_a_terminal_and_not_with_no_color(self):
        self.assertNotIn("\x1b", brlint("check", INCIDENT).stdout)
        for env, start in (({}, b"\x1b[1;31mFINDINGS\x1b[0m: "), ({"NO_COLOR": "1"}, b"FINDINGS: ")):
            with self.on_a_terminal("check", INCIDENT, env=env) as (_, screen):
                shown = b""
                with contextlib.suppress(OSError):
                    while True:
                        shown += os.read(screen, 65536)
            self.assertIn(start, shown)

    def test_ctrl_c_leaves_no_part_of_a_fixture(self):
        with self.on_a_terminal("fixture", "healthy", "big", "--tables", "1000000", "--backup-only") as (process, _):
            while process.poll() is None and not list(self.folder.glob("big/backup/*")):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_slow_input_shows_progress_and_ctrl_c_leaves_no_file(self):
        with self.on_a_terminal("check", "-", "-o", "report", "--case", "case.db") as (process, screen):
            self.assertIn(b"Reading", os.read(screen, 4096))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), [])

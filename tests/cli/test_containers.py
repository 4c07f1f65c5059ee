"""Folders, archives and compression, whole and damaged."""

import gzip
import os
import subprocess

from harness import BRLINT, ENVIRONMENT, RECORDED, SANITIZED, TestCase, brlint, check, read_bytes, require_tool
from incidents import as_tar, as_zip, as_zstd, incident_files, substance

HEALTHY = RECORDED / "restores/incident-v6.5.2-batch-3"


class Containers(TestCase):
    def test_an_incident_gives_the_same_findings_however_it_is_packed(self):
        files = incident_files()
        for name, content in files.items():
            self.write(f"incident/{name}", content)
        expected = check(self.folder / "incident", "--case", self.folder / "case.db")
        self.assertLessEqual({"batch-loses-history", "history-missing-create"}, expected.rules("error"))
        self.assertEqual(expected.json["files_passed_over"], 1)

        zip_of_zips = as_zip({f"node_{i}.zip": as_zip({name: files[name]}) for i, name in enumerate(reversed(files))})
        runs = {
            "tar.zst": check(self.write("a.tar.zst", as_zstd(as_tar(files)))),
            "tar.gz, one thread": check(self.write("a.tgz", gzip.compress(as_tar(files))), "--jobs", "1"),
            "zip of zips": check(self.write("a.zip", zip_of_zips), env={"LC_ALL": "C"}),
            "standard input": check("-", stdin=zip_of_zips),
            "case file": check(self.folder / "case.db"),
        }
        for form, run in runs.items():
            with self.subTest(form):
                self.assertEqual(substance(run), substance(expected))
                self.assertIn("主机1/tidb.log.gz", run.stdout)

    def test_damage_to_a_container_is_never_clean(self):
        jobs = (HEALTHY / "jobs.txt").read_bytes()
        files = {
            "jobs.txt": jobs,
            "tables.tsv": (HEALTHY / "tables.tsv").read_bytes(),
            "br.log": read_bytes(HEALTHY / "br.log.zst"),
        }
        tar, packed = as_tar(files), as_zip(files)
        self.assertEqual([check("-", stdin=whole).code for whole in (gzip.compress(jobs), tar, packed)], [0, 0, 0])

        def flipped(content, offset):
            damaged = bytearray(content)
            damaged[offset] ^= 1
            return bytes(damaged)

        damages = {
            "gzip checksum": flipped(gzip.compress(jobs), -6),
            "tar.gz checksum": flipped(gzip.compress(tar), -6),
            "zip checksum": flipped(packed, 14),
            "cut gzip": gzip.compress(jobs)[:-4],
            "tar cut between members": tar[: tar.index(b"br.log\0")],
            "zip cut between members": packed[: packed.rindex(b"PK\x03\x04")],
            "tar cut in a member": tar[: tar.index(b"br.log\0") + 2000],
        }
        for name, content in damages.items():
            with self.subTest(name):
                self.assertEqual(check(self.write("damaged", content)).code, 3)
        self.assertIn("zstd data is damaged", brlint("check", "-", stdin=flipped(as_zstd(jobs), -1)).stderr)

    def test_gzip_members_in_a_row_are_one_file(self):
        jobs = (HEALTHY / "jobs.txt").read_bytes()
        self.assertEqual(check("-", stdin=gzip.compress(jobs[:3000]) + gzip.compress(jobs[3000:]) + bytes(100)).code, 0)

    def test_link_loops_and_pipes_in_a_folder_end(self):
        self.write("a/jobs.txt", (HEALTHY / "jobs.txt").read_bytes())
        os.symlink("..", self.folder / "a/up")
        os.symlink("self", self.folder / "self")
        os.mkfifo(self.folder / "pipe")
        run = check(self.folder)
        self.assertEqual((run.code, len(run.json["inputs"])), (0, 1))

    def test_a_member_that_points_outside_is_only_a_name(self):
        archive = self.write("in/a.tar", as_tar({"../../jobs.txt": (HEALTHY / "jobs.txt").read_bytes()}))
        self.assertEqual(brlint("check", archive, cwd=archive.parent).code, 0)
        self.assertEqual([path.name for path in self.folder.rglob("*")], ["in", "a.tar"])


class Limits(TestCase):
    """Past a limit brlint refuses, within a small address space and a time that only a hang would pass."""

    def refusal(self, path):
        # The sanitizers reserve terabytes of addresses.
        limit = "" if SANITIZED else "ulimit -v 1000000;"
        run = subprocess.run(
            ["bash", "-c", f'{limit} exec timeout 300 "$@"', "-", BRLINT, "check", path],
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertIn(run.returncode, (1, 2, 3), run.stderr)
        return " ".join((run.stdout + run.stderr).split())

    def test_nested_archives(self):
        content = (HEALTHY / "jobs.txt").read_bytes()
        for _ in range(8):
            content = as_zip({"inner": content})
        self.assertEqual(check(self.write("eight.zip", content)).code, 0)
        self.assertIn("nested deeper than the limit of 8", self.refusal(self.write("nine.zip", gzip.compress(content))))

    def test_a_decompression_bomb(self):
        require_tool("zstd")
        header = as_tar({"zeros": b""})[:512]
        huge = bytearray(
            header[:124] + b"\x80" + (1 << 50).to_bytes(11, "big") + header[136:148] + b" " * 8 + header[156:]
        )
        huge[148:156] = b"%06o\0 " % sum(huge)
        bomb = self.write("bomb.tar.zst", as_zstd(bytes(huge)) + as_zstd(bytes(64 << 20)) * 200)
        self.assertIn("unpacks to more than the limit", self.refusal(bomb))

    def test_an_endless_row(self):
        header = (RECORDED / "exports/incident-v6.5.2/admin-show.tsv").read_bytes()
        endless = self.write("jobs.tsv.zst", as_zstd(header) + as_zstd(b"x" * (64 << 20)) * 40)
        self.assertIn("limit of", self.refusal(endless))

    def test_deep_json(self):
        history = read_bytes(HEALTHY / "history.json.zst").replace(
            b'"err": null', b'"err": ' + b"[" * 100_000 + b"]" * 100_000, 1
        )
        self.assertIn("nested deeper than the limit", self.refusal(self.write("history.json", history)))

    def test_a_record_that_claims_to_be_huge(self):
        self.assertIn(
            "metafile-corrupt", self.refusal(self.write("backupmeta", b"\x08\x01\x3a\xff\xff\xff\xff\xff\x7f"))
        )

"""From a clone to an installed program. Slow, and it needs root: `./build.sh test-packages` runs it."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == code, f"{command} exited {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done.stdout


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Builds all that the tests need from a clone of the last commit, and then removes the clone."""
        cls.folder = Path(tempfile.mkdtemp(prefix="brlint-packages-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        clone = cls.folder / "clone"
        run("git", "clone", "-q", f"file://{ROOT}", clone)
        cls.demo = run("./build.sh", "demo", cwd=clone)
        run(
            "./build.sh",
            "install",
            cwd=clone,
            env={**os.environ, "PREFIX": "/opt/b", "DESTDIR": str(cls.folder / "stage")},
        )
        run("./build.sh", "package", cwd=clone)
        shutil.move(clone / "dist", cls.folder)
        cls.backup = shutil.copy(clone / "fixtures/recorded/backups/erp.tar.zst", cls.folder)
        shutil.rmtree(clone)

    def assert_does_the_main_job(self, *program, backup):
        self.assertIn("--ddl-batch-size=82", run(*program, "check", backup, code=1, cwd="/"))
        self.assertIn("What to do", run(*program, "explain", "batch-loses-history"))

    def test_the_demo_runs_from_a_clone(self):
        self.assertIn("error batch-loses-history", self.demo)

    def test_install_honours_prefix_and_destdir(self):
        prefix = self.folder / "stage/opt/b"
        for name in ("man/man1/brlint.1", "bash-completion/completions/brlint", "zsh/site-functions/_brlint"):
            self.assertTrue((prefix / "share" / name).is_file(), name)
        self.assert_does_the_main_job(prefix / "bin/brlint", backup=self.backup)

    def test_the_deb_installs_and_runs(self):
        if subprocess.run(["dpkg", "-s", "brlint"], capture_output=True, check=False).returncode == 0:
            self.skipTest("a brlint package is installed already, and the test would remove it")
        [package] = self.folder.glob("dist/*.deb")
        self.assertRegex(run("dpkg-deb", "-f", package, "Depends"), "libcurl.*libarchive")
        run("dpkg", "-i", package)
        self.addCleanup(run, "dpkg", "--purge", "brlint")
        self.assert_does_the_main_job("/usr/bin/brlint", backup=self.backup)

    def test_the_static_binary_runs_in_an_empty_chroot(self):
        jail = self.folder / "jail"
        jail.mkdir()
        with tarfile.open(next(self.folder.glob("dist/*.tar.gz"))) as archive:
            [member] = [name for name in archive.getnames() if re.fullmatch("[^/]+/brlint", name)]
            (jail / "brlint").write_bytes(archive.extractfile(member).read())
        (jail / "brlint").chmod(0o755)
        with zipfile.ZipFile(jail / "incident.zip", "w") as archive:
            archive.write(self.backup, "备份.tar.zst")

        program = ["chroot", jail, "/brlint"]
        self.assert_does_the_main_job(*program, backup="incident.zip")
        self.assertIn("备份.tar.zst", run(*program, "check", "incident.zip", "--case", "case.db", code=1))
        self.assert_does_the_main_job(*program, backup="case.db")
        self.assertIn("CREATE TABLE", run(*program, "schema", "incident.zip"))
        self.assertIn("no s3", run(*program, "--version"))
        run(*program, "verify", "s3://bucket/backup?endpoint=http://127.0.0.1:1", code=2)


if __name__ == "__main__":
    unittest.main()

"""A recorded incident, as a folder and packed the ways that people pack one."""

import gzip
import io
import subprocess
import tarfile
import zipfile

from harness import RECORDED, read_bytes, require_tool

RESTORE = RECORDED / "restores/incident-v6.5.2"


def incident_files():
    return {
        "br/br.log": read_bytes(RESTORE / "br.log.zst"),
        "主机1/tidb.log.gz": gzip.compress(read_bytes(RESTORE / "tidb.log.zst")),
        "exports/history.json.zst": (RESTORE / "history.json.zst").read_bytes(),
        "exports/tables.tsv": (RESTORE / "tables.tsv").read_bytes(),
        "backup/incident.tar.zst": (RECORDED / "backups/incident.tar.zst").read_bytes(),
        "notes/screenshot.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    }


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_tar(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def as_zstd(content):
    return subprocess.run([require_tool("zstd"), "-qc"], input=content, capture_output=True, check=True).stdout


def substance(run):
    """The findings less all that names a path."""
    return [
        {key: finding[key] for key in ("rule", "severity", "certainty", "tables", "jobs")} for finding in run.findings()
    ]

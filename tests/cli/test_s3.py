"""Backups in S3, against a real MinIO. Every URL that is opened names an endpoint on the loopback interface."""

import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from data_backups import (
    KEY,
    KEY_OPTIONS,
    damaged_backups,
    data_file,
    file_names,
    run_of,
    verify,
    write_data_backup,
)
from harness import TestCase, brlint, check, require_tool, skip
from s3_servers import ACCESS_KEY, LOOPBACK, SECRET_KEY, Minio, Proxy

CREDENTIALS = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
ODD_FOLDER = "night ly/a+b=c&表"


def error_reply(status, code, **headers):
    return status, headers, f"<Error><Code>{code}</Code><Message>{SECRET_KEY}</Message></Error>".encode()


class OtherStorage(TestCase):
    def test_gcs_and_azure_say_what_to_do(self):
        for scheme, advice in (("gcs", "gcsfuse"), ("gs", "HMAC"), ("azure", "azcopy"), ("azblob", "blobfuse2")):
            report = brlint("verify", f"{scheme}://bucket/b?endpoint=http://{LOOPBACK}:1&account-key=hush")
            self.assertEqual(report.code, 2)
            self.assertIn(advice, report.stderr)
            self.assertNotIn("hush", report.stderr)


class S3(TestCase):
    @classmethod
    def setUpClass(cls):
        if "lacks S3" in brlint("verify", f"s3://?endpoint=http://{LOOPBACK}:1").stderr:
            skip("this build lacks S3")
        home = Path(tempfile.mkdtemp(prefix="brlint-minio-"))
        cls.addClassCleanup(shutil.rmtree, home)
        cls.minio = Minio(require_tool("minio"), home)
        cls.addClassCleanup(cls.minio.stop)
        cls.minio.put("bucket")
        # One file spans several ranges.
        cls.clean = write_data_backup(
            home / "clean", ["a:large:0:1:5000:500", "a:small:0:2:9:9"], meta=2, compression="none"
        )
        cls.minio.upload(cls.clean, "bucket/clean")

    def url(self, folder="clean", port=None, bucket="bucket", more=""):
        return f"s3://{bucket}/{folder}?endpoint=http://{LOOPBACK}:{port or self.minio.port}{more}"

    def verify(self, *arguments, env=CREDENTIALS):
        report = verify(*arguments, env={"HOME": str(self.folder), **env})
        self.assertNotIn(SECRET_KEY, report.stdout + report.stderr)
        return report

    def assert_clean(self, report):
        self.assertEqual((report.code, report.stderr, report.findings()), (0, "", []))

    def assert_refused(self, report, text):
        self.assertEqual(report.code, 2)
        self.assertIn(text, report.stderr)

    def test_a_clean_backup_reads_as_from_disk(self):
        self.minio.upload(self.clean, f"bucket/{ODD_FOLDER}")
        from_disk = run_of(verify(self.clean, "--level", "rows"))
        for folder in ("clean", "clean/", ODD_FOLDER):
            report = self.verify(self.url(folder), "--level", "rows")
            self.assert_clean(report)
            self.assertEqual(run_of(report), from_disk | {"path": f"s3://bucket/{folder.rstrip('/')}"})
        self.assertEqual(check(self.url(), env=CREDENTIALS).status("file-missing"), "passed")

    def test_each_kind_of_damage_gives_exactly_its_finding(self):
        for backup, expect in damaged_backups(self.folder, key=KEY):
            self.minio.upload(backup, f"bucket/{backup.name}")
            for level in ("sha256", "rows"):
                with self.subTest(damage=backup.name, level=level):
                    expect(self, self.verify(self.url(backup.name), "--level", level, *KEY_OPTIONS))
        self.assertEqual(self.verify(self.url("cut"), *KEY_OPTIONS[:-1], "11" * 32).rules(), {"encryption-key"})

    def test_a_listing_of_several_pages_is_all_that_sizes_need(self):
        backup = write_data_backup(self.folder / "b", ["a:t:0:1003:1:1"])
        missing = max(backup.glob("*.sst"))
        missing.unlink()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda path: self.minio.put(f"bucket/many/{path.name}", path.read_bytes()), backup.iterdir()))
        with Proxy(self.minio.port) as proxy:
            report = self.verify(self.url("many", proxy.port), "--level", "size")
        self.assertEqual(file_names(report.finding("file-missing")), [missing.name])
        self.assertTrue(any("continuation-token" in path for path, _ in proxy.requests))
        self.assertFalse(any(path.endswith(".sst") for path, _ in proxy.requests))
        # AWS demands this header, though MinIO does not.
        self.assertTrue(all(headers["x-amz-content-sha256"] for _, headers in proxy.requests))

    def test_a_dropped_connection_is_retried_from_where_it_broke(self):
        seen = set()

        def drop_each_once(request):
            is_new = request.path not in seen
            seen.add(request.path)
            return Proxy.DROP if is_new else None

        for level in ("sha256", "rows"):
            seen.clear()
            with Proxy(self.minio.port, drop_each_once) as proxy:
                self.assert_clean(self.verify(self.url(port=proxy.port), "--level", level))
            ranges = [headers["Range"] for path, headers in proxy.requests if path.endswith("_default.sst")]
            self.assertTrue(any(text.startswith(f"bytes={2**19}-") for text in ranges), ranges)

    def test_a_busy_store_is_retried(self):
        replies = [error_reply(503, "SlowDown"), error_reply(500, "InternalError")]
        with Proxy(self.minio.port, lambda r: replies.pop() if replies and ".sst" in r.path else None) as proxy:
            self.assert_clean(self.verify(self.url(port=proxy.port), "--jobs", 1))
        self.assertEqual(replies, [])

    def test_a_store_that_ignores_ranges(self):
        def whole_object(request):
            name = request.path.rpartition("/")[2]
            return (200, {}, (self.clean / name).read_bytes()) if name.endswith(".sst") else None

        with Proxy(self.minio.port, whole_object) as proxy:
            self.assert_clean(self.verify(self.url(port=proxy.port), "--level", "rows"))

    def test_a_file_that_never_arrives_is_not_damage(self):
        name = data_file(self.clean, 2).name
        for reply, code, rule in (
            (error_reply(503, "SlowDown"), 3, "verify-incomplete"),
            (error_reply(400, "ExpiredToken"), 3, "verify-incomplete"),
            (error_reply(403, "AccessDenied"), 1, "file-unreadable"),
        ):
            with Proxy(self.minio.port, lambda r, reply=reply: reply if name in r.path else None) as proxy:
                report = self.verify(self.url(port=proxy.port))
            self.assertEqual((report.code, report.rules()), (code, {rule}))
            self.assertNotEqual(report.status("file-corrupt"), "passed")

    def test_metadata_that_never_arrives_is_not_damage(self):
        with Proxy(
            self.minio.port, lambda r: error_reply(400, "ExpiredToken") if ".schema." in r.path else None
        ) as proxy:
            self.assert_refused(self.verify(self.url(port=proxy.port)), "ExpiredToken")

    def test_the_buckets_region_is_found(self):
        def insist_on_region(request):
            is_right = "/us-east-1/" in request.headers["Authorization"]
            return None if is_right else error_reply(301, "PermanentRedirect", **{"x-amz-bucket-region": "us-east-1"})

        with Proxy(self.minio.port, insist_on_region) as proxy:
            self.assert_clean(self.verify(self.url(port=proxy.port, more="&region=eu-west-1")))

    def test_credentials_from_the_url_and_from_a_file(self):
        self.assert_clean(
            self.verify(self.url(more=f"&access-key={ACCESS_KEY}&Secret_Access_Key={SECRET_KEY}"), env={})
        )
        self.write(
            ".aws/credentials",
            f"[default]\naws_access_key_id=a\naws_secret_access_key=b\n\n"
            f"[backup]\r\n# reader\r\naws_access_key_id = {ACCESS_KEY}\r\naws_secret_access_key = {SECRET_KEY}\r\n",
        )
        self.assert_clean(self.verify(self.url(), env={"AWS_PROFILE": "backup"}))
        self.assert_refused(self.verify(self.url(), env={}), "profile default")
        self.assert_refused(self.verify(self.url(), env={"AWS_PROFILE": "other"}), "profile other")

    def test_temporary_credentials(self):
        credentials = self.minio.temporary_credentials()
        self.assert_clean(self.verify(self.url(), env=credentials))
        self.assert_refused(self.verify(self.url(), env=credentials | {"AWS_SESSION_TOKEN": ""}), "access denied")

    def test_tls_needs_a_trusted_certificate(self):
        pem = self.folder / "server.pem"
        command = [require_tool("openssl"), "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test"]
        command += ["-addext", f"subjectAltName=IP:{LOOPBACK}", "-keyout", pem, "-out", pem]
        subprocess.run(command, check=True, capture_output=True)
        with Proxy(self.minio.port, certificate=pem) as proxy:
            url = self.url(port=proxy.port).replace("http:", "https:")
            self.assert_refused(self.verify(url), "certificate")
            self.assert_clean(self.verify(url, env=CREDENTIALS | {"AWS_CA_BUNDLE": str(pem)}))

    def test_clear_errors(self):
        self.assert_refused(self.verify(self.url(bucket="absent")), "the bucket absent does not exist")
        self.assert_refused(self.verify(self.url("clea")), "holds nothing")
        wrong = self.verify(self.url(more=f"&access-key={ACCESS_KEY}&secret-access-key=hush-hush"))
        self.assert_refused(wrong, "access denied (SignatureDoesNotMatch) with the credentials from the URL")
        self.assertNotIn("hush", wrong.stderr)

    def test_without_credentials_no_metadata_service_is_asked(self):
        with Proxy(self.minio.port) as service:
            address = f"http://{LOOPBACK}:{service.port}"
            names = ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_CONTAINER_CREDENTIALS_FULL_URI")
            self.assert_refused(self.verify(self.url(), env=dict.fromkeys(names, address)), "no credentials were found")
        self.assertEqual(service.requests, [])

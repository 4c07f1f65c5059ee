"""A MinIO server and an unreliable proxy for it, both on the loopback interface."""

import datetime
import hashlib
import hmac
import http.client
import http.server
import os
import re
import socket
import ssl
import subprocess
import threading
import time
import urllib.parse
from pathlib import Path

LOOPBACK = "127.0.0.1"
ACCESS_KEY = "brlint-test-user"
SECRET_KEY = "brlint+test/secret"


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def signed_headers(method, host, path, body, service):
    """AWS Signature Version 4, written apart from the signer under test."""
    now = datetime.datetime.now(datetime.timezone.utc).strftime("%Y%m%dT%H%M%SZ")
    digest = hashlib.sha256(body).hexdigest()
    headers = {"host": host, "x-amz-content-sha256": digest, "x-amz-date": now}
    names = ";".join(headers)
    lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
    request = "\n".join([method, path, "", lines, names, digest])
    scope = f"{now[:8]}/us-east-1/{service}/aws4_request"
    key = f"AWS4{SECRET_KEY}".encode()
    for part in scope.split("/"):
        key = hmac.digest(key, part.encode(), "sha256")
    text = f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(request.encode()).hexdigest()}"
    signature = hmac.digest(key, text.encode(), "sha256").hex()
    headers["authorization"] = (
        f"AWS4-HMAC-SHA256 Credential={ACCESS_KEY}/{scope}, SignedHeaders={names}, Signature={signature}"
    )
    return headers


class Minio:
    def __init__(self, program, folder):
        self.port = free_port()
        home = Path(folder)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
        }
        address = f"{LOOPBACK}:{self.port}"
        self.process = subprocess.Popen(
            [program, "server", "--quiet", "--address", address, home / "data"],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 60
        while not self._ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError("MinIO did not start")
            time.sleep(0.1)

    def _ready(self):
        try:
            return self._send("GET", "/")[0] == 200
        except OSError:
            return False

    def _send(self, method, path, body=b"", service="s3"):
        path = urllib.parse.quote(path)
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=30)
        try:
            headers = signed_headers(method, f"{LOOPBACK}:{self.port}", path, body, service)
            if service == "sts":
                headers["content-type"] = "application/x-www-form-urlencoded"
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def put(self, path, body=b""):
        """Makes the bucket `path`, or the object `bucket/key`."""
        status, _ = self._send("PUT", f"/{path}", body)
        if status != 200:
            raise RuntimeError(f"MinIO answered {status} for {path}")

    def temporary_credentials(self):
        """As environment variables."""
        _, reply = self._send("POST", "/", b"Action=AssumeRole&Version=2011-06-15", "sts")
        tags = {
            "AWS_ACCESS_KEY_ID": "AccessKeyId",
            "AWS_SECRET_ACCESS_KEY": "SecretAccessKey",
            "AWS_SESSION_TOKEN": "SessionToken",
        }
        return {name: re.search(f"<{tag}>(.*?)<", reply)[1] for name, tag in tags.items()}

    def upload(self, folder, prefix):
        for path in Path(folder).rglob("*"):
            if path.is_file():
                self.put(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())

    def stop(self):
        self.process.kill()
        self.process.wait()


class Proxy:
    """Forwards to a port. `fault(request)` may return DROP, or (status, headers, body) to send."""

    DROP = "drop"

    def __init__(self, port, fault=lambda request: None, certificate=None):
        self.requests = []
        proxy = self

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self):
                proxy.requests.append((self.path, self.headers))
                action = fault(self)
                status, headers, body = action if isinstance(action, tuple) else self.forward()
                self.send_response_only(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.close_connection = action == Proxy.DROP
                self.wfile.write(body[: len(body) // 2] if self.close_connection else body)

            def forward(self):
                connection = http.client.HTTPConnection(LOOPBACK, port, timeout=30)
                connection.request("GET", self.path, headers=dict(self.headers))
                response = connection.getresponse()
                headers = dict(response.getheaders())
                headers.pop("Transfer-Encoding", None)
                answer = response.status, headers, response.read()
                connection.close()
                return answer

        self.server = http.server.ThreadingHTTPServer((LOOPBACK, 0), Handler)
        self.port = self.server.server_port
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

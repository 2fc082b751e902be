"""MinIO, with just enough of an S3 client to set files up. It also serves its buckets over SFTP, with a password."""

import datetime as dt
import hashlib
import hmac
import http.client
import secrets
import signal
from collections.abc import Sequence
from contextlib import closing
from urllib.parse import quote
from xml.etree import ElementTree

from local_servers.server import HOST, Server, free_port, program


class Minio(Server):
    stop_signal = signal.SIGKILL
    access_key = "tester"

    def prepare(self) -> None:
        self.secret_key = secrets.token_hex(12)
        self.endpoint = f"http://{HOST}:{self.port}"
        self.sftp_port = free_port()
        self.environment = {
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_CI_CD": "on",  # Or it sets much memory aside, and refuses the system's disk.
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.run(program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", "host")

    def command(self) -> Sequence[str]:
        sftp = [f"--sftp=address={HOST}:{self.sftp_port}", "--sftp=ssh-private-key=host"]
        return [program("minio"), "server", "--quiet", f"--address={HOST}:{self.port}", *sftp, "data"]

    def is_ready(self) -> bool:
        return super().is_ready() and self.send("GET", "")[0] == 200

    def send(
        self, method: str, path: str, body: bytes = b"", headers: dict[str, str] | None = None, query: str = ""
    ) -> tuple[int, bytes]:
        """One request, with AWS Signature Version 4."""
        now = f"{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%SZ}"
        digest, address = hashlib.sha256(body).hexdigest(), "/" + quote(path)
        signed = {"host": f"{HOST}:{self.port}", "x-amz-content-sha256": digest, "x-amz-date": now}
        names = ";".join(signed)
        request = "\n".join(
            [method, address, query, *(f"{key}:{text}" for key, text in signed.items()), "", names, digest]
        )
        scope = f"{now[:8]}/us-east-1/s3/aws4_request"
        statement = f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(request.encode()).hexdigest()}"
        key = f"AWS4{self.secret_key}".encode()
        for part in (*scope.split("/"), statement):
            key = hmac.digest(key, part.encode(), "sha256")
        proof = f"AWS4-HMAC-SHA256 Credential={self.access_key}/{scope}, SignedHeaders={names}, Signature={key.hex()}"
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=60)) as connection:
            connection.request(
                method, f"{address}?{query}".rstrip("?"), body, {**signed, **(headers or {}), "authorization": proof}
            )
            reply = connection.getresponse()
            return reply.status, reply.read()

    def require(self, method: str, path: str, body: bytes = b"", headers: dict[str, str] | None = None) -> bytes:
        status, reply = self.send(method, path, body, headers)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {status} {reply!r}")
        return reply

    def keys(self, prefix: str) -> list[str]:
        """Up to 1,000 paths that start so, each with its bucket first, as `prefix` has."""
        bucket, _, start = prefix.partition("/")
        listing = self.send("GET", bucket, query=f"prefix={quote(start, safe='')}")[1]
        return [f"{bucket}/{key.text}" for key in ElementTree.fromstring(listing).iterfind(".//{*}Key")]

    def new_bucket(self) -> str:
        name = f"bucket-{secrets.token_hex(4)}"
        self.require("PUT", name)
        return name

    def connection(self, name: str, bucket: str) -> dict[str, object]:
        keys = {"access_key_id": self.access_key, "secret_access_key": self.secret_key}
        return {"name": name, "type": "s3", "bucket": bucket, "endpoint": self.endpoint, **keys}

"""Plays one of AWS's directory buckets, which MinIO does not have, as far as the S3 API reference describes them."""

import base64
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qs, unquote, urlsplit

from local_servers.server import HOST

NAME = "stock--usw2-az1--x-s3"
SESSION = """<CreateSessionResult><Credentials><SessionToken>token</SessionToken><AccessKeyId>id</AccessKeyId>
<SecretAccessKey>secret</SecretAccessKey><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></CreateSessionResult>"""


class DirectoryBucket(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__((HOST, 0), _Handler)
        self.objects: dict[str, bytes] = {}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.shutdown()
        self.server_close()

    def connection(self, name: str) -> dict[str, object]:
        keys = {"access_key_id": "id", "secret_access_key": "secret"}
        return {"name": name, "type": "s3", "bucket": NAME, "endpoint": f"http://{HOST}:{self.server_port}", **keys}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: DirectoryBucket

    @property
    def key(self) -> str:
        return unquote(urlsplit(self.path).path).removeprefix(f"/{NAME}").removeprefix("/")

    def do_GET(self) -> None:
        query = parse_qs(urlsplit(self.path).query, keep_blank_values=True)
        if "session" in query:
            self._reply(200, SESSION.encode())
        elif not self.key:
            self._list(query.get("prefix", [""])[0])
        elif self.key in self.server.objects:
            self._reply(200, self.server.objects[self.key])
        else:
            self._refuse(404, "NoSuchKey")

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_PUT(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        checksum = base64.b64encode(zlib.crc32(body).to_bytes(4)).decode()
        if "content-md5" in self.headers or self.headers["x-amz-checksum-crc32"] != checksum:
            self._refuse(400, "InvalidRequest")
        else:
            self.server.objects[self.key] = body
            self._reply(200, b"")

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _list(self, prefix: str) -> None:
        if prefix and not prefix.endswith("/"):
            self._refuse(400, "InvalidRequest")
            return
        entries = set()
        for key, body in self.server.objects.items():
            name, slash, _ = key.removeprefix(prefix).partition("/")
            if key.startswith(prefix):
                entries.add(
                    f"<CommonPrefixes><Prefix>{prefix}{name}/</Prefix></CommonPrefixes>"
                    if slash
                    else f"<Contents><Key>{key}</Key><ETag>{_etag(body)}</ETag><Size>{len(body)}</Size></Contents>"
                )
        self._reply(200, f"<ListBucketResult><Name>{NAME}</Name>{''.join(entries)}</ListBucketResult>".encode())

    def _refuse(self, status: int, code: str) -> None:
        self._reply(status, f"<Error><Code>{code}</Code><Message>{code}</Message></Error>".encode())

    def _reply(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("ETag", _etag(body))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def _etag(body: bytes) -> str:
    return f'"{zlib.crc32(body):x}"'

"""A running `sheaf serve`, and clients of its API. Every JSON reply is checked against the OpenAPI document."""

import functools
import http.client
import json
import re
import signal
import subprocess
import time
from urllib.parse import quote, urlencode, urlsplit

import jsonschema
from plain_http import ask_once
from program import PROGRAM

PASSWORD = "correct horse battery"


@functools.cache
def openapi():
    return json.loads(subprocess.run([PROGRAM, "openapi"], check=True, capture_output=True).stdout)


def operations():
    """Each route as (method, path, operation)."""
    return [(method.upper(), path, one) for path, item in openapi()["paths"].items() for method, one in item.items()]


def check_against_openapi(method, path, reply):
    if reply.status >= 400:
        described = openapi()["components"]["responses"]["Problem"]
    else:
        fits = [o for m, p, o in operations() if m == method and re.fullmatch(re.sub(r"{\w+}", "[^/]+", p), path)]
        described = fits[0]["responses"][str(reply.status)]
    if "application/octet-stream" not in described.get("content", {}) and reply.status != 204:
        schema = described["content"][reply.headers["Content-Type"]]["schema"]
        jsonschema.Draft202012Validator(schema | {"components": openapi()["components"]}).validate(reply.json)


def named(collection, name, rest=""):
    """named("datasources", "Sales/orders", "/runs") is /datasources/Sales%2Forders/runs."""
    return f"/{collection}/{quote(name, safe='')}{rest}"


class Client:
    """get(), post() and the like take a path below /api/v1, and give the JSON of the reply."""

    def __init__(self, server, headers=None):
        self.server = server
        self.headers = headers or {}

    def send(self, method, target, body=None, headers=None):
        """Any request to the server, unchecked."""
        return ask_once(self.server.connect(), method, target, body, self.headers | (headers or {}))

    def request(self, method, path, body=None, status="2xx", headers=None, **query):
        """A dict is sent as JSON. The status is checked, unless `status` is None."""
        fields = urlencode(
            {key: value if isinstance(value, str) else json.dumps(value) for key, value in query.items()}
        )
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        reply = self.send(method, f"/api/v1{path}{'?' if fields else ''}{fields}", body, headers)
        assert status in (None, reply.status, f"{reply.status // 100}xx"), f"{reply.status} {reply.body[:2000]}"
        check_against_openapi(method, path, reply)
        return reply

    def call(self, method, path, body=None, **options):
        reply = self.request(method, path, body, **options)
        return reply.json if reply.body else None

    get = functools.partialmethod(call, "GET")
    post = functools.partialmethod(call, "POST")
    put = functools.partialmethod(call, "PUT")
    patch = functools.partialmethod(call, "PATCH")
    delete = functools.partialmethod(call, "DELETE")

    def finish(self, job):
        """Waits for a job, and gives its report."""
        deadline = time.monotonic() + 120
        while "report" not in job:
            assert time.monotonic() < deadline, job
            time.sleep(0.05)
            job = self.get(f"/jobs/{job['id']}")
        return job["report"]


class Server:
    """On a free port of loopback, with the home folder and the environment that `sheaf` has at start()."""

    def __init__(self, sheaf):
        self.sheaf = sheaf
        self.process = None
        self.tls = None  # The clients' ssl.SSLContext.
        self.anonymous = Client(self)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            assert self.stop() == 0, self.log()

    def start(self, *flags, env=None, port=0):
        with (self.sheaf.folder / "server.log").open("ab") as log:
            self.process = self.sheaf.start("serve", "--port", port, "--json", *flags, env=env, stderr=log)
        line = self.process.stdout.readline()
        assert b"address" in line, self.log()
        self.address, self.setup_link = json.loads(line).values()
        self.port = urlsplit(self.address).port
        return self

    def stop(self, how=signal.SIGTERM):
        """Gives the exit status."""
        process, self.process = self.process, None
        with process:
            process.send_signal(how)
            try:
                return process.wait(60)
            finally:
                process.kill()

    def log(self):
        return (self.sheaf.folder / "server.log").read_text()

    def last_child(self):
        """The process of the job that it started last."""
        return int(re.findall(r"as process (\d+)", self.log())[-1])

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("localhost", self.port, timeout=120, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def with_token(self, token):
        return Client(self, {"Authorization": f"Bearer {token}"})

    def sign_in(self, name, password=PASSWORD):
        reply = self.anonymous.request("POST", "/session", {"name": name, "password": password})
        return Client(self, {"Cookie": reply.headers["Set-Cookie"].split(";")[0]})

    @functools.cached_property
    def admin(self):
        """A client with a token of the administrator ada."""
        self.sheaf.run("user", "add", "ada", "--administrator", "--no-password")
        return self.with_token(self.sheaf.run("token", "add", "tests", "--user", "ada", "--json").json["token"])

    def user(self, name, *capabilities, folder="", read_only=False):
        """A client with a token of a new user, who has these capabilities on the folder."""
        self.admin.post("/users", {"name": name})
        for capability in capabilities:
            self.admin.post("/grants", {"folder": folder, "capability": capability, "user": name})
        token = self.admin.post("/tokens", {"name": "tests", "user": name, "read_only": read_only})
        return self.with_token(token["token"])

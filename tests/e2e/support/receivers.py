"""A webhook and an SMTP server on loopback, which keep what they are sent."""

import contextlib
import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from local_servers.server import free_port
from tls_servers import localhost_tls

SMTP_PASSWORD = "smtp-secret-5821"


class Webhook(contextlib.AbstractContextManager):
    def __init__(self):
        self.messages = []
        self.refused = 0
        self.requests = []  # The path and the Authorization header of each.
        self.status = 200
        self.answers = threading.Event()  # While it is clear, replies are held back.
        self.answers.set()
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                hook.requests.append((self.path, self.headers["Authorization"]))
                if hook.status < 300:
                    hook.messages.append(body)
                else:
                    hook.refused += 1
                hook.answers.wait()
                self.send_response(hook.status)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/hook/secret-path-7731"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def __exit__(self, *_):
        self.answers.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def events(self):
        return [message["event"] for message in self.messages]

    def add(self, sheaf, name="chat", suffix=""):
        sheaf.run("channel", "add", name, "--type", "webhook", "--url-env", "URL", env={"URL": self.url + suffix})


class Mailbox(contextlib.AbstractContextManager):
    """With TLS it also asks for a password."""

    def __init__(self, folder, security="none"):
        self.messages = []
        self.recipients = []
        self.security = security
        self.certificate = folder / "smtp.pem"
        options = {}
        if security != "none":
            context = localhost_tls(self.certificate)
            options = {"tls_context" if security == "starttls" else "ssl_context": context}
            options |= {"authenticator": self._check, "auth_require_tls": security == "starttls"}
        self.port = free_port()
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost", **options)
        self._server.start()

    def __exit__(self, *_):
        self._server.stop()

    @staticmethod
    def _check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"sheaf", SMTP_PASSWORD.encode()), handled=False)

    async def handle_DATA(self, _server, session, envelope):
        if self.security != "none" and not session.authenticated:
            return "530 Sign in first"
        self.recipients.append(envelope.rcpt_tos)
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]

    def add(self, sheaf):
        server = ["--host", "localhost", "--port", self.port, "--security", self.security]
        people = ["--from", "sheaf@example.com", "--to", "anna@example.com,luca@example.com"]
        sign_in = [] if self.security == "none" else ["--user", "sheaf", "--password-env", "PASSWORD"]
        command = ["channel", "add", "mail", "--type", "email", *server, *people, *sign_in]
        sheaf.run(*command, env={"PASSWORD": SMTP_PASSWORD})

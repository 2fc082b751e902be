"""A webhook and an SMTP server on loopback, which keep what they are sent."""

import contextlib
import email
import email.policy
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from tls_servers import self_signed_localhost

SMTP_PASSWORD = "smtp-secret-5821"


class Webhook(contextlib.AbstractContextManager):
    def __init__(self):
        self.messages = []
        self.refused = 0
        self.status = 200
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if hook.status < 300:
                    hook.messages.append(body)
                else:
                    hook.refused += 1
                self.send_response(hook.status)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook/secret-path-7731"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def __exit__(self, *_):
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
            self.certificate.write_bytes(self_signed_localhost())
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.certificate)
            options = {"tls_context" if security == "starttls" else "ssl_context": context}
            options |= {"authenticator": self._check, "auth_require_tls": security == "starttls"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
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

    def add(self, sheaf, *flags, **options):
        server = ["--host", "localhost", "--port", self.port, "--security", self.security]
        people = ["--from", "sheaf@example.com", "--to", "anna@example.com,luca@example.com"]
        sign_in = [] if self.security == "none" else ["--user", "sheaf", "--password-env", "PASSWORD"]
        command = ["channel", "add", "mail", "--type", "email", *server, *people, *sign_in, *flags]
        return sheaf.run(*command, env={"PASSWORD": SMTP_PASSWORD}, **options)

"""A certificate and a tiny server, for tests of TLS and proxies."""

import contextlib
import datetime as dt
import socket
import ssl
import threading
from functools import partial

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def localhost_tls(pem):
    """Writes a new certificate and its key to this file, and gives a server's context for them."""
    pem.write_bytes(self_signed_localhost())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    return context


@contextlib.contextmanager
def refusing_server(tls=None):
    """Answers everything with 400. Gives its port, and the first line of each request."""
    lines = []
    secure = partial(tls.wrap_socket, server_side=True) if tls else contextlib.nullcontext

    def serve():
        while True:
            try:
                client, _ = listener.accept()
            except OSError:
                return
            with client, contextlib.suppress(OSError), secure(client) as stream:
                lines.append(stream.recv(65536).split(b"\r\n")[0].decode())
                stream.sendall(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
                while stream.recv(65536):
                    pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield listener.getsockname()[1], lines
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def self_signed_localhost():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    now, day = dt.datetime.now(dt.UTC), dt.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem) + private

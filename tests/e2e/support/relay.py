"""Stands between Sheaf and a server on loopback, to break or stall the line part-way."""

import contextlib
import socket
import threading

from local_servers.server import HOST


class Relay:
    """The first connection to carry `after` bytes one way is cut, or with `stall`, held until `resume` is set.

    `after` is their number, or bytes that must come.
    """

    def __init__(self, target_port, after, stall=False, requests_only=False):
        self.requests_only, self.replies = requests_only, b""
        self.target_port, self.after, self.stall = target_port, after, stall
        self.reached, self.resume = threading.Event(), threading.Event()
        self.listener = socket.create_server((HOST, 0))
        self.port = self.listener.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.resume.set()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection((HOST, self.target_port))
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink, is_reply):
        carried = 0
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                carried += len(data)
                is_due = self.after in data if isinstance(self.after, bytes) else carried > self.after
                if is_reply and self.requests_only:
                    self.replies += data
                elif is_due and not self.reached.is_set():
                    self.reached.set()
                    if not self.stall:
                        break
                    self.resume.wait()
                sink.sendall(data)
        for end in (source, sink):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        source.close()

"""For tests of what a server does in the background."""

import contextlib
import threading
import time


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@contextlib.contextmanager
def held_request(graph, kind):
    """The next request of this kind hangs until the block ends. The event tells when it has begun."""
    begun, released = threading.Event(), threading.Event()
    graph.fault(kind, before=lambda: (begun.set(), released.wait(120)))
    try:
        yield begun
    finally:
        released.set()

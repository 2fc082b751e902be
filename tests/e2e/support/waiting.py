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
def held_download(graph):
    """The next download hangs until the block ends. The event tells when it has begun."""
    begun, released = threading.Event(), threading.Event()
    graph.fault("download", before=lambda: (begun.set(), released.wait(120)))
    try:
        yield begun
    finally:
        released.set()

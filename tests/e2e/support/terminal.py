"""Runs the program on a pseudo-terminal, as a person does."""

import contextlib
import fcntl
import os
import pty
import re
import select
import struct
import termios


class Terminal:
    def __init__(self, sheaf, *args, env=None, columns=100):
        self.screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        self.process = sheaf.start(*args, env=env, stdin=device, stdout=device, stderr=device)
        os.close(device)
        self.shown = b""

    def _read(self):
        """False once the program has closed the terminal."""
        assert select.select([self.screen], [], [], 60)[0], f"it waits after {self.shown!r}"
        with contextlib.suppress(OSError):
            piece = os.read(self.screen, 65536)
            self.shown += piece
            return bool(piece)
        return False

    def wait_for(self, prompt):
        while prompt.encode() not in self.shown:
            assert self._read(), f"it ended with {self.shown!r}"
        return self

    def answer(self, prompt, text):
        os.write(self.wait_for(prompt).screen, text.encode() + b"\n")
        return self

    def finish(self, status=0):
        """All that was shown, with plain line feeds."""
        while self._read():
            pass
        os.close(self.screen)
        assert self.process.wait(60) == status, self.shown
        return self.shown.decode().replace("\r\n", "\n")


def as_seen(shown):
    """Without colour, and without the progress lines that were wiped."""
    return re.sub(r"\x1b\[[0-9;]*m", "", re.sub(r"[^\n]*\r\x1b\[K", "", shown))

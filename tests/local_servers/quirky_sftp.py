"""An SFTP server in this process, which can do what the protocol allows and OpenSSH never does."""

import asyncio
import os
import threading
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import asyncssh

from local_servers.server import HOST

PASSWORD = "open sesame"
Result = TypeVar("Result")


class QuirkySftp:
    """It leaves the `omitted` attributes out. With `prompts`, sign-in is keyboard-interactive."""

    def __init__(self, root: Path, omitted: Sequence[str] = (), prompts: Sequence[str] = (), **options: Any) -> None:
        self.root, self.omitted, self.prompts, self.options = root, omitted, prompts, options
        self.connections = 0
        self.answers: list[str] = []
        self._key = asyncssh.generate_private_key("ssh-ed25519")
        self._loop = asyncio.new_event_loop()

    def __enter__(self) -> Self:
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._listener = self._run(self._listen())
        return self

    def __exit__(self, *failure: object) -> None:
        self._loop.call_soon_threadsafe(self._listener.close)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def connection(self, name: str) -> dict[str, object]:
        address = {"host": HOST, "port": self._listener.get_port(), "host_key": self._key.get_fingerprint()}
        return {"name": name, "type": "sftp", **address, "user": "tester", "password": PASSWORD}

    def _run(self, work: Coroutine[None, None, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self) -> asyncssh.SSHAcceptor:
        return await asyncssh.listen(
            HOST,
            0,
            server_host_keys=[self._key],
            server_factory=lambda: _SignIn(self),
            sftp_factory=lambda channel: _Files(channel, self),
            gss_host=None,
            **self.options,
        )


class _SignIn(asyncssh.SSHServer):
    def __init__(self, server: QuirkySftp) -> None:
        server.connections += 1
        self._server = server
        self._prompts = list(server.prompts)

    def password_auth_supported(self) -> bool:
        return not self._server.prompts

    def validate_password(self, username: str, password: str) -> bool:
        return password == PASSWORD

    def kbdint_auth_supported(self) -> bool:
        return bool(self._server.prompts)

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> Any:
        return ("", "", "", [(self._prompts.pop(0), False)]) if self._prompts else True

    def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> Any:
        self._server.answers += responses
        return list(responses) == [PASSWORD] and self.get_kbdint_challenge(username, "", "")


class _Files(asyncssh.SFTPServer):
    def __init__(self, channel: Any, server: QuirkySftp) -> None:
        super().__init__(channel, chroot=bytes(server.root))
        self._omitted = server.omitted

    def lstat(self, path: bytes) -> asyncssh.SFTPAttrs:
        attributes = asyncssh.SFTPAttrs.from_local(os.lstat(self.map_path(path)))
        for name in self._omitted:
            setattr(attributes, name, None)
        return attributes

    def format_longname(self, name: asyncssh.SFTPName) -> None:
        name.longname = name.filename

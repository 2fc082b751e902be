"""A standard provider of OpenID Connect that is not ours."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from local_servers.server import HOST, Server, program


class Oidc(Server):
    def __init__(self, public_url: str) -> None:
        self._public_url = public_url

    def prepare(self) -> None:
        client = {"SSO__CLIENT_ID": "sheaf", "SSO__CLIENT_SECRET": "a secret: 100% +"}
        self.env = {"SERVER__PUBLIC_URL": self._public_url, "SSO__ISSUER": f"http://{HOST}:{self.port}", **client}

    def command(self) -> Sequence[str]:
        script = Path(__file__).with_name("oidc_provider.mjs")
        return [program("node"), str(script), str(self.port), f"{self._public_url}/signed-on"]

    def spawn(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
        # As the tests' own user: the servers' account may not be able to read the checkout.
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

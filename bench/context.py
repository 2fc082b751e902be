"""What every workload is given: the options, a scratch folder, and Sheaf's commands."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.data import ROOT
from bench.measure import Command, Contestant, run

PROGRAM = Path(os.environ.get("SHEAF_PROGRAM") or ROOT / "build/bin/sheaf")

Settings = Mapping[str, object]


def folder_connection(root: Path) -> Settings:
    return {"name": "files", "type": "folder", "root": str(root)}


@dataclass
class Context:
    peers: list[str]
    runs: int
    scratch: Path

    def apply(self, connection: Settings, datasources: Sequence[Settings], env: Mapping[str, str]) -> None:
        declared = self.scratch / "sheaf.yaml"
        declared.write_text(json.dumps({"connections": [connection], "datasources": datasources}))
        run([PROGRAM, "apply", declared], env)

    def writing(self, name: str, command: Command, env: Mapping[str, str] | None = None) -> Contestant:
        """A command that takes `-o`, and finds no old output in its way."""
        output = self.scratch / f"{name}.parquet"
        return Contestant(
            name, [*command, "-o", output], lambda: output, env or {}, lambda: output.unlink(missing_ok=True)
        )

    def first_refresh(
        self, name: str, connection: Settings, source: Settings, services: Mapping[str, str]
    ) -> Contestant:
        """`sheaf refresh` of a new datasource, in a new home folder each time."""
        home = self.scratch / "home"
        env = {**services, "SHEAF_HOME": str(home)}
        datasource = {"name": "ledger", "connection": connection["name"], **source}

        def start_over() -> None:
            shutil.rmtree(home, ignore_errors=True)
            self.apply(connection, [datasource], env)

        def snapshot() -> Path:
            return Path(run([PROGRAM, "path", "ledger"], env).strip())

        return Contestant(name, [PROGRAM, "refresh", "ledger"], snapshot, env, before=start_over)

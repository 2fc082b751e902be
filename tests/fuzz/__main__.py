"""Runs each fuzzer in turn, from its seeds and from what earlier runs have found. `make fuzz` builds them first."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from fuzz import seeds

BUILD = Path("build/fuzz")

# For each parser, the program that reaches it and what that starts from.
PARSERS: dict[str, tuple[str, Callable[[], list[bytes]]]] = {
    "zip": ("file", seeds.zip_files),
    "xlsx": ("package", seeds.xlsx),
    "xlsx_scanner": ("scanner", seeds.xlsx_xml),
    "xlsb": ("package", seeds.xlsb),
    "xls": ("file", seeds.xls),
    "ods": ("package", seeds.ods),
    "gzip": ("file", seeds.gzip_files),
    "html": ("file", seeds.html),
    "mhtml": ("file", seeds.mhtml),
    "xml2003": ("file", seeds.xml2003),
    "csv": ("csv", seeds.csv),
    "number_format": ("number_format", seeds.number_formats),
}

# An input within the usual limit on repeats is rightly read, and takes the fuzzer's time for nothing.
SMALL_LIMITS = {"LIMITS__MAX_REPEATED_BYTES": "1000000"}


def survives(name: str, seconds: int) -> bool:
    program, make_seeds = PARSERS[name]
    corpus, log = BUILD / "corpus" / name, BUILD / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(make_seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=1024", f"-artifact_prefix={BUILD}/{name}-"]
    command = [f"{BUILD}/bin/fuzz_{program}", str(corpus), *flags]
    with log.open("wb") as output:
        status = subprocess.run(command, stderr=output, env=os.environ | SMALL_LIMITS, check=False).returncode
    lines = log.read_text(errors="replace").splitlines()
    print(f"{name}:", "\n".join(lines[-60:] if status else lines[-1:]), flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(PARSERS), help="parsers, separated by commas")
    parser.add_argument("--seconds", type=int, default=60, help="for each parser")
    arguments = parser.parse_args()
    names = arguments.only.split(",")
    if not set(names) <= set(PARSERS):
        parser.error(f"the parsers are {', '.join(PARSERS)}")
    failed = [name for name in names if not survives(name, arguments.seconds)]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

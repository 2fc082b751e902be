"""Lays out the program with all that it needs. No file names the folder, so it can be moved."""

import shutil
import subprocess
from pathlib import Path

from package.libraries import needed_libraries, origins

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/bin/sheaf"
# Compiled into the program, so no library stands for them.
HEADER_ONLY = ["cli11", "fast_float", "nlohmann_json"]


def program_output(*words: str) -> str:
    return subprocess.run([PROGRAM, *words], check=True, capture_output=True, text=True).stdout


def place(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # A running program keeps the file that it has open.
    if source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy(source, target)


def write_licences(libraries: list[Path], folder: Path) -> None:
    lines = ["# Libraries", "", "| Package | Version | Licence |", "|---|---|---|"]
    for origin in origins(libraries, HEADER_ONLY):
        lines.append(f"| {origin.name} | {origin.version} | {origin.licence} |")
        for text in origin.licence_texts:
            place(text, folder / origin.name / text.name)
    place(ROOT / "web/dist/.vite/license.md", folder / "web-app.md")
    place(ROOT / "web/node_modules/@fontsource-variable/inter/LICENSE", folder / "inter/LICENSE")
    lines += [
        "",
        "The web app holds the packages in [web-app.md](web-app.md), and the typeface [Inter](inter/LICENSE).",
    ]
    (folder / "README.md").write_text("\n".join(lines) + "\n")


def write_tree(prefix: Path) -> None:
    for own in ("lib/sheaf", "share/doc/sheaf"):
        shutil.rmtree(prefix / own, ignore_errors=True)

    # Each library already looks for the others in its own folder.
    libraries = needed_libraries(PROGRAM)
    for name, path in libraries.items():
        place(path, prefix / "lib/sheaf" / name)
    place(PROGRAM, prefix / "bin/sheaf")
    subprocess.run(["patchelf", "--set-rpath", "$ORIGIN/../lib/sheaf", prefix / "bin/sheaf"], check=True)

    manual = prefix / "share/doc/sheaf"
    for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "examples/stock", "examples/report.csv"):
        place(ROOT / name, manual / name)
    place(ROOT / "package/sheaf.service", manual / "sheaf.service")
    write_licences(list(libraries.values()), manual / "licences")

    completion = prefix / "share/bash-completion/completions/sheaf"
    completion.parent.mkdir(parents=True, exist_ok=True)
    completion.write_text(program_output("completion"))

"""The home folders that past releases left."""

import shutil

from program import ROOT

HOMES = ROOT / "tests/homes"


def copy_home(source, target):
    shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns("locks", "reserve", "*-journal"))

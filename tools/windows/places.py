"""Where the build keeps its work, and the programs that it needs."""

import shutil
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
WORK = ROOT / "build" / ".windows"  # makemessages passes over a name with a dot, and would read every package here
CONDA_PYTHON = WORK / "python"  # as conda-forge has it; kept between builds
STAGE = WORK / "stage"  # exactly what is installed
INSTALLER = ROOT / "dist" / f"jangbu-{VERSION}-setup.exe"


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"Not on the PATH: {', '.join(missing)}. docs/windows.md says where to get them.")

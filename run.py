#!/usr/bin/env python3
"""Sets Jangbu up in .venv and runs it. Needs only Python.

python run.py [--host H] [--port P]   start the app
python run.py test [PYTEST ARGS]      run the tests, but for the slow ones
python run.py slow [PYTEST ARGS]      run the tests that start real servers or a browser
python run.py races [PYTEST ARGS]     run the race tests again, on a PostgreSQL that it starts
python run.py lint                    ruff, mypy, djLint and import-linter
python run.py extract FILE...         or any other jangbu command
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python")
OLDEST_PYTHON = (3, 11)
IN_PARALLEL = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
LINTERS = (
    ["-m", "ruff", "check", "."],
    ["-m", "mypy"],
    ["-m", "djlint", "templates", "--check"],
    ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
)


def install(pins: str) -> None:
    """Does nothing when the environment already holds this file's pins."""
    wanted, stamp = (ROOT / pins).read_bytes(), VENV / f"installed-{pins}"
    if not (Path(PYTHON).exists() and _works([PYTHON, "-c", "import pip"])):
        print("Making a Python environment in .venv ...", flush=True)
        try:
            venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("Python's venv module is incomplete. On Debian or Ubuntu: sudo apt-get install python3-venv")
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing packages. The first time takes a few minutes ...", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
    if subprocess.call([*pip, "-r", str(ROOT / pins)]):
        sys.exit("The packages could not be installed. Check the connection, and the README's supported systems.")
    stamp.write_bytes(wanted)


def _works(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _prepare_tests() -> None:
    install("requirements-dev.txt")
    subprocess.call([PYTHON, "-m", "tests.system_tools"], cwd=ROOT)


def test(arguments: list[str]) -> int:
    _prepare_tests()
    return subprocess.call([PYTHON, "-m", "pytest", *(arguments or ["-m", "not slow", *IN_PARALLEL])], cwd=ROOT)


def slow(arguments: list[str]) -> int:
    return test(["-m", "slow", *(arguments or IN_PARALLEL)])


def races(arguments: list[str]) -> int:
    _prepare_tests()
    return subprocess.call([PYTHON, "-m", "tools.rig.races", *arguments], cwd=ROOT)


def lint() -> int:
    install("requirements-dev.txt")
    data_dir = tempfile.mkdtemp()  # mypy loads the settings, which must not touch real books
    try:
        environment = os.environ | {"JANGBU_DATA_DIR": data_dir}
        return max(abs(subprocess.call([PYTHON, *linter], cwd=ROOT, env=environment)) for linter in LINTERS)
    finally:
        shutil.rmtree(data_dir)


def jangbu(arguments: list[str]) -> int:
    install("requirements.txt")
    if not arguments or arguments[0].startswith("-"):
        arguments = ["serve", *(["--open"] if sys.stdout.isatty() else []), *arguments]
    command = [PYTHON, "-m", "bookkeeping", *arguments]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals reach the app itself
    process = subprocess.Popen(command)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the app got it too, and is stopping
            continue


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Jangbu needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["slow"]:
        return slow(arguments[1:])
    if arguments[:1] == ["races"]:
        return races(arguments[1:])
    return lint() if arguments == ["lint"] else jangbu(arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

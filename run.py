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

import ctypes
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python")
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 14)  # the pinned onnxruntime has no wheel for a later one
# Windows ends a path at 259 characters, and .venv\Lib\site-packages holds one of 131 (in the anthropic package).
LONGEST_WINDOWS_FOLDER = 103
WINDOWS_RUNTIME = ("msvcp140.dll", "msvcp140_1.dll")  # onnxruntime needs them, and does not bring them
WHICH_PYTHON = "import os, sys; print(ascii([sys.version_info[:2], sys.maxsize, os.path.realpath(sys.base_prefix)]))"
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
    if not _is_venv_of_this_python():
        if sys.platform == "win32" and not _allows_long_paths():
            refuse_deep_folder(str(ROOT))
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
        sys.exit(
            f"The packages could not be installed for Python {sys.version.split()[0]} on {sysconfig.get_platform()}. "
            "pip gives the reason above. If it found no version of a package, see the supported systems in "
            "docs/configuration.md; if it could not connect, check the connection."
        )
    stamp.write_bytes(wanted)


def _is_venv_of_this_python() -> bool:
    in_venv = _output([PYTHON, "-c", f"import pip; {WHICH_PYTHON}"])
    return bool(in_venv) and in_venv == _output([sys.executable, "-c", WHICH_PYTHON])


def _output(command: list[str]) -> bytes:
    """Empty if the command fails."""
    try:
        return subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return b""


def refuse_unsupported_python(version: tuple[int, int], *, is_64_bit: bool, is_free_threaded: bool) -> None:
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        found = f"Python {_dotted(version)}"
    elif not is_64_bit:
        found = "a 32-bit Python"
    elif is_free_threaded:
        found = "a free-threaded Python"
    else:
        return
    needed = f"a standard 64-bit Python from {_dotted(OLDEST_PYTHON)} to {_dotted(NEWEST_PYTHON)}"
    sys.exit(f"This is {found}. Jangbu needs {needed}: https://www.python.org/downloads/")


def _dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"


def refuse_missing_runtime() -> None:
    for library in WINDOWS_RUNTIME:
        try:
            ctypes.CDLL(library)
        except OSError:
            sys.exit(f"Windows lacks {library}. Install Microsoft's Visual C++ Redistributable for x64, and try again.")


def refuse_deep_folder(folder: str) -> None:
    if len(folder) > LONGEST_WINDOWS_FOLDER:
        sys.exit(
            f"This folder's path has {len(folder)} characters, and Windows cannot install the packages under one of "
            f"more than {LONGEST_WINDOWS_FOLDER}. Move the folder to a shorter path, such as C:\\jangbu."
        )


def _allows_long_paths() -> bool:
    """Python's installer offers to turn them on."""
    key = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
    return b"0x1" in _output(["reg", "query", key, "/v", "LongPathsEnabled"])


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
    if sys.platform == "win32":
        refuse_missing_runtime()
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
    refuse_unsupported_python(
        sys.version_info[:2],
        is_64_bit=sys.maxsize > 2**32,
        is_free_threaded=bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    )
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

"""Lays out the program's folder: a Windows Python, the pinned wheels, and Jangbu's own wheel."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

from bookkeeping.desktop.shell import ICON_NAME
from tools.windows import licences, trimming
from tools.windows.places import CONDA_PYTHON, ROOT, STAGE

PYTHON_VERSION = "3.12"
PACKAGES = STAGE / "Lib" / "site-packages"
# All go beside python.exe, where Windows looks first. The Universal C Runtime is a part of Windows 10.
_PYTHON_FILES = (
    *("python.exe", "pythonw.exe", "python3*.dll", "zlib.dll"),
    *("concrt140.dll", "msvcp140*.dll", "vcomp140.dll", "vcruntime140*.dll"),
    *("Library/bin/lib*.dll", "Library/bin/ffi-*.dll", "Library/bin/sqlite3.dll"),
)
_COMMAND_FILE = '@"%~dp0python.exe" -m bookkeeping.desktop %*\n'


def stage() -> None:
    if STAGE.exists():
        shutil.rmtree(STAGE)
    STAGE.mkdir(parents=True)
    _add_python()
    _add_packages()
    _add_jangbu()
    trimming.trim(STAGE, PACKAGES)
    licences.gather(STAGE / "licences", PACKAGES)


def _add_python() -> None:
    if not (CONDA_PYTHON / "python.exe").exists():
        source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(CONDA_PYTHON)]
        subprocess.run([*create, *source, f"python={PYTHON_VERSION}"], check=True)
    for folder in ("DLLs", "Lib"):
        shutil.copytree(CONDA_PYTHON / folder, STAGE / folder, ignore=shutil.ignore_patterns("site-packages"))
    for pattern in _PYTHON_FILES:
        for file in CONDA_PYTHON.glob(pattern):
            shutil.copy(file, STAGE)
    # With this file, Python ignores the registry, PYTHONPATH and the packages of any other Python on the computer.
    search_path = STAGE / f"python{PYTHON_VERSION.replace('.', '')}._pth"
    search_path.write_text("DLLs\nLib\nLib\\site-packages\n", encoding="ascii", newline="\r\n")


def _add_packages() -> None:
    """By uv, since pip would choose among the pins by this computer's system."""
    install = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", str(PACKAGES)]
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    pins = ["--only-binary", ":all:", "--no-deps", "--requirements", str(ROOT / "requirements.txt")]
    subprocess.run([*install, *system, *pins], check=True)


def _add_jangbu() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", scratch], cwd=ROOT, check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            wheel.extractall(PACKAGES)
    with Image.open(ROOT / "static" / "app-512.png") as logo:
        logo.save(STAGE / ICON_NAME)
    (STAGE / "jangbu.cmd").write_text(_COMMAND_FILE, encoding="ascii", newline="\r\n")

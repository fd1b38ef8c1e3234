"""A throwaway Windows 10 under Wine, with a screen of its own."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.windows import stubs
from tools.windows.places import CONDA_PYTHON

USER = "김 사장"  # so that every path has Hangul and a space
_LONGEST_COMMAND_SECONDS = 600
# No offer to download Mono or Gecko, no menu entries on this computer, and Microsoft's own C runtime.
_DLL_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b"


class Wine:
    def __init__(self, prefix: Path, display: str) -> None:
        self.drive = prefix / "drive_c"
        self.profile = self.drive / "users" / USER
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),  # Wine links the profile's Desktop to the one under HOME
            "USER": USER,
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _DLL_OVERRIDES,
        }

    def start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        """With no streams, as Explorer starts a program."""
        nothing = subprocess.DEVNULL
        return subprocess.Popen(["wine", *command], env=self.environment, stdin=nothing, stdout=nothing, stderr=nothing)

    def run(self, *command: str | Path) -> None:
        if status := self.start(*command).wait(_LONGEST_COMMAND_SECONDS):
            raise subprocess.CalledProcessError(status, command)

    def output(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["wine", *command],
            env=self.environment,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LONGEST_COMMAND_SECONDS,
            check=False,
        )

    def windows_path(self, path: Path) -> str:
        return "\\".join(["C:", *path.relative_to(self.drive).parts])


@contextmanager
def fresh_windows(prefix: Path) -> Iterator[Wine]:
    if prefix.exists():
        shutil.rmtree(prefix)
    prefix.mkdir(parents=True)
    with _screen() as display:
        wine = Wine(prefix, display)
        # Kept running, so that it holds no pipe of a later command open.
        subprocess.run(["wineserver", "--persistent"], env=wine.environment, check=True)
        try:
            wine.run("wineboot", "--init")
            wine.run("winecfg", "-v", "win10")
            _add_what_windows_has(wine.drive / "windows" / "system32")
            yield wine
        finally:
            subprocess.run(["wineserver", "--kill"], env=wine.environment, check=False)


def _add_what_windows_has(system: Path) -> None:
    """Wine 8 lacks the DLL from which wheels written in Rust take random numbers, and parts of the C runtime."""
    stubs.write_dll(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    (system / "ucrtbase.dll").unlink()
    shutil.copy(CONDA_PYTHON / "ucrtbase.dll", system)


@contextmanager
def _screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()

"""Packs the staged folder into one installer."""

import subprocess
from pathlib import Path

from tools.windows import staging, stubs
from tools.windows.places import INSTALLER, STAGE, VERSION, require

_SCRIPT = Path(__file__).with_name("installer.nsi")
_MEGABYTE = 10**6


def build(*, is_fast: bool) -> None:
    require("micromamba", "uv", "makensis", stubs.ASSEMBLER, stubs.LINKER)
    staging.stage()
    pack(is_fast=is_fast)


def pack(*, is_fast: bool) -> None:
    sizes = [path.stat().st_size for path in STAGE.rglob("*") if path.is_file()]
    INSTALLER.parent.mkdir(exist_ok=True)
    values = {
        "STAGE": STAGE,
        "INSTALLER": INSTALLER,
        "VERSION": VERSION,
        "KILOBYTES": sum(sizes) // 1024,
        "COMPRESSOR": "zlib" if is_fast else "/SOLID lzma",
    }
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run(["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *definitions, _SCRIPT], check=True)
    print(f"Wrote {INSTALLER}: {INSTALLER.stat().st_size / _MEGABYTE:.0f} MB.")
    print(f"It installs {len(sizes):,} files, {sum(sizes) / _MEGABYTE:.0f} MB.")

"""Tiny DLLs that stand in for others, linked by mingw's binutils with no compiler."""

import subprocess
import tempfile
from pathlib import Path

ASSEMBLER, LINKER = "x86_64-w64-mingw32-as", "x86_64-w64-mingw32-ld"
RETURNS_NULL = "returns_null"
_CODE = f".text\n.globl {RETURNS_NULL}\n{RETURNS_NULL}:\nxor %eax, %eax\nret\n"


def write_dll(path: Path, exports: dict[str, str]) -> None:
    """Each export is RETURNS_NULL, or another DLL's function, such as ``advapi32.SystemFunction036``."""
    with tempfile.TemporaryDirectory() as scratch:
        code, definitions = Path(scratch, "stub.o"), Path(scratch, "stub.def")
        lines = [f'LIBRARY "{path.name}"', "EXPORTS", *(f"{name} = {target}" for name, target in exports.items())]
        definitions.write_text("\n".join(lines) + "\n", encoding="ascii")
        subprocess.run([ASSEMBLER, "-o", code], input=_CODE, text=True, check=True)
        path.unlink(missing_ok=True)
        subprocess.run([LINKER, "--shared", "--entry=0", "--strip-all", "-o", path, code, definitions], check=True)

"""Small files that are huge when opened. As a program, it times their refusal under a 2 GB cap (Linux).

python -m tools.bombs
"""

import io
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from PIL import Image

CAP_BYTES = 2 * 2**30
TARGET_SECONDS = 2
_PADDING_MB = 400


def huge_png() -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    side = 24_000
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes((side // 8 + 1) * side), 1))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def huge_jpeg() -> bytes:
    Image.new("L", (8, 8)).save(output := io.BytesIO(), "JPEG")
    return output.getvalue().replace(b"\x08\x00\x08\x00\x08\x01", b"\x08\xfd\xe8\xfd\xe8\x01", 1)


def endless_tiff() -> bytes:
    page = Image.new("1", (8, 8))
    page.save(output := io.BytesIO(), "TIFF", save_all=True, append_images=[page] * 200)
    return output.getvalue()


def _workbook(cells: dict[str, str]) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        for place, text in cells.items():
            sheet.write(place, text)
    return output.getvalue()


def padded_workbook() -> bytes:
    output = io.BytesIO()
    with ZipFile(io.BytesIO(_workbook({"A1": "a"}))) as plain, ZipFile(output, "w", ZIP_DEFLATED) as padded:
        for name in plain.namelist():
            with padded.open(name, "w") as member:
                before, mark, after = plain.read(name).partition(b"<sheetData>")
                member.write(before + mark)
                member.writelines(b" " * 2**20 for _ in range(_PADDING_MB if mark else 0))
                member.write(after)
    return output.getvalue()


def understated_workbook() -> bytes:
    """Its directory gives a small size for the padded sheet."""
    data = padded_workbook()
    size = max(member.file_size for member in ZipFile(io.BytesIO(data)).infolist())
    return data.replace(struct.pack("<I", size), struct.pack("<I", 1_000))


def wide_html() -> bytes:
    return b"<table><tr>" + b"<td colspan=200 rowspan=99999>a" * 2_000 + b"<tr>" * 20_000


IMAGES: dict[str, Callable[[], bytes]] = {"png": huge_png, "jpeg": huge_jpeg, "tiff": endless_tiff}
STATEMENTS: dict[str, Callable[[], bytes]] = {
    "padded": padded_workbook,
    "understated": understated_workbook,
    "farthest cell": lambda: _workbook({"A1": "a", "XFD1048576": "z"}),
    "far cell": lambda: _workbook({"A1": "a", "KZ150000": "z"}),
    "one long text in every cell": lambda: _workbook({f"A{row}": "a" * 32_000 for row in range(1, 30_000)}),
    "html": wide_html,
}


def main() -> int:
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for command, bombs in (("extract", IMAGES), ("statement", STATEMENTS)):
            for name, make in bombs.items():
                (path := Path(folder, "bomb")).write_bytes(make())
                capped = ["prlimit", f"--as={CAP_BYTES}", sys.executable, "-m", "bookkeeping", command, str(path)]
                began = time.monotonic()
                done = subprocess.run(capped, capture_output=True, encoding="utf-8", check=False)
                seconds, said = time.monotonic() - began, " ".join((done.stdout + done.stderr).split())
                missed += seconds > TARGET_SECONDS or done.returncode != 1 or "Traceback" in said
                print(f"{name:28} {path.stat().st_size:>9,} bytes {seconds:5.2f} s  {said[said.find('The ') :]}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

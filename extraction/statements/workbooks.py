"""Opens a workbook in a watched process: calamine fills the whole rectangle up to its farthest cell, and aborts the
process if it cannot, which a file of two cells can bring about."""

import io
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from extraction.errors import BadFileError
from extraction.statements import workbook_child
from extraction.statements.limits import MAX_CELLS, MAX_UNPACKED_BYTES, refusal
from extraction.statements.opening.watched import run_child

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an xls, or a locked xlsx

_UNLOCK_CHILD = Path(__file__).parent / "opening" / "unlock_child.py"
_OFFICE_MANIFESTS = {"[content_types].xml", "meta-inf/manifest.xml"}
_MOST_PACKING = 100  # real workbooks unpack to about ten times their size
_SMALL = 20 * 2**20


def is_workbook(data: bytes) -> bool:
    """By its first bytes, which any other zip shares."""
    return data.startswith((ZIP, COMPOUND_FILE))


def is_archive(data: bytes) -> bool:
    """A zip of files, which an xlsx is not."""
    if not data.startswith(ZIP):
        return False
    names = {member.filename.lower() for member in zip_members(data)}
    return not names & _OFFICE_MANIFESTS and "xl/workbook.xml" not in names


def zip_members(data: bytes) -> list[ZipInfo]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return archive.infolist()
    except (BadZipFile, ValueError, NotImplementedError):
        raise refusal("damaged") from None


def cells_of(data: bytes, most_rows: int, *, password: str = "") -> workbook_child.Cells:
    try:
        return _read(data, most_rows)
    except BadFileError as error:
        # To calamine, most locked workbooks are damaged ones.
        if not (data.startswith(COMPOUND_FILE) and error.code in ("locked", "damaged")):
            raise
    return _read(run_child(_UNLOCK_CHILD, data, password), most_rows)


def _read(data: bytes, most_rows: int) -> workbook_child.Cells:
    if data.startswith(ZIP):
        unpacked_size = sum(member.file_size for member in zip_members(data))
        if unpacked_size > min(_SMALL + _MOST_PACKING * len(data), MAX_UNPACKED_BYTES):
            raise refusal("too_large_inside")
    cells: workbook_child.Cells = run_child(Path(workbook_child.__file__), data, most_rows, MAX_CELLS)
    return cells

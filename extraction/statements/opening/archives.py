"""The files in a zip."""

import unicodedata
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipInfo

from extraction.statements.limits import MAX_FILE_BYTES, MAX_MEMBERS, refusal
from extraction.statements.opening.text import decode
from extraction.statements.opening.watched import run_child
from extraction.statements.workbooks import zip_members

_CHILD = Path(__file__).with_name("archive_child.py")
_NAME_IS_UTF8 = 0x800
_SYSTEM_FILES = (".ds_store", "thumbs.db", "desktop.ini")
_SHADOW_PREFIXES = ("._", "~$")  # a Mac's attributes, and Excel's mark of an open workbook


class Member(NamedTuple):
    name: str
    content: bytes | str  # or the code of a refusal


def members_of(data: bytes, password: str) -> list[Member]:
    """Together they are held to the size of one file."""
    wanted = {place: member for place, member in enumerate(zip_members(data)) if not _is_junk(member)}
    if len(wanted) > MAX_MEMBERS:
        raise refusal("too_many_files")
    if sum(member.file_size for member in wanted.values()) > MAX_FILE_BYTES:
        raise refusal("too_large_inside")
    contents = run_child(_CHILD, data, list(wanted), password)
    return [Member(_name(member), content) for member, content in zip(wanted.values(), contents, strict=True)]


def _is_junk(member: ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    is_folder = member.filename.endswith("/")
    return is_folder or "__macosx" in path.parts or path.name in _SYSTEM_FILES or path.name.startswith(_SHADOW_PREFIXES)


def _name(member: ZipInfo) -> str:
    """zipfile reads an unmarked name as CP437, where Korean Windows writes CP949 and a Mac UTF-8."""
    name = member.orig_filename
    if not member.flag_bits & _NAME_IS_UTF8:
        name = decode(name.encode("cp437"))
    return "".join(filter(str.isprintable, unicodedata.normalize("NFC", name)))

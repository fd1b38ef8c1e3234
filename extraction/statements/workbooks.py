"""Opens a workbook in a watched process: calamine fills the whole rectangle up to its farthest cell, and aborts the
process if it cannot, which a file of two cells can bring about."""

import io
import pickle
import sys
import threading
import time
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from zipfile import BadZipFile, ZipFile

import psutil

from extraction.statements import workbook_child
from extraction.statements.limits import MAX_CELLS, MAX_UNPACKED_BYTES, refusal

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_PACKING = 100  # real workbooks unpack to about ten times their size
_SMALL = 20 * 2**20
_MEMORY_FOR_ANY, _MEMORY_FOR_A_BYTE, _MOST_MEMORY = 200 * 2**20, 100, 1200 * 2**20
_MOST_SECONDS = 120


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def cells_of(data: bytes, most_rows: int) -> workbook_child.Cells:
    if data.startswith(_ZIP) and _unpacked_size(data) > min(_SMALL + _MOST_PACKING * len(data), MAX_UNPACKED_BYTES):
        raise refusal("too_large_inside")
    command = [sys.executable, "-P", workbook_child.__file__, str(most_rows), str(MAX_CELLS)]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child:
        memory = min(_MEMORY_FOR_ANY + _MEMORY_FOR_A_BYTE * len(data), _MOST_MEMORY)
        threading.Thread(target=_watch, args=[child.pid, memory], daemon=True).start()
        output = child.communicate(data)[0]
    if child.returncode:
        raise refusal("damaged" if child.returncode == 1 else "too_large_inside")  # 1 is an exception
    result: workbook_child.Cells | str = pickle.loads(output)
    if isinstance(result, str):
        raise refusal(result)
    return result


def _unpacked_size(data: bytes) -> int:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (BadZipFile, ValueError, NotImplementedError):
        raise refusal("damaged") from None


def _watch(pid: int, memory: int) -> None:
    deadline = time.monotonic() + _MOST_SECONDS
    with suppress(psutil.Error):  # it has ended
        process = psutil.Process(pid)
        # On Windows, an environment's python.exe starts the real one as its child.
        while time.monotonic() < deadline and process.is_running():
            if sum(each.memory_info().rss for each in [process, *process.children()]) > memory:
                break
            time.sleep(0.02)
        for each in [*process.children(), process]:
            each.kill()

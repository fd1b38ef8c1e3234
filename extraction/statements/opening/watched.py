"""Runs a parser in a child process whose memory and time are watched, so that no file can bring the app down.

A child is a module that imports nothing of Jangbu, to start quickly. It takes its arguments pickled on standard input,
which keeps a password off the command line, and answers on standard output with its result or a refusal's code.
"""

import pickle
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import psutil

from extraction.statements.limits import MAX_SECONDS, refusal

_MEMORY_FOR_ANY = 200 * 2**20
_MEMORY_FOR_A_BYTE = 100
_MOST_MEMORY = 1200 * 2**20
_EXIT_ON_EXCEPTION = 1


def run_child(program: Path, data: bytes, *arguments: object) -> Any:
    with Popen([sys.executable, "-P", program], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child:
        memory = min(_MEMORY_FOR_ANY + _MEMORY_FOR_A_BYTE * len(data), _MOST_MEMORY)
        threading.Thread(target=_watch, args=[child.pid, memory], daemon=True).start()
        output = child.communicate(pickle.dumps((data, *arguments)))[0]
    if child.returncode:
        raise refusal("damaged" if child.returncode == _EXIT_ON_EXCEPTION else "too_large_inside")
    result = pickle.loads(output)
    if isinstance(result, str):
        raise refusal(result)
    return result


def _watch(pid: int, memory: int) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    with suppress(psutil.Error):  # it has ended
        process = psutil.Process(pid)
        # On Windows, an environment's python.exe starts the real one as its child.
        while time.monotonic() < deadline and process.is_running():
            if sum(each.memory_info().rss for each in [process, *process.children()]) > memory:
                break
            time.sleep(0.02)
        for each in [*process.children(), process]:
            each.kill()

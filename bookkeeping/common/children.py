"""Child processes that never outlive their parent."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess


def spawn(target: Callable[..., object], *args: object) -> BaseProcess:
    """The child imports the target's module afresh: Windows cannot fork, and onnxruntime must not be forked."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=[target, *args])
    process.start()
    return process


def follow_parent() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run(target: Callable[..., object], *args: object) -> None:
    follow_parent()
    target(*args)


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot stop its child."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""The Celery worker as a child process of ``jangbu serve``."""

import multiprocessing
import os
import threading
from multiprocessing.process import BaseProcess

from bookkeeping.cli import set_up_django

_GRACE_SECONDS = 5


def start(queue: str) -> BaseProcess:
    # Spawned on every system: Windows cannot fork, and onnxruntime must not be.
    process = multiprocessing.get_context("spawn").Process(target=_work, args=[queue], name=f"jangbu-{queue}")
    process.start()
    return process


def stop(process: BaseProcess) -> None:
    """A reading that is cut short is taken up again at the next start."""
    process.terminate()
    process.join(_GRACE_SECONDS)
    process.kill()
    process.join()


def _work(queue: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    set_up_django()
    from django.conf import settings

    from bookkeeping.celery import app

    pool = [f"--queues={queue}", "--pool=threads", f"--concurrency={settings.WORKER_THREADS}"]
    app.worker_main(["--quiet", "worker", *pool, "--without-mingle", "--without-gossip", "--without-heartbeat"])


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot stop its worker."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

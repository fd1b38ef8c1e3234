import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock


@contextmanager
def scratch_folder(name: str) -> Iterator[Path]:
    """An empty folder beside the books, for one job at a time. What a killed job left there is deleted."""
    folder = settings.DATA_DIR / name
    with FileLock(f"{folder}.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

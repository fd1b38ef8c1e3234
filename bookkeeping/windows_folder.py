r"""Where the books are on Windows when no setting says.

The usual place is %LOCALAPPDATA%\jangbu. Python from the Microsoft Store cannot make that folder: Windows puts it in a
private folder of that Python's, and deletes it with that Python. So a Store Python uses %USERPROFILE%\jangbu-data.
Books that are in a private folder already are moved there, and every Python looks there first.
"""

import logging
from pathlib import Path, PureWindowsPath

logger = logging.getLogger(__name__)

_OUTSIDE_APP_DATA = "jangbu-data"
_PRIVATE_FOLDERS = "Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local/jangbu"
_SIGNS_OF_BOOKS = ("jangbu.sqlite3", "files")  # with a database server there are only the files


def choose(usual: Path, *, home: Path, python: str) -> Path:
    """``python`` is the folder that this Python is installed in."""
    outside = home / _OUTSIDE_APP_DATA
    if _books_in(outside):
        return outside
    private = [folder.resolve() for folder in usual.parent.glob(_PRIVATE_FOLDERS) if _books_in(folder)]
    # A Store Python sees its private books under the usual name; resolving tells where they really are.
    seen = [path.resolve().parent for path in _books_in(usual)]
    if seen and seen[0] not in private:
        return usual
    if private:
        return _moved(seen[0] if seen else max(private, key=_last_written), outside)
    return outside if "WindowsApps" in PureWindowsPath(python).parts else usual


def _books_in(folder: Path) -> list[Path]:
    return [folder / name for name in _SIGNS_OF_BOOKS if (folder / name).exists()]


def _last_written(folder: Path) -> float:
    return max(path.stat().st_mtime for path in _books_in(folder))


def _moved(private: Path, outside: Path) -> Path:
    """A rename moves all or nothing. Windows refuses it while another Jangbu has the books open."""
    try:
        private.rename(outside)
    except OSError as error:
        if _books_in(outside):  # another process has just moved them
            return outside
        logger.warning("The books are in %s, which is deleted with that Python. Moving them failed: %s", private, error)
        return private
    logger.warning("The books were moved from %s, which is deleted with that Python, to %s.", private, outside)
    return outside

"""Where settings come from: the environment, a .env file and the data folder."""

import io
import json
import os
import re
import secrets
import sys
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

from bookkeeping import windows_folder

_DOUBLE_QUOTED = re.compile(r'(?P<name>(?:export )?\w+)="(?P<value>.*)"\s*')
_NAME_OF_A_PATH = re.compile(r".*_(DIR|FILE|FOLDER|PATH)")
_ON_A_DRIVE_OR_SHARE = re.compile(r"[A-Za-z]:\\|\\\\\w")
_LONE_BACKSLASH = re.compile(r"(?<!\\)\\(?!\\)")


def load_env_file() -> None:
    """Variables that are already set win over the file."""
    path = Path(os.environ.get("JANGBU_ENV_FILE", ".env"))
    if path.is_file():
        lines = [_with_backslashes_kept(line) for line in _text_of(path).splitlines()]
        environ.Env.read_env(io.StringIO("\n".join(lines)))


def _text_of(path: Path) -> str:
    """Notepad writes UTF-8, and PowerShell 5 UTF-16. Nothing is guessed: a misread path leads to empty books."""
    content = path.read_bytes()
    refusal = ImproperlyConfigured(f"{path} is neither UTF-8 nor UTF-16 throughout. Save it as UTF-8.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise refusal from None
    if "\0" in text:  # PowerShell's >> added UTF-16 to a UTF-8 file
        raise refusal
    return text


def _with_backslashes_kept(line: str) -> str:
    r"""Explorer copies a path as "D:\books", and django-environ drops a backslash unless the quotes are single.

    A path whose backslashes are all doubled was escaped on purpose, and is left to django-environ.
    """
    setting = _DOUBLE_QUOTED.fullmatch(line)
    if not setting:
        return line
    name, value = setting["name"], setting["value"]
    is_path = _NAME_OF_A_PATH.fullmatch(name) or _ON_A_DRIVE_OR_SHARE.match(value)
    return f"{name}='{value}'" if is_path and _LONE_BACKSLASH.search(value) else line


def data_dir() -> Path:
    chosen = os.environ.get("JANGBU_DATA_DIR", "").strip('"')  # cmd's `set` keeps the quotes
    folder = Path(chosen).expanduser().resolve() if chosen else default_data_dir()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def default_data_dir() -> Path:
    folder = user_data_path("jangbu", appauthor=False)
    if sys.platform == "win32":
        folder = windows_folder.choose(folder, home=Path.home(), python=sys.base_prefix)
    return folder


def secret_key(folder: Path) -> str:
    """Made on first use. The lock keeps two processes that start together from making one each."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.stat().st_size:
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii").strip()

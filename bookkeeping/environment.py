"""Where settings come from: the environment, a .env file and the data folder."""

import os
import secrets
from pathlib import Path

import environ
from filelock import FileLock
from platformdirs import user_data_path


def load_env_file() -> None:
    """Variables that are already set win over the file."""
    path = Path(os.environ.get("JANGBU_ENV_FILE", ".env"))
    if path.is_file():
        environ.Env.read_env(path, encoding="utf-8-sig")


def data_dir() -> Path:
    chosen = os.environ.get("JANGBU_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("jangbu", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Made on first use. The lock keeps two processes that start together from making one each."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.stat().st_size:
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii").strip()

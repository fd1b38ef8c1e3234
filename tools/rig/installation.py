"""One Jangbu, with its own data folder and settings, whose processes can be started and killed by name."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg
import requests

from tools.rig.servers import free_port, kill_tree, wait_for

ROOT = Path(__file__).resolve().parents[2]
EMAIL, PASSWORD = "owner@example.com", "bap-jip-2026"


def session(token: str = "") -> requests.Session:
    http = requests.Session()
    http.trust_env = False
    if token:
        http.headers["Authorization"] = f"Bearer {token}"
    return http


class Installation:
    def __init__(self, folder: Path, **variables: str) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("JANGBU", "DJANGO"))}
        self.environment = inherited | {"JANGBU_DATA_DIR": str(folder / "data"), "PYTHONPATH": str(ROOT), **variables}
        self.data = Path(self.environment["JANGBU_DATA_DIR"])
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.http = session()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()
        self.http.close()

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "bookkeeping", *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, encoding="utf-8")

    def launch(self, name: str) -> None:
        """A name is a command, and a number if there are several: ``web``, ``worker 2``."""
        command = [sys.executable, "-m", "bookkeeping", name.split()[0]]
        command += ["--port", str(self.port)] if name in ("serve", "web") else []
        with (self.folder / "log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )

    def start(self, *names: str) -> None:
        """By default ``serve``, or with a database server the three processes."""
        usual = ("web", "worker", "sweeper") if "JANGBU_DATABASE_URL" in self.environment else ("serve",)
        for name in names or usual:
            self.launch(name)
        wait_for(self._is_ready)

    def _is_ready(self) -> bool:
        if any(process.poll() is not None for process in self.processes.values()):
            raise RuntimeError(self.log())
        with suppress(requests.ConnectionError):
            return self.http.get(f"{self.url}/healthz").ok
        return False

    def kill(self, *names: str) -> None:
        for name in names or list(self.processes):
            kill_tree(self.processes.pop(name))

    def children(self) -> list[psutil.Process]:
        alive = [process for process in self.processes.values() if process.poll() is None]
        return [child for process in alive for child in psutil.Process(process.pid).children(recursive=True)]

    def log(self) -> str:
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        if url := self.environment.get("JANGBU_DATABASE_URL"):
            with psycopg.connect(url) as connection:
                return connection.execute(sql).fetchall()
        with closing(sqlite3.connect(self.data / "jangbu.sqlite3", timeout=20)) as database:
            return database.execute(sql).fetchall()

    def unread(self) -> int:
        return int(self.query("SELECT count(*) FROM receipts_receipt WHERE status IN ('queued', 'reading')")[0][0])

    def post(self, url: str, data: Any = (), **options: Any) -> requests.Response:
        return self.http.post(url, dict(data) | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}, **options)

    def sign_in_as_new_owner(self) -> None:
        form = self.http.get(self.command("add-shop", "Corner Diner", "--owner", EMAIL).stdout.split()[-1])
        self.shop_url = self.post(form.url, {"password1": PASSWORD, "password2": PASSWORD}).url
        if not self.shop_url.endswith("/receipts/"):
            raise RuntimeError(f"signing in led to {self.shop_url}")
        self.shop_url = self.shop_url.removesuffix("/receipts/")

    def token(self) -> str:
        return self.command("add-token", EMAIL).stdout.strip()

"""A real ``jangbu serve`` on loopback, with its own data folder, and an owner's browser session."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).resolve().parents[2]
EMAIL, PASSWORD = "owner@example.com", "bap-jip-2026"


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    def __init__(self, folder, *, installed_in=ROOT, **variables):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.folder, self.url, self.process = folder, f"http://127.0.0.1:{self.port}", None
        self.data = folder / "data"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("JANGBU", "DJANGO"))
        }
        self.environment |= {"JANGBU_DATA_DIR": str(self.data), "PYTHONPATH": str(installed_in), **variables}
        self.http = requests.Session()
        self.http.trust_env = False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self.http.close()

    def command(self, *arguments):
        command = [sys.executable, "-m", "bookkeeping", *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, encoding="utf-8")

    def start(self):
        command = [sys.executable, "-m", "bookkeeping", "serve", "--port", str(self.port)]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        wait_for(self._is_ready)

    def _is_ready(self):
        assert self.process.poll() is None, self.log()
        with suppress(requests.ConnectionError):
            return self.http.get(f"{self.url}/healthz").ok

    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        """As by ``kill -9``, every process of it."""
        if self.process.poll() is None:
            for process in [psutil.Process(self.process.pid), *self.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def post(self, url, data=(), **options):
        return self.http.post(url, dict(data) | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}, **options)

    def sign_in_as_new_owner(self):
        form = self.http.get(self.command("add-shop", "Corner Diner", "--owner", EMAIL).stdout.split()[-1])
        inbox = self.post(form.url, {"password1": PASSWORD, "password2": PASSWORD})
        assert inbox.url.endswith("/receipts/")
        self.shop_url = inbox.url.removesuffix("/receipts/")

    def upload(self, files):
        self.post(f"{self.shop_url}/uploads/", files=[("file", each) for each in files.items()]).raise_for_status()

    def query(self, sql):
        with closing(sqlite3.connect(self.data / "jangbu.sqlite3", timeout=20)) as database:
            return database.execute(sql).fetchall()

    def results(self):
        """Each receipt's status and booked total, by file name, once all have been read."""
        wait_for(lambda: not self.query("SELECT 1 FROM receipts_receipt WHERE status IN ('queued', 'reading')"))
        rows = self.query(
            "SELECT name, status, total_krw FROM receipts_receipt r"
            " LEFT JOIN receipts_posting ON receipt_id = r.id LEFT JOIN ledger_entry e ON e.id = entry_id"
        )
        return {name: (status, total) for name, status, total in rows}

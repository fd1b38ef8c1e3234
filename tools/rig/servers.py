"""A throwaway PostgreSQL and Redis, each in its own folder and on a free loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg
import redis

T = TypeVar("T")


def wait_for(condition: Callable[[], T], seconds: float = 180) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("gave up waiting")
        time.sleep(0.05)
    return result


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """As by ``kill -9``, with every process below it."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for each in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def postgres_program(name: str) -> str | None:
    """Debian keeps them off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else shutil.which(name)


class Service:
    def __init__(self, command: list[str], port: int, **options: Any) -> None:
        self.command, self.port, self.options = command, port, options
        self.process = self._spawn()

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.options)

    def revive(self) -> None:
        if self.process.poll() is not None:
            self.process = self._spawn()

    def kill(self) -> None:
        kill_tree(self.process)


class Postgres(Service):
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        options: dict[str, Any] = {"cwd": folder}
        if os.name != "nt" and os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        setup = ["-D", str(folder), "-U", "jangbu", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([str(postgres_program("initdb")), *setup], check=True, capture_output=True, **options)
        port = free_port()
        listen = ["-h", "127.0.0.1", "-p", str(port), "-k", ""]
        super().__init__([str(postgres_program("postgres")), "-D", str(folder), *listen], port, **options)
        wait_for(self._answers, 60)

    def url(self, database: str = "postgres") -> str:
        return f"postgres://jangbu@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"jangbu_{os.urandom(4).hex()}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False


class Redis(Service):
    """It keeps nothing, so a restart loses every message."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port, cwd=folder)
        wait_for(self.flush, 60)

    def flush(self) -> bool:
        with suppress(redis.ConnectionError), redis.Redis("127.0.0.1", self.port) as client:
            return bool(client.flushall())
        return False


class Servers:
    def __init__(self, postgres: Postgres, broker: Redis) -> None:
        self.postgres, self.redis = postgres, broker

    def fresh_settings(self) -> dict[str, str]:
        """For one installation at a time."""
        self.redis.flush()
        broker = f"redis://127.0.0.1:{self.redis.port}/0"
        return {"JANGBU_DATABASE_URL": self.postgres.new_database(), "JANGBU_BROKER_URL": broker}


@contextmanager
def running(within: Path | None = None) -> Iterator[Servers]:
    with running_postgres(within) as postgres, _scratch_folder(within) as folder:
        broker = Redis(folder)
        try:
            yield Servers(postgres, broker)
        finally:
            broker.kill()


@contextmanager
def running_postgres(within: Path | None = None) -> Iterator[Postgres]:
    with _scratch_folder(within) as folder:
        postgres = Postgres(folder / "postgres")
        try:
            yield postgres
        finally:
            postgres.kill()


@contextmanager
def _scratch_folder(within: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="jangbu-servers-", dir=within, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o711)  # PostgreSQL may run as another user
        yield folder

"""Measures a running Jangbu on loopback. Run it on an idle machine.

python -m tools.load_benchmark rest|idle|busy|scaling|memory [--servers] [--photos FOLDER]
"""

import argparse
import io
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
from PIL import Image

from tools.rig import purchases, servers
from tools.rig.installation import EMAIL, Installation, session
from tools.rig.servers import wait_for

CLIENTS = 20
THINKING_SECONDS = (0.5, 1.5)  # between a client's pages
REST_SECONDS = 60
PAGES = ("home/", "ledger/", "receipts/", "statements/", "vat/", "ledger/?q=양파")


class Bench:
    def __init__(self, app: Installation, photos: Path | None) -> None:
        self.app, self.files = app, _files(photos)
        app.sign_in_as_new_owner()
        self.api = session(app.token())

    def take(self, count: int) -> list[bytes]:
        return list(itertools.islice(self.files, count))

    def upload(self, data: bytes) -> int:
        answer = self.api.post(f"{self.app.url}/api/v1/receipts", files={"file": ("photo", data)})
        answer.raise_for_status()
        return int(answer.json()["id"])

    def processes(self) -> list[psutil.Process]:
        return [*(psutil.Process(each.pid) for each in self.app.processes.values()), *self.app.children()]

    def wait_until_read(self, but: int = 0) -> None:
        while self.app.unread() > but:
            time.sleep(0.5)


def _files(photos: Path | None) -> Iterator[bytes]:
    if photos is None:
        return map(purchases.receipt, itertools.count())
    return (path.read_bytes() + os.urandom(8) for path in itertools.cycle(sorted(photos.iterdir())))


def _blank(shade: int) -> bytes:
    """A picture that takes no time to read."""
    Image.new("L", (64, 64), shade).save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def spread(seconds: list[float]) -> str:
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds):.3f} s, p95 {p95:.3f} s, of {len(seconds)}"


def rest(bench: Bench) -> None:
    """What it costs to leave the app running, and how soon it then takes up a receipt."""

    def until_claimed(data: bytes) -> float:
        time.sleep(random.uniform(2, 3))
        claimed = f"SELECT 1 FROM receipts_receipt WHERE id = {bench.upload(data)} AND attempt > 0"
        began = time.monotonic()
        wait_for(lambda: bench.app.query(claimed))
        waited = time.monotonic() - began
        bench.wait_until_read()
        return waited

    def cpu_seconds() -> list[float]:
        return [each.cpu_times().user + each.cpu_times().system for each in bench.processes()]

    print("Upload to claim:", spread([until_claimed(_blank(shade)) for shade in range(200, 213)][1:]))
    before = cpu_seconds()
    time.sleep(REST_SECONDS)
    shares = [(end - start) / REST_SECONDS for start, end in zip(before, cpu_seconds(), strict=True)]
    print(f"At rest: {sum(shares):.1%} of a core; by process, {', '.join(f'{each:.1%}' for each in shares)}")


def idle(bench: Bench) -> None:
    def until_decided(data: bytes) -> float:
        began = time.monotonic()
        url = f"{bench.app.url}/api/v1/receipts/{bench.upload(data)}"
        wait_for(lambda: bench.api.get(url).json()["status"] not in ("queued", "reading"))
        return time.monotonic() - began

    print("Upload to decision:", spread([until_decided(data) for data in bench.take(31)][1:]))


def busy(bench: Bench) -> None:
    app, stop, pages = bench.app, threading.Event(), list[tuple[int, float]]()
    demo = app.command("demo", "--owner", EMAIL).stdout.split()[-1]
    batch, timed = bench.take(200), bench.take(120)

    def browse(seed: int) -> None:
        http, dice = session(), random.Random(seed)
        http.cookies.update(app.http.cookies)
        while not stop.wait(dice.uniform(*THINKING_SECONDS)):
            began = time.monotonic()
            answer = http.get(demo + dice.choice(PAGES), allow_redirects=False)
            pages.append((answer.status_code, time.monotonic() - began))

    for data in batch:
        bench.upload(data)
    uploads, start = [], time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(browse, range(CLIENTS))
        try:
            for data in timed:
                time.sleep(0.4)
                began = time.monotonic()
                bench.upload(data)
                uploads.append(time.monotonic() - began)
        finally:
            stop.set()
        list(clients)
    print("Uploads acknowledged:", spread(uploads))
    print("Pages:", spread([seconds for _status, seconds in pages]), f"in {time.monotonic() - start:.0f} s")
    print(f"Pages not answered 200: {sum(status != 200 for status, _seconds in pages)}. Still queued: {app.unread()}.")


def scaling(bench: Bench) -> None:
    """The same files each time, with one reading at a time in each process."""
    app, files, rates = bench.app, bench.take(48), list[float]()
    for count in (1, 2):
        for data in [*files, *files[:8]]:
            bench.upload(data + os.urandom(8))
        app.start(*(workers := [f"worker {number}" for number in range(count)]))
        bench.wait_until_read(but=len(files))  # by now they have all started
        began, left = time.monotonic(), app.unread()
        bench.wait_until_read()
        rates.append(left / (time.monotonic() - began))
        app.kill(*workers)
    paths = [app.folder / f"{number}.jpg" for number in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    for count in (1, 2):
        began, command = time.monotonic(), [sys.executable, "-m", "bookkeeping", "extract", "--json"]
        shares = [[*command, *map(str, paths[number::count])] for number in range(count)]
        for process in [subprocess.Popen(share, stdout=subprocess.DEVNULL) for share in shares]:
            process.wait()
        rates.append(len(files) / (time.monotonic() - began))
    for name, (one, two) in (("workers", rates[:2]), ("jangbu extract", rates[2:])):
        print(f"{name}: one reads {60 * one:.1f} a minute, two {60 * two:.1f}: {two / one:.2f} times")


def memory(bench: Bench) -> None:
    print("Receipts, then the resident MB of each process")
    for hundreds in range(1, 11):
        for data in itertools.islice(bench.files, 100):
            bench.upload(data)
        bench.wait_until_read()
        print(100 * hundreds, [each.memory_info().rss >> 20 for each in bench.processes()])
    stored = sum(file.stat().st_size for file in bench.app.data.glob("jangbu.sqlite3*"))
    if "JANGBU_DATABASE_URL" in bench.app.environment:
        [(stored,)] = bench.app.query("SELECT pg_database_size(current_database())")
    print(f"The database takes {stored / 1000 / 1024:.0f} KB a receipt.")


def main() -> None:
    parts = {part.__name__: part for part in (rest, idle, busy, scaling, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--servers", action="store_true", help="separate processes on PostgreSQL and Redis")
    parser.add_argument("--photos", type=Path, help="a folder of real photos; by default, invented receipts")
    args = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = stack.enter_context(servers.running()).fresh_settings() if args.servers else {}
        settings |= {"JANGBU_WORKER_THREADS": "1"} if args.part == "scaling" else {}
        app = stack.enter_context(Installation(folder, **settings))
        app.start(*(["web", "sweeper"] if args.part == "scaling" else []))
        parts[args.part](Bench(app, args.photos))


if __name__ == "__main__":
    main()

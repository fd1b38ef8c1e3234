"""The statement benchmark's part that needs a running Jangbu: one shop imports a long list while another uploads."""

import io
import itertools
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import psutil
import xlsxwriter
from PIL import Image

from extraction.pipeline import today_in_korea
from tools.rig.installation import EMAIL, Installation, session

TARGET_SECONDS = 1
TARGET_MB = 700
CANCELLED_SHARE = 0.01
_OTHER_EMAIL = "other@example.com"
_HEADER = ["거래일", "카드구분", "이용카드", "가맹점명", "업종", "승인번호", "금액", "매입구분", "이용구분", "취소상태"]


def card_list(size: int) -> bytes:
    """A year of purchases from 3,000 sellers, newest first. One row in a hundred cancels an earlier one."""
    dice = random.Random(0)
    first = today_in_korea() - timedelta(days=366)
    lines: list[list[object]] = []
    uncancelled: list[list[object]] = []
    for serial in range(size):
        day = str(first + timedelta(days=365 * serial // size))
        if len(uncancelled) > 100 and dice.random() < CANCELLED_SHARE:
            _day, *purchase, amount, _settled, kind, _state = uncancelled.pop(-dice.randrange(1, 100))
            lines.append([day, *purchase, f"-{amount}", "거래취소", kind, "취소"])
        else:
            seller, amount = f"{dice.randrange(3_000)}번 상점", dice.randrange(10, 2_000) * 110
            lines.append([day, "신용", "본인1234", seller, "소매", f"3{serial:07}", amount, "결제확정", "일시불", ""])
            uncancelled.append(lines[-1])
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate([_HEADER, *reversed(lines)]):
            sheet.write_row(number, 0, line)
    return output.getvalue()


def _pictures() -> Iterator[bytes]:
    """Each is new, and takes no time to read."""
    for serial in itertools.count():
        output = io.BytesIO()
        Image.new("L", (64 + serial // 50, 64), 200 + serial % 50).save(output, "PNG")
        yield output.getvalue()


class _Memory(threading.Thread):
    """The most that any one of Jangbu's processes held, and the most that all of them held at once."""

    def __init__(self, app: Installation) -> None:
        super().__init__(daemon=True)
        self.app = app
        self.done = threading.Event()
        self.largest_mb = self.together_mb = 0.0
        self.before_mb = sum(self._sizes_mb())

    def _sizes_mb(self) -> list[float]:
        sizes = []
        for process in [psutil.Process(self.app.processes["serve"].pid), *self.app.children()]:
            with suppress(psutil.NoSuchProcess):
                sizes.append(process.memory_info().rss / 2**20)
        return sizes

    def run(self) -> None:
        while not self.done.wait(0.2):
            sizes = self._sizes_mb()
            self.largest_mb = max(self.largest_mb, *sizes)
            self.together_mb = max(self.together_mb, sum(sizes))


def measure(size: int) -> None:
    data = card_list(size)
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as app:
        app.start()
        app.command("add-shop", "Importing", "--owner", EMAIL)
        app.command("add-shop", "Uploading", "--owner", _OTHER_EMAIL)
        importer = session(app.token())
        uploader = session(app.command("add-token", _OTHER_EMAIL).stdout.strip())
        pictures = _pictures()

        def upload() -> float:
            picture, began = next(pictures), time.monotonic()
            uploader.post(f"{app.url}/api/v1/receipts", files={"file": ("photo.png", picture)}).raise_for_status()
            return time.monotonic() - began

        idle = statistics.median(upload() for _ in range(5))
        while app.unread():
            time.sleep(0.2)
        memory = _Memory(app)
        memory.start()
        began = time.monotonic()
        state = importer.post(f"{app.url}/api/v1/statements", files={"file": ("card.xlsx", data)}).json()
        waits = [upload()]
        while state["status"] == "queued":
            time.sleep(random.uniform(0.5, 1.5))
            waits.append(upload())
            state = importer.get(f"{app.url}/api/v1/statements/{state['id']}").json()
        memory.done.set()
        print(f"{state['new_count']:,} of {size:,} rows {state['status']} in {time.monotonic() - began:.0f} s")
        print(f"Another shop's {len(waits)} uploads: median {statistics.median(waits):.2f} s (idle {idle:.2f} s),")
        print(f"  slowest {max(waits):.2f} s; {sum(wait > TARGET_SECONDS for wait in waits)} over {TARGET_SECONDS} s")
        print(f"Memory: the largest process {memory.largest_mb:.0f} MB; the target is {TARGET_MB} MB")
        print(f"  all processes together {memory.together_mb:.0f} MB, from {memory.before_mb:.0f} MB before")

"""Times imports. Run it on an idle machine.

python -m tools.statement_benchmark [steps|largest|waiting|alike] [--rows N] [--entries 100000]

steps:   a list from its bytes to matched rows, then booking it, a second list of the same purchases, and undo
largest: another shop's uploads, and the memory, while a running Jangbu imports 200,000 rows
waiting: booking one row, with 100 rows waiting and with 100,000
alike:   importing and booking 4,000 rows of one day and amount, against 1,000
"""

import argparse
import io
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import xlsxwriter

from bookkeeping.cli import set_up_django
from extraction.pipeline import today_in_korea
from tools import statement_load
from tools.ledger_benchmark import make_shop

TARGET_SECONDS = 10
_ROWS = {"steps": 10_000, "largest": 200_000, "waiting": 100_000, "alike": 4_000}
_BOOKINGS = 15
_CARD = ["거래일", "이용카드", "가맹점명", "승인번호", "금액", "매입구분"]
_HOMETAX = ["승인일자", "가맹점사업자번호", "가맹점명", "공급가액", "세액", "합계", "공제여부결정"]


def invent(shop: Any, size: int) -> list[tuple[Any, ...]]:
    """Date, seller, business number, approval number and total: half are in the ledger, and half have no receipt."""
    dice = random.Random(0)
    paid = shop.entries.filter(kind="purchase", evidence="card_slip").order_by("pk")
    known = list(paid.values_list("purchased_on", "merchant", "business_number", "approval_number", "total_krw"))
    rows = dice.sample(known, min(size // 2, len(known)))
    last = max(row[0] for row in rows)
    for serial in range(size - len(rows)):
        day, seller = last - timedelta(days=dice.randrange(350)), dice.randrange(300)
        rows.append((day, f"{seller}번 상점", f"7{seller:09}", f"9{serial:07}", dice.randrange(10, 2_000) * 110))
    return rows


def workbook(lines: Sequence[Sequence[object]]) -> io.BytesIO:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(lines):
            sheet.write_row(number, 0, line)
    output.seek(0)
    return output


@contextmanager
def timed(step: str, results: dict[str, float]) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    results[step] = time.process_time() - cpu
    print(f"  {step:32} {time.perf_counter() - wall:6.2f} s wall {results[step]:6.2f} s CPU", flush=True)


def measure(rows: int, entries: int) -> dict[str, float]:
    from bookkeeping.statements import booking, importing

    shop, results = make_shop(entries), dict[str, float]()
    user, purchases = shop.memberships.get().user, invent(shop, rows)
    card = workbook([_CARD, *([day, "", name, approval, won, ""] for day, name, _, approval, won in purchases)])
    listed = ([day, number, name, won - won // 11, won // 11, won, "공제"] for day, name, number, _, won in purchases)
    hometax = workbook([_HOMETAX, *listed])
    print(f"{rows:,} rows against {entries:,} entries")
    with timed("import and match", results):
        importing.accept(importing.receive(shop, "card.xlsx", card, user=user), user=user)
    print(f"    {dict(Counter(shop.statement_rows.values_list('state', flat=True)))}")
    with timed("book the rest", results):
        booking.book(shop, list(shop.statement_rows.values_list("pk", flat=True)), user=user)
    with timed("import Hometax's copy and match", results):
        second = importing.accept(importing.receive(shop, "hometax.xlsx", hometax, user=user), user=user)
    print(f"    {dict(Counter(second.rows.values_list('state', flat=True)))}")
    with timed("undo that", results):
        importing.undo(second, user=user)
    return results


def steps(rows: int, entries: int) -> None:
    small, large = measure(rows // 10, entries // 10), measure(rows, entries)
    for step, seconds in large.items():
        print(f"{step}: ten times the data took {seconds / small[step]:.1f} times the CPU")
    print(f"The target for an import is {TARGET_SECONDS} s.")


def new_shop(name: str) -> tuple[Any, Any]:
    from bookkeeping.shops.services import add_shop

    return add_shop(name=name, owner_email="owner@example.com")


def waiting(rows: int) -> None:
    from bookkeeping.reconciliation.rows import book
    from bookkeeping.statements import importing

    medians = []
    for size in (100, rows):
        shop, user = new_shop(f"{size} waiting")
        file = io.BytesIO(statement_load.card_list(size))
        importing.accept(importing.receive(shop, "card.xlsx", file, user=user), user=user)
        open_ids = list(shop.statement_rows.filter(state="open", amount_krw__gt=0).values_list("pk", flat=True))
        seconds = []
        for row_id in random.Random(0).sample(open_ids, _BOOKINGS):
            began = time.process_time()
            book(shop, [row_id], user=user)
            seconds.append(time.process_time() - began)
        medians.append(statistics.median(seconds))
        print(f"Booking one of {size:,} waiting rows: a median of {1000 * medians[-1]:.0f} ms of CPU", flush=True)
    print(f"That is {medians[1] / medians[0]:.1f} times as long; the target is the same time.")


def alike(rows: int) -> None:
    from bookkeeping.reconciliation.rows import book
    from bookkeeping.statements import importing

    day = today_in_korea() - timedelta(days=10)
    costs = []
    for size in (rows // 4, rows):
        shop, user = new_shop(f"{size} alike")
        card = workbook([_CARD, *([day, "", "달빛 주차장", f"3{serial:07}", 3_300, ""] for serial in range(size))])
        hometax = workbook([_HOMETAX, *[[day, "2148700018", "달빛 주차장", 3_000, 300, 3_300, "공제"]] * size])
        results: dict[str, float] = {}
        print(f"{size:,} rows of one day, seller and amount")
        with timed("import", results):
            importing.accept(importing.receive(shop, "card.xlsx", card, user=user), user=user)
        with timed("book", results):
            book(shop, list(shop.statement_rows.values_list("pk", flat=True)), user=user)
        with timed("import Hometax's copy", results):
            importing.accept(importing.receive(shop, "hometax.xlsx", hometax, user=user), user=user)
        costs.append(results)
    for step, seconds in costs[1].items():
        print(f"{step}: four times the rows took {seconds / costs[0][step]:.1f} times the CPU; the target is about 4")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=_ROWS, default="steps")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--entries", type=int, default=100_000)
    args = parser.parse_args()
    rows = args.rows or _ROWS[args.part]
    if args.part == "largest":
        statement_load.measure(rows)
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JANGBU_DATA_DIR"] = folder
        set_up_django()
        from django.core.management import call_command

        from bookkeeping.processes.web import calm_the_collector

        calm_the_collector()
        call_command("migrate", verbosity=0)
        if args.part == "waiting":
            waiting(rows)
        elif args.part == "alike":
            alike(rows)
        else:
            steps(rows, args.entries)


if __name__ == "__main__":
    main()

"""Times a statement from its bytes to matched rows, then booking it, a second list of the same purchases, and undo.

python -m tools.statement_benchmark [--rows 10000] [--entries 100000]
"""

import argparse
import io
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import xlsxwriter

from bookkeeping.cli import set_up_django
from tools.ledger_benchmark import make_shop

TARGET_SECONDS = 10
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--entries", type=int, default=100_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JANGBU_DATA_DIR"] = folder
        set_up_django()
        from django.core.management import call_command

        from bookkeeping.processes.web import calm_the_collector

        calm_the_collector()
        call_command("migrate", verbosity=0)
        small, large = measure(args.rows // 10, args.entries // 10), measure(args.rows, args.entries)
    for step, seconds in large.items():
        print(f"{step}: ten times the data took {seconds / small[step]:.1f} times the CPU")
    print(f"The target for an import is {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()

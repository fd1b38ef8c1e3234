"""Times home, profit, income tax and the ledger on one year of a very busy shop, and on a tenth of it.

python -m tools.ledger_benchmark [--entries 100000] [--keep FOLDER] [--today 2027-01-10]

Home does the most work in January, when the taxes of two years are open. ``--today`` measures any such day.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from itertools import count, islice
from typing import Any
from unittest import mock

from bookkeeping.cli import set_up_django

TARGET_MS = 150
_TILL_TEXT = [
    "이용해 주셔서 감사합니다",
    "교환 환불은 7일 이내 영수증 지참",
    "과세물품가액",
    "부가세",
    "신용카드 매출전표",
]


def make_shop(size: int) -> Any:
    """The demo's year many times over, with 500 more sellers and a receipt's text on each itemised entry."""
    from django.db import transaction
    from django.utils import timezone

    from bookkeeping.ledger import search, services
    from bookkeeping.reports.demo import year
    from bookkeeping.shops import profile
    from bookkeeping.shops.models import Shop
    from bookkeeping.shops.services import add_shop

    if shop := Shop.objects.filter(name=str(size)).first():
        return shop
    today, dice = timezone.localdate(), random.Random(0)
    start = today - timedelta(days=358)
    sellers = [{"merchant": f"거래처 {serial}", "business_number": year.number(serial, 33)} for serial in range(500)]
    years = (year.invent(start, today, seed=seed) for seed in count())
    every = (each for seed, made in enumerate(years) for each in made if seed % 10 == 0 or not each.is_sale)
    varied = (each if each.is_sale or dice.random() < 0.5 else each.but(**dice.choice(sellers)) for each in every)
    values = sorted(islice(varied, size), key=lambda each: each.purchased_on)
    with transaction.atomic():
        shop, owner = add_shop(name=str(size), owner_email="owner@example.com")
        profile.update_profile(shop, trade="restaurant", has_employees=True)
        profile.set_taxpayer(shop, taxpayer="general", starts_on=start)
        for at in range(0, size, 5_000):
            entries = services.post_entries(shop, values[at : at + 5_000], user=owner)
            printed = {each.pk: [f"{line['name']} {line['amount_krw']}" for line in each.lines] for each in entries}
            search.add_paper_text({pk: [*lines, *_TILL_TEXT] for pk, lines in printed.items() if lines})
    return shop


def measure(shop: Any, path: str, runs: int) -> tuple[float, float, int]:
    """The 95th percentile of wall and of CPU time in milliseconds, and the number of queries."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, walls, cpus = Client(SERVER_NAME="localhost"), [], []
    client.force_login(shop.memberships.get().user)
    with CaptureQueriesContext(connection) as captured:
        if (status := client.get(f"/shops/{shop.pk}/{path}").status_code) != 200:
            raise SystemExit(f"{path} answered {status}")
    queries = len(captured)
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(f"/shops/{shop.pk}/{path}")
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    wall, cpu = (statistics.quantiles(times, n=20, method="inclusive")[-1] for times in (walls, cpus))
    return wall, cpu, queries


def move_clock_to(day: date) -> None:
    midday_in_korea = datetime(day.year, day.month, day.day, 3, tzinfo=UTC)
    mock.patch("django.utils.timezone.now", lambda: midday_in_korea).start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the shops here, and use them again")
    parser.add_argument("--today", type=date.fromisoformat, help="the day on which the shops' year ends")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JANGBU_DATA_DIR"] = args.keep or folder
        set_up_django()
        from bookkeeping.commands import migrate
        from bookkeeping.processes.web import calm_the_collector

        migrate()
        if args.today:
            move_clock_to(args.today)
        small, large = make_shop(args.entries // 10), make_shop(args.entries)
        calm_the_collector()  # as the web server does
        pages = {
            "home": "home/",
            "profit": "profit/",
            "profit, a year's costs": "profit/entries/?figure=costs",
            "income tax": "income-tax/",
            "a month": "ledger/",
            "a month, page 10": "ledger/?page=10",
            "one account, all year": "ledger/?account=rent",
            "all expenses, all year": "ledger/?flow=expense",
            "search, one seller": "ledger/?q=거래처417",
            "search, a memo": "ledger/?q=야식",
            "search, printed text": "ledger/?q=영수증+지참",
        }
        print(f"{'95th percentile':24}{'wall ms':>9}{'CPU ms':>9}{'x a tenth':>11}{'queries':>10}")
        for name, path in pages.items():
            (_, small_cpu, small_queries), (wall, cpu, queries) = (
                measure(each, path, args.runs) for each in (small, large)
            )
            verdict = "" if cpu < TARGET_MS else f"  over {TARGET_MS} ms"
            print(f"{name:24}{wall:9.0f}{cpu:9.0f}{cpu / small_cpu:11.1f}{f'{small_queries}, {queries}':>10}{verdict}")


if __name__ == "__main__":
    main()

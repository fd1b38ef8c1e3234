"""An owner downloads one platform's files at random moments, and imports and undoes them in any order."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from random import Random

import pytest

from bookkeeping.ledger import invariants
from bookkeeping.ledger.selectors import month_end
from tests.bookkeeping.sales.lists import invoice, month_total, row

DAYS = [date(2026, 2, 25) + timedelta(days) for days in range(8)]
STEPS = 25


@dataclass(frozen=True)
class Order:
    number: int
    day: date
    won: int

    @property
    def fee_krw(self):
        return self.won // 10


@dataclass
class File:
    channel: str
    rows: list
    sales_known: list[Order] = ()
    fees_known: list[Order] = ()


def download(orders, random):
    """From the start of some day until some moment, which may be in the middle of another."""
    end = random.randrange(len(orders)) + 1
    first_day = random.choice(orders[:end]).day
    seen = [order for order in orders[:end] if order.day >= first_day]
    of_the_month = [order for order in orders if order.day.month == first_day.month]
    match random.choice(["orders", "orders", "days", "days", "month", "invoice"]):
        case "orders":
            rows = [row(order.day, order.won, f"T{order.number}", fee_krw=order.fee_krw) for order in seen]
        case "days":
            days = [(day, list(its)) for day, its in groupby(seen, lambda order: order.day)]
            rows = [row(day, won(its), fee_krw=fees(its)) for day, its in days]
        case "month":
            return File("ddangyo", [month_total(won(of_the_month), month_end(first_day))], sales_known=of_the_month)
        case _:
            billed = invoice(month_end(first_day), fees(of_the_month), f"{first_day.month}", "신한은행", item="이용료")
            return File("", [billed], fees_known=of_the_month)
    return File("ddangyo", rows, seen, seen)


def won(orders):
    return sum(order.won for order in orders)


def fees(orders):
    return sum(order.fee_krw for order in orders)


@pytest.mark.parametrize("seed", range(6))
def test_the_books_hold_each_order_that_some_file_tells_of_once(lists, shop, seed):
    random = Random(seed)
    days = sorted(random.choices(DAYS, k=16))
    orders = [Order(number, day, random.choice([11_000, 22_000, 55_000])) for number, day in enumerate(days)]
    imported = {}
    for _step in range(STEPS):
        if imported and random.random() < 0.4:
            statement = random.choice(list(imported))
            lists.undo(statement)
            del imported[statement]
        else:
            is_repeat = imported and random.random() < 0.15
            file = random.choice(list(imported.values())) if is_repeat else download(orders, random)
            imported[lists.take(file.channel, *file.rows)] = file
        for month in (2, 3):
            sold = {order for file in imported.values() for order in file.sales_known if order.day.month == month}
            charged = {order for file in imported.values() for order in file.fees_known if order.day.month == month}
            assert lists.sum("total_krw", flow="income", day__month=month) == won(sold)
            assert lists.sum("total_krw", flow="expense", day__month=month) == fees(charged)
    assert not list(invariants.violations(shop.pk, shop.entries.all()))

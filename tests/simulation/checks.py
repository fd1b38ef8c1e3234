"""What must hold after every step, and what once nothing waits. No expected figure comes from the product's code."""

import csv
import io
from collections import Counter
from datetime import date

import openpyxl
from django.db import transaction
from django.db.models import Sum

from bookkeeping.ledger import auditing, selectors
from bookkeeping.reconciliation import rematching
from bookkeeping.reconciliation.bank import explaining
from bookkeeping.reports.exports import book, programs
from bookkeeping.reports.exports.rows import Books as Exported
from bookkeeping.reports.overview import overview_of
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.worksheet import worksheet
from tests.simulation import bank_checks
from tests.simulation.memory import Books, Memory
from tests.simulation.truth import MONTHS, DaySales, Deal, Kind

_LAST_DAY = selectors.month_end(MONTHS[-1])
_FLOWS = {"수입": "income", "비용": "expense", "개인": "private"}

Figures = Counter[tuple[date, str]]  # by month and name: a flow, or the VAT in it


def nothing_counts_twice(memory: Memory, books: Books) -> None:
    """An entry with a typo is no true purchase yet, and one that is listed for the owner to settle is not silent."""
    live = [entry for entry in books.live() if entry.pk not in memory.typo_ids]
    counts = Counter(deal for entry in live for deal in books.deals_in(entry.pk))
    for entry in live:
        deal = books.deal_of(entry.pk)
        assert deal, f"e{entry.pk} counts with no evidence"
        strangers = [each for each in books.deals_in(entry.pk) if deal not in (each, each.whole)]
        assert not strangers, f"e{entry.pk} has swallowed {strangers}"
        assert counts[deal] == 1, f"{deal} counts twice"
        assert not counts[deal.whole] or entry.may_be_covered_by_id, f"{deal} counts beside {deal.whole}"


def sales_count_once(memory: Memory, entered: list[DaySales]) -> None:
    sales = memory.shop.entries.live().sales().filter(is_from_bank=False)
    stored_krw = sales.aggregate(sum=Sum("total_krw", default=0))["sum"]
    assert stored_krw == sum(day.total_krw for day in entered), "the sales are not those that were entered"


def rules_hold(memory: Memory) -> None:
    assert auditing.violations(memory.shop.pk) == []


def closed_figures(memory: Memory) -> list:
    columns = ("day", "account", "evidence", "total_krw", "supply_krw", "vat_krw", "exempt_krw", "hometax_vat")
    return sorted(selectors.parts(memory.shop, memory.closed.starts_on, memory.closed.ends_on).values_list(*columns))


def rematching_missed_nothing(memory: Memory) -> None:
    before = memory.books.describe()
    with transaction.atomic():
        rematching.everything(memory.shop)
        rematching.follow_bank(memory.shop, explaining.between(memory.shop, date.min, date.max))
        after = memory.look().describe()
        transaction.set_rollback(True)
    assert after == before, f"matching everything again gives {[line for line in after if line not in before]}"


def true_figures(memory: Memory, books: Books, entered: list[DaySales]) -> Figures:
    figures = bank_checks.true_figures(memory, books)
    wanted = memory.wanted()
    for deal in wanted:
        if deal.whole in wanted or deal.kind in (Kind.TRANSFER, Kind.MOVEMENT):
            continue
        is_split = any(entry.pk in memory.split_ids for entry in books.counting(deal.refund_of or deal))
        private_krw = deal.private_krw if is_split else 0
        figures[deal.month, "private"] += private_krw
        figures[deal.month, "expense"] += deal.total_krw - private_krw
        if _is_vat_known(deal, memory, books):
            figures[deal.month, "expense VAT"] += (deal.total_krw - private_krw) // 11
    for sold in entered:
        figures[sold.day.replace(day=1), "income"] += sold.total_krw
        figures[sold.day.replace(day=1), "income VAT"] += sold.taxed_krw // 11
    return figures


def _is_vat_known(deal: Deal, memory: Memory, books: Books) -> bool:
    """VAT is never estimated: some piece has to show it. What was voided before a deal was redone shows nothing."""
    if deal in memory.redone:
        pieces = [piece for entry in books.counting(deal) for piece in books.pieces[entry.pk]]
    else:
        pieces = memory.handed_in()
    if any(piece.shows_vat for piece in pieces if piece.deal is deal):
        return True
    return (
        deal.kind == Kind.REFUND and deal.refund_of in memory.wanted() and _is_vat_known(deal.refund_of, memory, books)
    )


def all_equals_the_truth(memory: Memory, entered: list[DaySales]) -> None:
    shop = memory.shop
    truth = true_figures(memory, memory.books, entered)
    _require_equal("ledger", _in_the_ledger(shop), truth)
    _require_equal("home page", _on_the_home_page(shop), _without(truth, "income VAT"))
    _require_equal("exported ledger", _in_the_export(shop), truth)
    assert auditing.wrong_copies(shop.pk) == []

    total = Counter[str]()
    for (_month, name), amount_krw in truth.items():
        total[name] += amount_krw
    sheet = worksheet(shop, period_on(shop, MONTHS[0])).totals
    assert sheet["input"] == total["expense VAT"], "the worksheet's input VAT"
    assert sheet["output"] == total["income VAT"], "the worksheet's output VAT"
    assert sheet["supply"] == 10 * total["income VAT"], "the worksheet's taxable base"

    exported = Exported(shop, MONTHS[0], _LAST_DAY)
    columns = [amount for flow in ("income", "expense") for amount in _net_and_vat(total, flow)]
    assert list(_cells(book.simple_book(exported))[-1][4:8]) == columns, "the 간편장부's totals"
    vouchers = _cells(programs.douzone_vat(exported))[1:]
    assert sum(row[12] for row in vouchers) == total["expense VAT"], "the VAT on the 더존 vouchers"


def _net_and_vat(total: Counter[str], flow: str) -> tuple[int, int]:
    return total[flow] - total[f"{flow} VAT"], total[f"{flow} VAT"]


def _require_equal(where: str, found: Figures, truth: Figures) -> None:
    wrong = {
        f"{name} in {month:%m}": f"{found[month, name]} for {truth[month, name]}"
        for month, name in sorted({*found, *truth})
        if found[month, name] != truth[month, name]
    }
    assert not wrong, f"the {where} has {wrong}"


def _without(figures: Figures, name: str) -> Figures:
    return Figures({key: amount_krw for key, amount_krw in figures.items() if key[1] != name})


def _add(figures: Figures, day: date, flow: str, total_krw: int, vat_krw: int) -> None:
    figures[day.replace(day=1), flow] += total_krw
    if flow != "private":
        figures[day.replace(day=1), f"{flow} VAT"] += vat_krw


def _in_the_ledger(shop) -> Figures:
    figures = Figures()
    for part in shop.parts.values_list("day", "flow", "total_krw", "vat_krw"):
        _add(figures, *part)
    return figures


def _on_the_home_page(shop) -> Figures:
    figures = Figures()
    for month in overview_of(shop, _LAST_DAY).months:
        figures[month.start, "expense VAT"] = month.totals.vat_krw
        for flow, total_krw in month.totals.by_flow.items():
            figures[month.start, flow] = total_krw
    return figures


def _in_the_export(shop) -> Figures:
    figures = Figures()
    text = b"".join(book.ledger_csv(Exported(shop, MONTHS[0], _LAST_DAY))).decode("utf-8-sig")
    for row in csv.DictReader(io.StringIO(text)):
        _add(figures, date.fromisoformat(row["일자"]), _FLOWS[row["구분"]], int(row["합계"]), int(row["부가세"]))
    return figures


def _cells(chunks) -> list[tuple]:
    return list(openpyxl.load_workbook(io.BytesIO(b"".join(chunks))).worksheets[0].values)

"""Works out, for the entries of release 0.1, what a person typed, what each photo said, and which rows are payments.

No figure changes. An entry is derived from these only when its evidence next changes.
"""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Sum

_BATCH = 300
_INVOICES = ("tax_invoice", "exempt_invoice")
_FIGURES = ("supply_krw", "vat_krw", "tax_free_krw")
_BLANK: tuple[object, ...] = (None, "", [], "other", "plain", "purchase")
_MONTH_MEMOS = ("The month's total", "월 합계")
# Revisions with these reasons name a person, but it was evidence that changed the values.
_NOT_TYPED = (
    "Its photo arrived",
    "영수증 사진으로 채움",
    "Separated from a statement row",
    "가져온 내역과 분리함",
    "Import undone",
    "가져오기 취소됨",
)


def sort_evidence(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("ledger.Entry").objects
    month_ids = set(apps.get_model("statements.MonthlySales").objects.values_list("entry", flat=True))
    refunds = entries.exclude(refund_of=None).exclude(is_void=True, covered_by=None)
    refunded = dict(refunds.order_by().values_list("refund_of").annotate(Sum("total_krw")))
    ids = list(entries.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        chosen = entries.filter(pk__in=ids[start : start + _BATCH]).select_related("refund_of", "covered_by")
        batch = list(chosen.prefetch_related("revisions", "postings", "statement_rows"))
        changed_postings, changed_rows = [], []
        for entry in batch:
            revisions = sorted(entry.revisions.all(), key=lambda revision: revision.number)
            rows = sorted(entry.statement_rows.all(), key=lambda row: (row.day, row.pk))
            postings = sorted(entry.postings.all(), key=lambda posting: posting.pk)
            was_month_total = entry.kind == "sale" and revisions[0].values.get("memo") in _MONTH_MEMOS
            entry.is_month_total = entry.pk in month_ids or (was_month_total and entry.evidence == "plain")
            entry.typed = _typed(entry, revisions, rows, postings)
            entry.may_break_rules = _is_suspect(entry, refunded.get(entry.pk, 0))
            if postings:
                postings[0].values = _before_the_rows(revisions[-1].values, rows)
                changed_postings.append(postings[0])
            changed_rows += _payments(entry, rows)
        entries.bulk_update(batch, ["is_month_total", "typed", "may_break_rules"])
        apps.get_model("receipts.Posting").objects.bulk_update(changed_postings, ["values"])
        apps.get_model("statements.StatementRow").objects.bulk_update(changed_rows, ["is_payment", "twin"])


def _typed(entry: Any, revisions: list[Any], rows: list[Any], postings: list[Any]) -> dict[str, Any]:
    first, current = revisions[0].values, revisions[-1].values
    has_nothing_else = not (rows or postings or entry.is_void)
    if has_nothing_else or (entry.basis == "person" and revisions[0].made_by_id):
        said = {name: value for name, value in first.items() if value not in _BLANK}
    else:
        said = {}
    for before, after in pairwise(revisions):
        if after.made_by_id and after.reason not in _NOT_TYPED:
            said |= {name: value for name, value in after.values.items() if value != before.values.get(name, value)}
    typed = {name: value for name, value in said.items() if value == current.get(name) or name == "evidence"}
    if typed.keys() & _FIGURES:
        typed |= {name: current[name] for name in _FIGURES}
    if said or entry.account != "other":  # it may have been chosen when the rows were booked
        typed["account"] = entry.account
    if entry.lines and not postings:
        typed["lines"] = entry.lines
    return typed


def _before_the_rows(current: dict[str, Any], rows: list[Any]) -> dict[str, Any]:
    """A row's ``filled`` held each field that it changed, as [before, after]."""
    values = dict(current)
    for row in rows:
        values |= {name: before for name, (before, after) in row.filled.items() if current.get(name) == after}
    return values


def _payments(entry: Any, rows: list[Any]) -> list[Any]:
    """The rows that pay the entry. The n-th of an amount in one list is the n-th of it in another."""
    rows = [row for row in rows if not row.channel and row.evidence not in _INVOICES]
    in_layout = Counter(row.layout for row in rows)
    leads = defaultdict[int, list[Any]](list)
    seen = Counter[tuple[str, int]]()
    payments = []
    for row in rows:
        is_the_whole = row.amount_krw == entry.total_krw and abs((row.day - entry.purchased_on).days) <= 3
        if in_layout[row.layout] == 1 and (is_the_whole or entry.evidence not in _INVOICES):
            continue
        position = seen[row.layout, row.amount_krw]
        seen[row.layout, row.amount_krw] += 1
        row.is_payment = True
        if position < len(leads[row.amount_krw]):
            row.twin_id = leads[row.amount_krw][position].pk
        else:
            leads[row.amount_krw].append(row)
        payments.append(row)
    return payments


def _is_suspect(entry: Any, refunds_krw: int) -> bool:
    """A wide net: the ledger's rules, as they are whenever the owner looks, then say what is wrong."""
    total = abs(entry.total_krw)
    supply, vat, exempt = (abs(getattr(entry, name) or 0) for name in _FIGURES)
    purchase, cover = entry.refund_of, entry.covered_by
    return any(
        [
            entry.purchased_on.year < 1990,
            vat > max(total - exempt, 0) // 11 + 1,
            supply + vat + exempt > total,
            supply and vat > supply // 10 + 1,
            entry.kind.startswith("sale") and entry.vat_krw is not None and vat < (total - exempt) // 11 - 1,
            sum(line["amount_krw"] for line in entry.lines) > total,
            entry.is_month_total,
            refunds_krw and entry.total_krw + refunds_krw < 0,
            purchase and (purchase.is_void or purchase.total_krw <= 0 or purchase.purchased_on > entry.purchased_on),
            purchase and purchase.kind not in ("purchase", "asset"),
            cover and (cover.is_void or cover.kind.startswith("sale")),
        ]
    )


class Migration(migrations.Migration):
    dependencies = [("statements", "0002_evidence"), ("receipts", "0004_evidence")]
    operations = [migrations.RunPython(sort_evidence, migrations.RunPython.noop)]

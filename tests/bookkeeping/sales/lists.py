"""Lists of sales as the reader gives them, imported without a file."""

from collections import Counter
from datetime import date
from types import SimpleNamespace

from django.db import transaction
from django.db.models import Sum

from bookkeeping.common.errors import RefusedError
from bookkeeping.reconciliation import rematching, withdrawing
from bookkeeping.statements import row_values, sales
from bookkeeping.statements.mapping import Mapping, digest
from bookkeeping.statements.models import Source
from extraction.statements import Row, Table
from tests.bookkeeping.review.owner import book_and_answer

MARCH = date(2026, 3, 1)
SHOP = {"holder": "한결식당", "holder_number": "1234567891"}


def march(day):
    return MARCH.replace(day=day)


def row(day, amount_krw, number=None, merchant="", **fields):
    """With a number it is an order, and without one its day's summary."""
    day = march(day) if isinstance(day, int) else day
    return Row(number=1, date=day, merchant=merchant, amount_krw=amount_krw, approval_number=number, **fields)


def month_total(amount_krw, day=31, **fields):
    return row(day, amount_krw, is_month_total=True, **fields)


def invoice(day, amount_krw, number, merchant="누리기획", business_number="2148700018", **fields):
    vat_krw = abs(amount_krw) // 11
    usual = {"supply_krw": abs(amount_krw) - vat_krw, "vat_krw": vat_krw, "invoice_kind": "세금계산서"} | SHOP
    return row(day, amount_krw, number, merchant, business_number=business_number, **usual | fields)


class Lists:
    def __init__(self, shop, user):
        self.shop = shop
        self.user = user

    def stored(self, channel, read, layout="known"):
        """With no channel they are invoices as received. With no layout the owner mapped them."""
        table = Table("", [], SimpleNamespace(key=layout) if layout else None, list(read))
        mapping = Mapping(signature="", source=Source.SALES if channel else Source.INVOICE, channel=channel, columns={})
        seen = Counter()
        found = [row_values.stored(each, table, mapping, self.shop) for each in read]
        for each in found:
            kind = each.is_month_total and (each.layout, each.fee_krw)
            identity = (each.channel, each.day, each.amount_krw, each.facts.approval, kind)
            seen[identity] += 1
            each.key = digest(f"{identity}{seen[identity]}")
            each.shop = self.shop
        return found

    @transaction.atomic
    def take(self, channel, *read, layout="known", answer=""):
        found = self.stored(channel, read, layout)
        keys = set(self.shop.statement_rows.values_list("key", flat=True))
        new = [each for each in found if each.key not in keys]
        known = [each for each in found if each.key in keys]
        if not answer and sales.days_with_other_sales(self.shop, new, known):
            raise RefusedError("other sales")
        statement = self.shop.statements.create(uploaded_by=self.user, status="imported")
        self.shop.statement_rows.bulk_create(new)
        statement.rows.set(self.shop.statement_rows.filter(key__in=[each.key for each in found]))
        sales.book_rows(self.shop, new, known, user=self.user, replaces=answer == "replaces")
        bought = [each for each in new if not each.channel]
        rematching.after_import(self.shop, bought)
        book_and_answer(self.shop, [each.pk for each in bought], self.user)
        return statement

    @transaction.atomic
    def undo(self, statement):
        held = list(statement.rows.all())
        statement.rows.clear()
        leaving = [each for each in held if not each.statements.exists()]
        sales.delete_rows(self.shop, [each for each in leaving if each.channel], user=self.user, reason="")
        withdrawing.delete_rows(self.shop, [each for each in leaving if not each.channel], user=self.user, reason="")

    def sold(self):
        return sorted(self.shop.entries.live().sales().values_list("total_krw", flat=True))

    def spent(self):
        return sorted(self.shop.entries.live().spending().values_list("total_krw", flat=True))

    def sum(self, column, **where):
        return self.shop.parts.filter(**where).aggregate(sum=Sum(column, default=0))["sum"]

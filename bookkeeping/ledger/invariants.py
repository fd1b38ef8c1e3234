"""The rules of the books. ``storing.store`` runs them on every write, and ``jangbu verify`` on all that is stored.

A rule about one entry is a function of its values that returns a message or nothing. A rule between entries is a
function that yields what is wrong around some stored entries. To add one, write it and put it in its list.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.ledger import exchange, tax_figures
from bookkeeping.ledger.accounts import Account, Flow, flow_of, is_account
from bookkeeping.ledger.models import Channel, Entry, EntryQuerySet, Kind
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import SIGNED_FIELDS, EntryValues
from extraction.schema import MAX_KRW
from extraction.validation import TOLERANCE_KRW

EARLIEST_DAY = date(1990, 1, 1)
REFUNDABLE = (Kind.PURCHASE, Kind.ASSET)
_CHANNELS = {"", *Channel.values}
_LENGTHS = {
    field.name: field.max_length
    for field in Entry._meta.fields
    if field.max_length and not field.choices and field.name in EntryValues.model_fields
}


@dataclass(frozen=True)
class Violation:
    rule: str
    entry_id: int
    message: str
    size: int = 1  # how far the rule is broken; a write may leave an old violation, but not enlarge it


class BrokenRuleError(RefusedError):
    pass


# Rules about one entry.


def date_is_possible(values: EntryValues, today: date) -> str | None:
    if values.purchased_on < EARLIEST_DAY:
        return _("The year %(year)s cannot be right. Check the date.") % {"year": values.purchased_on.year}
    if values.purchased_on <= today:
        return None
    if values.is_sale:
        return _("A sale cannot be dated in the future.")
    return _("A purchase cannot be dated in the future.")


def amounts_are_within_limit(values: EntryValues, today: date) -> str | None:
    amounts = [getattr(values, name) or 0 for name in SIGNED_FIELDS] + [line.amount_krw for line in values.lines]
    if max(map(abs, amounts)) > MAX_KRW:
        return _("This amount is over the limit of one trillion won.")
    return None


def vat_fits_total(values: EntryValues, today: date) -> str | None:
    if tax_figures.is_vat_plausible(values):
        return None
    message = _("VAT of %(vat)s is more than an eleventh of the taxed part of %(total)s. Give the total with its VAT.")
    return message % {"vat": won(values.vat_krw), "total": won(values.total_krw)}


def tax_figures_fit_total(values: EntryValues, today: date) -> str | None:
    if not tax_figures.are_within_total(values):
        message = _("The supply value, VAT and exempt part add up to %(sum)s, which is above the total of %(total)s.")
        return message % {"sum": won(tax_figures.sum_of_figures(values)), "total": won(values.total_krw)}
    if not tax_figures.is_supply_plausible(values):
        message = _("VAT of %(vat)s is more than a tenth of the supply value of %(supply)s.")
        return message % {"vat": won(values.vat_krw), "supply": won(values.supply_krw)}
    return None


def vat_explains_taxed_sales(values: EntryValues, today: date) -> str | None:
    """Whatever of a sale is not exempt goes into the return's taxable base."""
    if not (values.is_sale and values.vat_krw):
        return None
    taxed_krw = values.total_krw - (values.tax_free_krw or 0)
    if values.vat_krw >= taxed_krw // 11 - tax_figures.rounding_slack(values):
        return None
    message = _("VAT of %(vat)s is too little for taxed sales of %(taxed)s. Give the exempt part, or clear the VAT.")
    return message % {"vat": won(values.vat_krw), "taxed": won(taxed_krw)}


def items_fit_total(values: EntryValues, today: date) -> str | None:
    """They may be less: what no item explains stays in the entry's own account."""
    items_krw = values.itemised_krw
    if items_krw is None or items_krw <= values.total_krw + TOLERANCE_KRW:
        return None
    message = _("The items add up to %(items)s, which is above the total of %(total)s.")
    return message % {"items": won(items_krw), "total": won(values.total_krw)}


def accounts_suit_kind(values: EntryValues, today: date) -> str | None:
    for account in {values.account, *(line.account for line in values.lines)} - {""}:
        if not is_account(account) or (flow_of(account) == Flow.INCOME) != values.is_sale:
            return _("A sale needs an income account, and a purchase cannot have one.")
    if values.channel not in _CHANNELS:
        return _("There is no such sales channel.")
    if values.is_month_total and values.kind != "sale":
        return _("A month's sales cannot be negative.")
    return None


def foreign_amount_is_sound(values: EntryValues, today: date) -> str | None:
    if values.currency == "KRW" or (values.foreign_total and not values.currency):
        return _("Give the foreign amount's currency, such as USD. Leave both empty for a purchase in won.")
    if values.currency and values.is_sale:
        return _("Only a purchase or a refund can have a foreign currency.")
    if exchange.is_unconverted(values.foreign_total, values.total_krw):
        return _("That is the amount in %(currency)s. Give the won that was billed.") % {"currency": values.currency}
    if values.is_bought_abroad and values.vat_krw:
        return _("A foreign seller's tax is no Korean VAT. Leave the VAT empty, unless there is a Korean tax invoice.")
    return None


def texts_fit_columns(values: EntryValues, today: date) -> str | None:
    for name, length in _LENGTHS.items():
        if len(getattr(values, name)) > length:
            label = getattr(Entry, name).field.verbose_name
            return _("%(field)s can have at most %(length)s characters.") % {"field": label, "length": length}
    return None


ENTRY_RULES: list[Callable[[EntryValues, date], str | None]] = [
    date_is_possible,
    amounts_are_within_limit,
    vat_fits_total,
    tax_figures_fit_total,
    vat_explains_taxed_sales,
    items_fit_total,
    accounts_suit_kind,
    foreign_amount_is_sound,
    texts_fit_columns,
]


# Rules between entries. Each is given the shop's entries, and those of them to look around.


def refunds_have_their_purchase(books: EntryQuerySet, around: EntryQuerySet) -> Iterator[Violation]:
    refunds = books.counted().filter(refund_of__in=_with_their_purchases(around))
    for refund in refunds.select_related("refund_of"):
        purchase = refund.refund_of
        if purchase is None:
            continue
        if not purchase.is_counted or purchase.kind not in REFUNDABLE or purchase.is_sample != refund.is_sample:
            message = _("A refund of %(total)s would count without its purchase. Void the refund first.")
            yield Violation("refund_without_purchase", refund.pk, message % {"total": won(-refund.total_krw)})
        elif refund.purchased_on < purchase.purchased_on:
            yield Violation("refund_before_purchase", refund.pk, _("A refund cannot come before its purchase."))


def refunds_are_within_purchase(books: EntryQuerySet, around: EntryQuerySet) -> Iterator[Violation]:
    refunds = books.counted().filter(refund_of__in=_with_their_purchases(around))
    sums = refunds.order_by().values_list("refund_of", "refund_of__total_krw").annotate(Sum("total_krw"))
    for purchase_id, bought_krw, refunds_krw in sums:
        excess_krw = -refunds_krw - bought_krw
        if excess_krw > 0:
            message = _("Refunds of %(refunds)s are more than their purchase of %(total)s.")
            amounts = {"refunds": won(-refunds_krw), "total": won(bought_krw)}
            yield Violation("refunds_above_purchase", purchase_id, message % amounts, excess_krw)


def covers_are_live(books: EntryQuerySet, around: EntryQuerySet) -> Iterator[Violation]:
    """A cover may itself be covered, as a receipt for two card charges is by the month's invoice."""
    ids = around.values("pk")
    for_these = books.filter(pk__in=ids, covered_by__isnull=False)
    by_these = books.filter(covered_by__in=ids)
    for entry in {*for_these.select_related("covered_by"), *by_these.select_related("covered_by")}:
        seen = {entry.pk}
        cover = entry.covered_by
        while cover and cover.covered_by and cover.pk not in seen:
            seen.add(cover.pk)
            cover = cover.covered_by
        if cover is None or cover.is_void or cover.is_sale or not entry.is_void:
            yield Violation("cover_not_live", entry.pk, _("Only a live invoice can cover other purchases."))


def month_total_stands_alone(books: EntryQuerySet, around: EntryQuerySet) -> Iterator[Violation]:
    """A channel's month is one total or the sum of its days, never both."""
    days = list(around.sales().values_list("purchased_on", flat=True).distinct())
    if not days:
        return
    sales = books.live().sales().filter(purchased_on__range=(min(days).replace(day=1), month_end(max(days))))
    sales = sales.filter(Q(account=Account.SALES) | Q(is_month_total=True))
    counts = defaultdict[tuple[date, str], int](int)
    totals = []
    for pk, day, channel, is_month_total in sales.values_list("pk", "purchased_on", "channel", "is_month_total"):
        counts[day.replace(day=1), channel] += 1
        if is_month_total:
            totals.append((pk, day.replace(day=1), channel))
    for pk, month, channel in totals:
        if others := counts[month, channel] - 1:
            if around.filter(pk=pk).exists():
                message = _("%(channel)s has other sales in %(month)s, so a month's total would count them twice.")
            else:
                message = _("%(channel)s already has a total for %(month)s, so other sales would be counted twice.")
            names = {"channel": Channel(channel).label, "month": f"{month:%Y-%m}"}
            yield Violation("month_counted_twice", pk, message % names, others)


BOOK_RULES: list[Callable[[EntryQuerySet, EntryQuerySet], Iterator[Violation]]] = [
    refunds_have_their_purchase,
    refunds_are_within_purchase,
    covers_are_live,
    month_total_stands_alone,
]


def _with_their_purchases(entries: EntryQuerySet) -> EntryQuerySet:
    """The entries, and the purchases that the refunds among them belong to."""
    return Entry.objects.filter(Q(pk__in=entries.values("pk")) | Q(pk__in=entries.values("refund_of")))


def problems_of(values: EntryValues, today: date | None = None) -> list[str]:
    today = today or timezone.localdate()
    return [message for rule in ENTRY_RULES if (message := rule(values, today))]


def violations_between(shop_id: int, around: EntryQuerySet) -> Iterator[Violation]:
    books = Entry.objects.filter(shop=shop_id)
    for rule in BOOK_RULES:
        yield from rule(books, around)


def violations(shop_id: int, around: EntryQuerySet) -> Iterator[Violation]:
    """All that is wrong with these entries of the shop, or between them and others."""
    today = timezone.localdate()
    for entry in around.live().iterator():
        values = entry.values
        for rule in ENTRY_RULES:
            if message := rule(values, today):
                yield Violation(rule.__name__, entry.pk, message)
    yield from violations_between(shop_id, around)


def suspects(shop_id: int) -> EntryQuerySet:
    """No write can add a violation, so these entries of an earlier release are the only ones that may have any."""
    return Entry.objects.filter(shop=shop_id, may_break_rules=True)


def old_violations_between(shop_id: int) -> Iterator[Violation]:
    if suspects(shop_id).exists():
        yield from violations_between(shop_id, suspects(shop_id))


def require_no_worse(before: Iterable[Violation], after: Iterable[Violation]) -> None:
    old_sizes = {(each.rule, each.entry_id): each.size for each in before}
    for violation in after:
        if violation.size > old_sizes.get((violation.rule, violation.entry_id), 0):
            raise BrokenRuleError(violation.message)

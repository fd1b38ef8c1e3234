"""The owner's answers about tax."""

from collections.abc import Collection
from types import EllipsisType

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger import selectors
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import APP_CHANNELS, Entry, Evidence, VatOverride
from bookkeeping.ledger.services import amend_entries
from bookkeeping.ledger.values import SALE_KINDS
from bookkeeping.shops.models import Shop, User
from bookkeeping.tax import stated_sales
from bookkeeping.tax.evidence import seller_key
from bookkeeping.tax.models import SellerReason, Size
from bookkeeping.tax.periods import Period, periods_of
from bookkeeping.tax.worksheet import worksheet


@transaction.atomic
def save_filing(
    shop: Shop,
    period: Period,
    *,
    prepaid_krw: int | EllipsisType | None = ...,
    card_credit_used_krw: int | EllipsisType | None = ...,
    app_card_sales_krw: int | EllipsisType | None = ...,
    last_years_sales_krw: int | EllipsisType | None = ...,
) -> None:
    """They belong to the return, so they can change until the period's last day is closed.

    An amount that is left out stays as it is. None takes it back, and a prepayment of 0 says that none was billed.
    """
    lock_shop(shop.pk)
    closing.require_open(shop, [period.end])
    amounts = (prepaid_krw, card_credit_used_krw, app_card_sales_krw, last_years_sales_krw)
    if any(isinstance(amount, int) and amount < 0 for amount in amounts):
        raise RefusedError(_("These amounts cannot be negative."))
    closed_credits = _card_credits_closed_after(shop, period)

    filing, _is_new = shop.filings.get_or_create(starts_on=period.start)
    if prepaid_krw is not ...:
        filing.prepaid_krw = prepaid_krw or 0
        filing.has_no_prepayment = prepaid_krw == 0
    if card_credit_used_krw is not ...:
        filing.card_credit_used_krw = card_credit_used_krw
    if app_card_sales_krw is not ...:
        _require_within_app_sales(shop, period, app_card_sales_krw)
        filing.app_card_sales_krw = app_card_sales_krw or 0
        filing.app_sales_end_on = period.end
    filing.save()
    if last_years_sales_krw is not ...:
        stated_sales.replace(shop, period.start.year - 1, last_years_sales_krw)

    if _card_credits_closed_after(shop, period) != closed_credits:
        raise RefusedError(
            _("This would change the card-sales credit of a later period that is closed. Reopen it first.")
        )


def _require_within_app_sales(shop: Shop, period: Period, paid_krw: int | None) -> None:
    app_sales = selectors.parts(shop, period.start, period.end).filter(channel__in=APP_CHANNELS)
    app_sales_krw = app_sales.aggregate(total=Sum("total_krw", default=0))["total"]
    if paid_krw and paid_krw > app_sales_krw:
        raise RefusedError(_("That is more than the delivery apps' sales in the books, with 스마트스토어's."))


def _card_credits_closed_after(shop: Shop, period: Period) -> list[int]:
    """A later period gets what this one leaves of the yearly cap."""
    later = [each for each in periods_of(shop, period.start.year) if each.start > period.end]
    sheets = [worksheet(shop, each) for each in later if closing.closed_on(shop, each.end)]
    return [sheet.result.card.credit_krw for sheet in sheets if sheet]


def answer(shop: Shop, entry_ids: Collection[int], choice: str, *, user: User) -> int:
    """``converted`` records a 용도변경; ``reset`` leaves it to the rules again. Returns how many entries changed."""
    purchases = shop.entries.filter(pk__in=entry_ids).exclude(kind__in=SALE_KINDS)
    if choice == "converted":
        purchases = purchases.filter(evidence=Evidence.PERSONAL_CASH_RECEIPT)
        change = {"evidence": Evidence.CASH_RECEIPT.value}
    elif choice == "reset":
        change = {"vat_override": ""}
    elif choice in VatOverride.values:
        change = {"vat_override": choice}
    else:
        raise RefusedError(_("Choose an answer."))
    changes = dict.fromkeys(purchases.values_list("pk", flat=True), change)
    return len(amend_entries(shop, changes, user=user))


@transaction.atomic
def state_size(shop: Shop, year: int, size: str) -> None:
    """Empty takes the answer back. Closing does not bar it: income tax is filed after the year's VAT is closed."""
    lock_shop(shop.pk)
    if not size:
        shop.stated_sizes.filter(year=year).delete()
    elif size in Size.values:
        shop.stated_sizes.update_or_create(year=year, defaults={"size": size})
    else:
        raise RefusedError(_("Choose an answer."))


@transaction.atomic
def exempt_seller(entry: Entry, reason: str) -> None:
    """For all purchases from the entry's seller in its year, closed or not. Empty takes the answer back."""
    lock_shop(entry.shop_id)
    year = entry.purchased_on.year
    seller = seller_key(entry.pk, entry.business_number, entry.merchant)
    if not reason:
        entry.shop.exempt_sellers.filter(year=year, seller=seller).delete()
    elif reason in SellerReason.values:
        entry.shop.exempt_sellers.update_or_create(year=year, seller=seller, defaults={"reason": reason})
    else:
        raise RefusedError(_("Choose an answer."))

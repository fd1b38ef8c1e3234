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
from bookkeeping.ledger.models import DELIVERY_CHANNELS, Entry, Evidence, VatOverride
from bookkeeping.ledger.services import amend_entries
from bookkeeping.ledger.values import SALE_KINDS
from bookkeeping.shops.models import Shop, User
from bookkeeping.tax.evidence import seller_key
from bookkeeping.tax.models import Filing, SellerReason, Size
from bookkeeping.tax.periods import Period, periods_of
from bookkeeping.tax.worksheet import filing_of, worksheet


@transaction.atomic
def save_filing(
    shop: Shop,
    period: Period,
    *,
    prepaid_krw: int | None,
    card_credit_used_krw: int | None,
    app_card_sales_krw: int | None,
    last_years_sales_krw: int | EllipsisType | None = ...,
) -> None:
    """They belong to the return, so they can change until the period's last day is closed.

    Last year's sales stay as they are if they are left out. None goes back to what the books have.
    """
    lock_shop(shop.pk)
    closing.require_open(shop, [period.end])
    if min(prepaid_krw or 0, card_credit_used_krw or 0, app_card_sales_krw or 0) < 0:
        raise RefusedError(_("These amounts cannot be negative."))
    app_sales = selectors.parts(shop, period.start, period.end).filter(channel__in=DELIVERY_CHANNELS)
    app_sales_krw = app_sales.aggregate(total=Sum("total_krw", default=0))["total"]
    if app_card_sales_krw and app_card_sales_krw > app_sales_krw:
        raise RefusedError(_("That is more than the delivery apps' sales in the books."))
    amounts = {
        "prepaid_krw": prepaid_krw or 0,
        "card_credit_used_krw": card_credit_used_krw,
        "app_card_sales_krw": app_card_sales_krw or 0,
    }
    closed_credits = _card_credits_closed_after(shop, period)
    Filing.objects.update_or_create(shop=shop, starts_on=period.start, defaults=amounts)
    if last_years_sales_krw is not ...:
        _state_last_years_sales(shop, period, last_years_sales_krw)
    if _card_credits_closed_after(shop, period) != closed_credits:
        raise RefusedError(
            _("This would change the card-sales credit of a later period that is closed. Reopen it first.")
        )


def _state_last_years_sales(shop: Shop, period: Period, sales_krw: int | None) -> None:
    """A new figure holds for each open period of the year. A closed one keeps what it was filed with."""
    if sales_krw is not None and sales_krw < 0:
        raise RefusedError(_("These amounts cannot be negative."))
    if sales_krw == filing_of(shop, period).last_years_sales_krw:
        return
    for each in periods_of(shop, period.start.year):
        if not closing.closed_on(shop, each.end):
            Filing.objects.update_or_create(
                shop=shop, starts_on=each.start, defaults={"last_years_sales_krw": sales_krw}
            )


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

"""The owner's answers about tax."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger import selectors
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import DELIVERY_CHANNELS, Evidence, VatOverride
from bookkeeping.ledger.services import amend_entries
from bookkeeping.ledger.values import SALE_KINDS
from bookkeeping.shops.models import Shop, User
from bookkeeping.tax.models import Filing
from bookkeeping.tax.periods import Period


@transaction.atomic
def save_filing(
    shop: Shop,
    period: Period,
    *,
    prepaid_krw: int | None,
    card_credit_used_krw: int | None,
    app_card_sales_krw: int | None,
) -> None:
    """They belong to the return, so they can change until the period's last day is closed."""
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
    Filing.objects.update_or_create(shop=shop, starts_on=period.start, defaults=amounts)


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

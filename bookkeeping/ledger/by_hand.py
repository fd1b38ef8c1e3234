"""Entries that a person types in with no receipt behind them."""

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Entry, EntryQuerySet
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.shops.models import Shop, User
from extraction.validation import TOLERANCE_KRW


class AlikeError(RefusedError):
    """The books may hold this already. The person can insist."""

    def __init__(self, alike: EntryQuerySet) -> None:
        super().__init__(_("The ledger may have this already. Check the entries below before you save again."))
        self.entries = list(alike[:5])


def require_plausible_vat(values: EntryValues) -> None:
    if (values.vat_krw or 0) > values.total_krw // 11 + TOLERANCE_KRW + len(values.lines):
        raise RefusedError(_("The VAT is more than an eleventh of the total. Check both, and give the total with VAT."))


@transaction.atomic
def post_typed(shop: Shop, values: EntryValues, *, user: User, insists: bool = False) -> Entry:
    require_plausible_vat(values)
    lock_shop(shop.pk)
    same_day = Entry.objects.live().filter(shop=shop, purchased_on=values.purchased_on, is_sample=False)
    alike = same_day.filter(total_krw=values.total_krw * values.sign).exclude(kind__in=SALE_KINDS)
    if not insists and alike.exists():
        raise AlikeError(alike)
    if values.kind == "refund" and values.refund_of_id:
        purchase = shop.entries.get(pk=values.refund_of_id)
        if values.purchased_on < purchase.purchased_on:
            raise RefusedError(_("A refund cannot come before its purchase."))
        services.require_refundable(purchase, values.total_krw)
    return services.post_entry(shop, values, user=user, basis=Basis.PERSON)

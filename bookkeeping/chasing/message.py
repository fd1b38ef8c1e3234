"""The message that is pasted into KakaoTalk."""

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from bookkeeping.chasing.models import AskedPurchase, EvidenceRequest
from bookkeeping.common.filters import won

_MOST_NAMED = 5  # purchases; the link shows them all


def message_for(asked: EvidenceRequest, link: str) -> str:
    """In Korean, whatever language the sender's pages are in."""
    purchases = list(asked.purchases.all())
    with translation.override("ko"):
        named = [_line(purchase) for purchase in purchases[:_MOST_NAMED]]
        if len(purchases) > _MOST_NAMED:
            named.append(_("and %(count)s more") % {"count": len(purchases) - _MOST_NAMED})
        greeting = _("Hello to the owner of %(shop)s. Could you send us the receipts for these purchases?")
        how = _("Open the link and take a photo. No sign-in is needed. If there is no receipt, please leave a note.")
        last_day = date_format(timezone.localdate(asked.expires_at), "MONTH_DAY_FORMAT")
        paragraphs = [
            greeting % {"shop": asked.shop.name},
            "\n".join(named),
            f"{how}\n{link}",
            _("The link works until %(day)s. Thank you.") % {"day": last_day},
        ]
    return "\n\n".join(paragraphs)


def _line(purchase: AskedPurchase) -> str:
    seller = purchase.seller or _("Unknown seller")
    return f"· {date_format(purchase.day, 'MONTH_DAY_FORMAT')} {seller} {won(purchase.total_krw)}"

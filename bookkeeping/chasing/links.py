"""A request's link, which is all that its holder needs.

The token is the request's id and a signature, as in ``12-9f86d081…``. The signature is made from the request's random
salt and the server's secret key. So the link can be shown again, though no table and no export holds it.
"""

from datetime import datetime, time, timedelta
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from bookkeeping.chasing.models import EvidenceRequest
from bookkeeping.common import clock, typed
from bookkeeping.common.middleware import as_address

_LINK_LIFE = timedelta(days=14)
_SIGNATURE_DIGITS = 32  # 128 bits
_SIGNED_FOR = "evidence request"  # changing it ends every link
_LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".internal", ".home.arpa")


def expiry_of_new_link() -> datetime:
    """The end of a day, since the message names only the day."""
    return timezone.make_aware(datetime.combine(timezone.localdate() + _LINK_LIFE, time.max))


def path_of(asked: EvidenceRequest) -> str:
    return reverse("evidence_link", args=[_token(asked)])


def find(token: str) -> EvidenceRequest | None:
    """Only while the link works."""
    request_ids = typed.ids([token.partition("-")[0]])
    asked = EvidenceRequest.objects.filter(pk__in=request_ids).select_related("member__user").first()
    if asked and constant_time_compare(token, _token(asked)) and works(asked):
        return asked
    return None


def works(asked: EvidenceRequest) -> bool:
    member = asked.member
    maker_has_right = member is not None and member.user.is_active and "edit_books" in member.rights
    is_in_time = timezone.now() < asked.expires_at <= clock.horizon(_LINK_LIFE + timedelta(days=1))
    return maker_has_right and is_in_time and asked.withdrawn_at is None


def is_local(link: str) -> bool:
    """Whether it opens only on this computer or its own network."""
    host = urlsplit(link).hostname or ""
    if address := as_address(host):
        return not address.is_global
    return "." not in host or host.endswith(_LOCAL_ENDINGS)


def _token(asked: EvidenceRequest) -> str:
    signature = salted_hmac(_SIGNED_FOR, f"{asked.pk}:{asked.salt}", algorithm="sha256").hexdigest()
    return f"{asked.pk}-{signature[:_SIGNATURE_DIGITS]}"

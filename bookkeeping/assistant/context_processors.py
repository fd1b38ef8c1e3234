from typing import cast

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from bookkeeping.assistant import handoffs
from bookkeeping.assistant.models import Handoff
from bookkeeping.shops.models import User


def handoff_counts(request: HttpRequest) -> dict[str, object]:
    """Lazy, so that only a page which shows a number counts it, and only once."""
    user = cast(User, getattr(request, "user", None))
    if shop := getattr(request, "shop", None):
        return {"own_handoffs": SimpleLazyObject(lambda: handoffs.counts_of(shop, user))}

    def count_for_staff() -> int:
        return Handoff.objects.filter(handoffs.UNANSWERED).count() if user and handoffs.is_open_to(user) else 0

    return {"unanswered_handoffs": count_for_staff}

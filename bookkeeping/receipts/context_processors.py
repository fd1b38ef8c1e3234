from django.http import HttpRequest

from bookkeeping.receipts.models import Receipt


def waiting_count(request: HttpRequest) -> dict[str, object]:
    """A callable, so that only a page which shows the number counts it."""
    shop = getattr(request, "shop", None)
    return {"waiting_count": Receipt.objects.filter(shop=shop).waiting().count} if shop else {}

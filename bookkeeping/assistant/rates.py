"""How the assistant is doing, for staff."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Sum
from django.db.models.functions import TruncWeek
from django.utils import timezone

from bookkeeping.assistant.models import Turn


def by_week(weeks: int = 8) -> list[dict[str, Any]]:
    monday = timezone.localdate() - timedelta(days=timezone.localdate().weekday(), weeks=weeks - 1)
    turns: Any = Turn.objects.filter(created_at__date__gte=monday).values(start=TruncWeek("created_at"))
    rows = turns.annotate(turns=Count("pk"), handoffs=Count("handoff"), spent=Sum("tokens")).order_by("-start")
    return [
        row | {"percent": 100 * row["handoffs"] / row["turns"], "each": row["spent"] / row["turns"]} for row in rows
    ]

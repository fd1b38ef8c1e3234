"""How the model and the confirmation rate fare, week by week, across all shops: for staff only."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Q
from django.db.models.functions import TruncWeek
from django.utils import timezone

from bookkeeping.receipts.models import ModelCall, Reading
from extraction.findings import Decision
from extraction.model_reader.record import Stage

FAILING_STAGES = [stage for stage in Stage if stage is not Stage.PASSED]
_WEEKS = 12


@dataclass(frozen=True)
class Week:
    start: date
    readings: int
    confirm_percent: float
    calls: int
    failure_percents: list[float]  # in the order of FAILING_STAGES


def recent_weeks() -> list[Week]:
    since = timezone.now() - timedelta(weeks=_WEEKS)
    readings, calls = (
        model.objects.filter(created_at__gte=since, receipt__is_sample=False).values(week=TruncWeek("created_at"))
        for model in (Reading, ModelCall)
    )
    stages = {stage.value: Count("pk", filter=Q(stage=stage)) for stage in FAILING_STAGES}
    called: dict[object, dict[str, Any]] = {
        row["week"]: dict(row) for row in calls.annotate(calls=Count("pk"), **stages)
    }
    confirms = Count("pk", filter=Q(decision=Decision.CONFIRM))
    weeks = []
    for row in readings.annotate(readings=Count("pk"), confirms=confirms).order_by("-week"):
        counts = called.get(row["week"], {})
        made = counts.get("calls", 0)
        failures = [100 * counts[stage] / made if made else 0.0 for stage in stages]
        weeks.append(Week(row["week"].date(), row["readings"], 100 * row["confirms"] / row["readings"], made, failures))
    return weeks

"""Figures for Prometheus. The workers' come from the database, so any web process has them all."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bookkeeping.assistant.models import BUSY, Handoff, Turn
from bookkeeping.receipts.models import Reading, Receipt, Status

_WINDOW = timedelta(minutes=15)


class _Database(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        yield from _queues(now)
        yield from _recent_readings(now)
        failed = Receipt.objects.filter(status=Status.FAILED, closed_as="").count()
        yield GaugeMetricFamily("jangbu_failed_receipts", "Receipts that could not be read, and still wait.", failed)
        unanswered = Handoff.objects.filter(replied_at=None).count()
        yield GaugeMetricFamily("jangbu_open_handoffs", "Hand-offs with no reply from staff.", unanswered)


def _queues(now: datetime) -> Iterator[GaugeMetricFamily]:
    length = GaugeMetricFamily("jangbu_queue_length", "Jobs that wait or run.", labels=["queue"])
    age = GaugeMetricFamily("jangbu_queue_age_seconds", "How long the oldest of them has been due.", labels=["queue"])
    for name, found in {
        "receipts": Receipt.objects.in_progress().aggregate(count=Count("pk"), since=Min("due_at")),
        "assistant": Turn.objects.filter(status__in=BUSY).aggregate(count=Count("pk"), since=Min("queued_at")),
    }.items():
        length.add_metric([name], found["count"])
        age.add_metric([name], max((now - (found["since"] or now)).total_seconds(), 0))
    yield from (length, age)


def _recent_readings(now: datetime) -> Iterator[GaugeMetricFamily]:
    outcomes, stages = Counter[str](), defaultdict[str, list[float]](list)
    recent = Reading.objects.filter(created_at__gte=now - _WINDOW)
    for outcome, seconds in recent.values_list("receipt__outcome", "seconds").iterator():
        outcomes[outcome] += 1
        for stage, spent in seconds.items():
            stages[stage].append(spent)
    decisions = GaugeMetricFamily("jangbu_decisions", "Readings of the last 15 minutes.", labels=["decision"])
    for outcome in (Status.POSTED, Status.CONFIRM, Status.RETAKE):
        decisions.add_metric([outcome.value], outcomes[outcome])
    times = GaugeMetricFamily("jangbu_stage_seconds", "Their time in each stage.", labels=["stage", "percentile"])
    for stage, spent in stages.items():
        for percentile in (50, 95):
            times.add_metric([stage, str(percentile)], sorted(spent)[len(spent) * percentile // 100])
    yield from (decisions, times)


REGISTRY = CollectorRegistry()
REGISTRY.register(_Database())
REQUEST_SECONDS = Histogram(
    "jangbu_request_seconds",
    "This process's answers, by route.",
    ["route", "status"],
    buckets=(0.05, 0.15, 0.3, 1, 3, 10),
    registry=REGISTRY,
)

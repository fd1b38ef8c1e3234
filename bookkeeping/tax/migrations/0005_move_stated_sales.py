"""Gives each filing's app payments their last day, and moves last year's sales from the filings to their year."""

from datetime import date, timedelta
from typing import Any

from django.db import migrations


def _last_day(filing: Any) -> date:
    """That of its period, by the taxpayer types as they stand now."""
    start = filing.starts_on
    statuses = list(filing.shop.tax_statuses.order_by("starts_on"))
    taxpayer = statuses[0].taxpayer if statuses else ""
    last_days = [date(start.year, 12, 31)]
    for status in statuses:
        if status.starts_on <= start:
            taxpayer = status.taxpayer
        elif status.taxpayer != taxpayer:
            last_days.append(status.starts_on - timedelta(days=1))
    if taxpayer != "simplified" and start.month <= 6:
        last_days.append(date(start.year, 6, 30))
    return min(last_days)


def date_app_sales(apps: Any, schema_editor: Any) -> None:
    for filing in apps.get_model("tax", "Filing").objects.all():
        filing.app_sales_end_on = _last_day(filing)
        filing.save()


def move_sales(apps: Any, schema_editor: Any) -> None:
    """The year takes the figure of its latest filing that has one. Closed days keep their own, or their lack of one."""
    stated = apps.get_model("tax", "Filing").objects.exclude(last_years_sales_krw=None)
    for filing in stated.order_by("starts_on"):
        year = filing.starts_on.year
        figure = {"sales_krw": filing.last_years_sales_krw}
        filing.shop.stated_sales.update_or_create(year=year - 1, defaults=figure)
        in_force = filing.shop.closed_periods.filter(reopened_at=None)
        for closed in in_force.filter(starts_on__year__lte=year, ends_on__year__gte=year):
            if closed.starts_on <= filing.app_sales_end_on <= closed.ends_on:
                closed.kept_sales.update_or_create(year=year - 1, defaults=figure)
            else:
                closed.kept_sales.get_or_create(year=year - 1)


class Migration(migrations.Migration):
    dependencies = [("tax", "0004_stated_sales")]

    operations = [
        migrations.RunPython(date_app_sales, migrations.RunPython.noop),
        migrations.RunPython(move_sales, migrations.RunPython.noop),
        migrations.RemoveField(model_name="filing", name="last_years_sales_krw"),
    ]

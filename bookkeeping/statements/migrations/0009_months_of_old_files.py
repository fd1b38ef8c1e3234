"""Notes the months of the files that were imported before they were noted, from their rows."""

from calendar import monthrange
from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models.functions import TruncMonth


def note_months(apps: Any, schema_editor: Any) -> None:
    for statement in apps.get_model("statements", "Statement").objects.filter(status="imported").defer("problems"):
        days = defaultdict(list)
        rows = statement.rows.annotate(month=TruncMonth("day")).order_by("month")
        for source, channel, layout, card, month in rows.values_list(
            "source", "channel", "layout", "card_last4", "month"
        ).distinct():
            last = month.replace(day=monthrange(month.year, month.month)[1])
            days[source, channel, layout, card if source == "card" else ""].append([str(month), str(last)])
        statement.lists = [
            {"source": source, "channel": channel, "layout": layout, "last4": last4, "days": months}
            for (source, channel, layout, last4), months in days.items()
        ]
        statement.save(update_fields=["lists"])


class Migration(migrations.Migration):
    dependencies = [("statements", "0008_jobs_and_proof")]
    operations = [migrations.RunPython(note_months, migrations.RunPython.noop)]

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_search_amounts"),
        ("shops", "0004_dated_profile"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="is_month_total",
            field=models.BooleanField(default=False, verbose_name="The month's total"),
        ),
        migrations.AddField(
            model_name="entry",
            name="may_be_covered_by",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="ledger.entry"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="may_break_rules",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="typed",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("total_krw__lt", 0)), fields=["shop", "purchased_on"], name="negative_entries"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("may_break_rules", True)), fields=["shop"], name="entries_to_look_at"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("may_be_covered_by__isnull", False)), fields=["shop"], name="entries_maybe_covered"
            ),
        ),
    ]

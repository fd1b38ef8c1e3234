from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0004_evidence"),
        ("shops", "0004_dated_profile"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("refund_of__isnull", False)), fields=["shop", "refund_of"], name="linked_refunds"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("covered_by__isnull", False)), fields=["shop", "covered_by"], name="covered_entries"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("released_by__isnull", False)),
                fields=["shop", "released_by"],
                name="released_entries",
            ),
        ),
    ]

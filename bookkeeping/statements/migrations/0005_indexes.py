from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0005_indexes"),
        ("shops", "0004_dated_profile"),
        ("statements", "0004_drop_filled"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="statementrow",
            index=models.Index(
                condition=models.Q(("entry__isnull", False)), fields=["shop", "entry"], name="linked_rows"
            ),
        ),
        migrations.AddIndex(
            model_name="statementrow",
            index=models.Index(
                condition=models.Q(("twin__isnull", False)), fields=["shop", "twin"], name="duplicate_rows"
            ),
        ),
    ]

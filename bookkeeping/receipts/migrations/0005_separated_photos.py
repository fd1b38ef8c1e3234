from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("receipts", "0004_evidence"),
    ]

    operations = [
        migrations.AddField(
            model_name="posting",
            name="day",
            field=models.DateField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="receipt",
            name="was_separated",
            field=models.BooleanField(default=False),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("receipts", "0003_fair_queue"),
    ]

    operations = [
        migrations.AddField(
            model_name="posting",
            name="values",
            field=models.JSONField(null=True),
        ),
    ]

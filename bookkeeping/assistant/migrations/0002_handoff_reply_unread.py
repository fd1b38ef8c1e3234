from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="handoff",
            name="is_reply_unread",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="handoff",
            name="reply_version",
            field=models.PositiveIntegerField(default=0),
        ),
    ]

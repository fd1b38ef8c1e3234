import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0002_handoff_reply_unread"),
        ("shops", "0004_dated_profile"),
    ]

    operations = [
        migrations.AlterField(
            model_name="turn",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="turns", to="shops.shop", verbose_name="Shop"
            ),
        ),
    ]

"""A stored prepayment of 0 stays unanswered: the form used to fill it in, so it was not the owner's word."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tax", "0005_move_stated_sales")]

    operations = [
        migrations.AddField(model_name="filing", name="has_no_prepayment", field=models.BooleanField(default=False)),
    ]

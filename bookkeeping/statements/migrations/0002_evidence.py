from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0004_evidence"),
        ("shops", "0004_dated_profile"),
        ("statements", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="statementrow",
            name="is_payment",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="statementrow",
            name="question",
            field=models.CharField(
                blank=True,
                choices=[
                    ("same", "Is this the same purchase?"),
                    ("invoice", "Which purchases does this invoice cover?"),
                    ("payment", "Does this payment belong to the invoice?"),
                    ("cancellation", "What was cancelled here?"),
                    ("dismissed", "You left this purchase out before. Is it the same one?"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="statementrow",
            index=models.Index(fields=["shop", "approval_number"], name="statements__shop_id_1eabb7_idx"),
        ),
    ]

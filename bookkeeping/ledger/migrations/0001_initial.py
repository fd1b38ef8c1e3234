import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("shops", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("printed", "The printed total agreed with the rest of the receipt."),
                            ("item_sum", "No total was printed, so the sum of the items was booked."),
                            ("person", "A person checked this total."),
                        ],
                        max_length=20,
                    ),
                ),
                ("is_void", models.BooleanField(default=False)),
                ("is_sample", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("purchase", "Purchase"), ("refund", "Refund")], max_length=20, verbose_name="Kind"
                    ),
                ),
                ("total_krw", models.BigIntegerField(verbose_name="Total")),
                ("purchased_on", models.DateField(verbose_name="Date")),
                ("purchased_time", models.TimeField(blank=True, null=True, verbose_name="Time")),
                ("merchant", models.CharField(blank=True, max_length=200, verbose_name="Seller")),
                ("business_number", models.CharField(blank=True, max_length=10, verbose_name="Business number")),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("meal", "Meals"),
                            ("supplies", "Supplies"),
                            ("transport", "Transport"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                        verbose_name="Category",
                    ),
                ),
                ("supply_krw", models.BigIntegerField(blank=True, null=True, verbose_name="Supply value")),
                ("vat_krw", models.BigIntegerField(blank=True, null=True, verbose_name="VAT")),
                ("tax_free_krw", models.BigIntegerField(blank=True, null=True, verbose_name="VAT-exempt part")),
                (
                    "payment_method",
                    models.CharField(
                        blank=True,
                        choices=[("card", "Card"), ("cash", "Cash"), ("other", "Other")],
                        max_length=20,
                        verbose_name="Paid by",
                    ),
                ),
                (
                    "evidence",
                    models.CharField(
                        choices=[
                            ("plain", "Plain receipt"),
                            ("card_slip", "Card slip"),
                            ("cash_receipt", "Cash receipt (business)"),
                            ("personal_cash_receipt", "Cash receipt (personal)"),
                            ("tax_invoice", "Tax invoice"),
                            ("exempt_invoice", "Exempt invoice"),
                            ("delivery_note", "Delivery note"),
                        ],
                        max_length=30,
                        verbose_name="Evidence",
                    ),
                ),
                ("approval_number", models.CharField(blank=True, max_length=40, verbose_name="Approval number")),
                (
                    "original_approval_number",
                    models.CharField(blank=True, max_length=40, verbose_name="Original approval number"),
                ),
                ("card_last4", models.CharField(blank=True, max_length=4, verbose_name="Card's last four digits")),
                ("memo", models.CharField(blank=True, max_length=500, verbose_name="Memo")),
                ("lines", models.JSONField(blank=True, default=list, verbose_name="Items")),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="shops.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("posted", "Posted"),
                            ("corrected", "Corrected"),
                            ("voided", "Voided"),
                            ("restored", "Restored"),
                        ],
                        max_length=20,
                    ),
                ),
                ("values", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("reason", models.CharField(blank=True, max_length=200)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="ledger.entry"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["shop", "purchased_on"], name="ledger_entr_shop_id_859270_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["shop", "approval_number"], name="ledger_entr_shop_id_322138_idx"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "purchase"), ("total_krw__gte", 0)),
                    models.Q(("kind", "refund"), ("total_krw__lte", 0)),
                    _connector="OR",
                ),
                name="entry_sign_follows_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("entry", "number"), name="one_revision_a_number"),
        ),
    ]

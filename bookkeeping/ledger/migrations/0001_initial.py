import django.db.models.deletion
import django.db.models.expressions
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("shops", "0003_bookkeeper"),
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
                            ("statement", "This total came from an imported statement."),
                        ],
                        max_length=20,
                    ),
                ),
                ("is_void", models.BooleanField(default=False)),
                ("is_sample", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("purchase", "Purchase"),
                            ("refund", "Refund"),
                            ("asset", "Asset"),
                            ("sale", "Sale"),
                            ("sale_refund", "Cancelled sale"),
                        ],
                        max_length=20,
                        verbose_name="Kind",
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
                    "account",
                    models.CharField(
                        choices=[
                            ("sales", "매출액"),
                            ("other_income", "기타수입금액"),
                            ("goods", "상품매입"),
                            ("materials", "재료비매입"),
                            ("supplies", "소모품비"),
                            ("welfare", "복리후생비"),
                            ("entertainment", "기업업무추진비"),
                            ("vehicle", "차량유지비"),
                            ("travel", "여비교통비"),
                            ("rent", "임차료"),
                            ("wages", "급료"),
                            ("fees", "지급수수료"),
                            ("freight", "운반비"),
                            ("advertising", "광고선전비"),
                            ("utilities", "수도광열비"),
                            ("telecom", "통신비"),
                            ("insurance", "보험료"),
                            ("repairs", "수선비"),
                            ("taxes", "제세공과금"),
                            ("interest", "지급이자"),
                            ("donations", "기부금"),
                            ("other", "기타비용"),
                            ("equipment", "비품"),
                            ("fittings", "시설장치"),
                            ("car", "차량운반구"),
                            ("private", "Private spending"),
                        ],
                        default="other",
                        max_length=20,
                        verbose_name="Ledger account",
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("card", "Card sales"),
                            ("cash_receipt", "Cash-receipt sales"),
                            ("tax_invoice", "Tax-invoice sales"),
                            ("baemin", "배달의민족"),
                            ("coupang_eats", "쿠팡이츠"),
                            ("yogiyo", "요기요"),
                            ("ddangyo", "땡겨요"),
                            ("other_app", "Another delivery app"),
                            ("other", "Cash and other sales"),
                        ],
                        max_length=20,
                        verbose_name="Sales channel",
                    ),
                ),
                ("exempt_is_food", models.BooleanField(blank=True, null=True, verbose_name="The exempt part is food")),
                (
                    "vat_override",
                    models.CharField(
                        blank=True,
                        choices=[("deductible", "Deduct it"), ("not_deductible", "Do not deduct it")],
                        max_length=20,
                        verbose_name="Input VAT",
                    ),
                ),
                (
                    "hometax_vat",
                    models.CharField(
                        blank=True,
                        choices=[("deductible", "공제"), ("optional", "선택불공제"), ("barred", "당연불공제")],
                        max_length=20,
                        verbose_name="Hometax's view of the VAT",
                    ),
                ),
                (
                    "seller_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("corporation", "법인사업자"),
                            ("general", "일반과세자"),
                            ("simplified", "간이과세자"),
                            ("exempt", "면세사업자"),
                        ],
                        max_length=20,
                        verbose_name="Seller's tax type",
                    ),
                ),
                (
                    "covered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="covers",
                        to="ledger.entry",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "refund_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="refunds",
                        to="ledger.entry",
                        verbose_name="Refunded purchase",
                    ),
                ),
                (
                    "released_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="ledger.entry",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="shops.shop"
                    ),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="shops.vehicle",
                        verbose_name="Vehicle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClosedPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_on", models.DateField()),
                ("ends_on", models.DateField()),
                ("closed_at", models.DateTimeField(auto_now_add=True)),
                ("reopened_at", models.DateTimeField(null=True)),
                ("reason", models.CharField(blank=True, max_length=200)),
                (
                    "closed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "reopened_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="closed_periods", to="shops.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                (
                    "flow",
                    models.CharField(
                        choices=[
                            ("income", "Income"),
                            ("expense", "Expenses"),
                            ("asset", "Assets"),
                            ("private", "Private spending"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "account",
                    models.CharField(
                        choices=[
                            ("sales", "매출액"),
                            ("other_income", "기타수입금액"),
                            ("goods", "상품매입"),
                            ("materials", "재료비매입"),
                            ("supplies", "소모품비"),
                            ("welfare", "복리후생비"),
                            ("entertainment", "기업업무추진비"),
                            ("vehicle", "차량유지비"),
                            ("travel", "여비교통비"),
                            ("rent", "임차료"),
                            ("wages", "급료"),
                            ("fees", "지급수수료"),
                            ("freight", "운반비"),
                            ("advertising", "광고선전비"),
                            ("utilities", "수도광열비"),
                            ("telecom", "통신비"),
                            ("insurance", "보험료"),
                            ("repairs", "수선비"),
                            ("taxes", "제세공과금"),
                            ("interest", "지급이자"),
                            ("donations", "기부금"),
                            ("other", "기타비용"),
                            ("equipment", "비품"),
                            ("fittings", "시설장치"),
                            ("car", "차량운반구"),
                            ("private", "Private spending"),
                        ],
                        max_length=20,
                    ),
                ),
                ("total_krw", models.BigIntegerField()),
                ("supply_krw", models.BigIntegerField()),
                ("vat_krw", models.BigIntegerField()),
                ("exempt_krw", models.BigIntegerField()),
                ("other_krw", models.BigIntegerField()),
                ("is_food", models.BooleanField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("purchase", "Purchase"),
                            ("refund", "Refund"),
                            ("asset", "Asset"),
                            ("sale", "Sale"),
                            ("sale_refund", "Cancelled sale"),
                        ],
                        max_length=20,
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
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("card", "Card sales"),
                            ("cash_receipt", "Cash-receipt sales"),
                            ("tax_invoice", "Tax-invoice sales"),
                            ("baemin", "배달의민족"),
                            ("coupang_eats", "쿠팡이츠"),
                            ("yogiyo", "요기요"),
                            ("ddangyo", "땡겨요"),
                            ("other_app", "Another delivery app"),
                            ("other", "Cash and other sales"),
                        ],
                        max_length=20,
                    ),
                ),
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
                    ),
                ),
                (
                    "vat_override",
                    models.CharField(
                        blank=True,
                        choices=[("deductible", "Deduct it"), ("not_deductible", "Do not deduct it")],
                        max_length=20,
                    ),
                ),
                (
                    "hometax_vat",
                    models.CharField(
                        blank=True,
                        choices=[("deductible", "공제"), ("optional", "선택불공제"), ("barred", "당연불공제")],
                        max_length=20,
                    ),
                ),
                (
                    "seller_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("corporation", "법인사업자"),
                            ("general", "일반과세자"),
                            ("simplified", "간이과세자"),
                            ("exempt", "면세사업자"),
                        ],
                        max_length=20,
                    ),
                ),
                ("business_number", models.CharField(blank=True, max_length=10)),
                ("card_last4", models.CharField(blank=True, max_length=4)),
                ("is_sample", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="ledger.entry"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="parts",
                        to="shops.shop",
                    ),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="shops.vehicle",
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
        migrations.CreateModel(
            name="SellerRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("business_number", models.CharField(blank=True, max_length=10)),
                ("read_name", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "account",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("sales", "매출액"),
                            ("other_income", "기타수입금액"),
                            ("goods", "상품매입"),
                            ("materials", "재료비매입"),
                            ("supplies", "소모품비"),
                            ("welfare", "복리후생비"),
                            ("entertainment", "기업업무추진비"),
                            ("vehicle", "차량유지비"),
                            ("travel", "여비교통비"),
                            ("rent", "임차료"),
                            ("wages", "급료"),
                            ("fees", "지급수수료"),
                            ("freight", "운반비"),
                            ("advertising", "광고선전비"),
                            ("utilities", "수도광열비"),
                            ("telecom", "통신비"),
                            ("insurance", "보험료"),
                            ("repairs", "수선비"),
                            ("taxes", "제세공과금"),
                            ("interest", "지급이자"),
                            ("donations", "기부금"),
                            ("other", "기타비용"),
                            ("equipment", "비품"),
                            ("fittings", "시설장치"),
                            ("car", "차량운반구"),
                            ("private", "Private spending"),
                        ],
                        max_length=20,
                    ),
                ),
                ("sells_exempt_food", models.BooleanField(null=True)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seller_rules", to="shops.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DaySum",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("flow", models.CharField(max_length=10)),
                ("account", models.CharField(max_length=20)),
                ("kind", models.CharField(max_length=20)),
                ("evidence", models.CharField(max_length=30)),
                ("channel", models.CharField(max_length=20)),
                ("category", models.CharField(max_length=20)),
                ("vat_override", models.CharField(max_length=20)),
                ("hometax_vat", models.CharField(max_length=20)),
                ("seller_type", models.CharField(max_length=20)),
                ("is_food", models.BooleanField(null=True)),
                ("business_number", models.CharField(max_length=10)),
                ("total_krw", models.BigIntegerField()),
                ("supply_krw", models.BigIntegerField()),
                ("vat_krw", models.BigIntegerField()),
                ("exempt_krw", models.BigIntegerField()),
                ("other_krw", models.BigIntegerField()),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="shops.shop"
                    ),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="shops.vehicle",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["shop", "day"], name="sum_by_day")],
            },
        ),
        migrations.CreateModel(
            name="SearchText",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                ("own", models.TextField()),
                ("paper", models.TextField(default="")),
                (
                    "shop",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="shops.shop"),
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
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["shop", "business_number"], name="ledger_entr_shop_id_44cc16_idx"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind__in", ["purchase", "asset", "sale"]), ("total_krw__gte", 0)),
                    models.Q(("kind__in", ("refund", "sale_refund")), ("total_krw__lte", 0)),
                    _connector="OR",
                ),
                name="entry_sign_follows_kind",
            ),
        ),
        migrations.AddIndex(
            model_name="part",
            index=models.Index(
                fields=["shop", "day", "flow", "account", "is_sample", "total_krw", "vat_krw", "entry"],
                name="part_by_day",
            ),
        ),
        migrations.AddConstraint(
            model_name="part",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "total_krw",
                        django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    models.F("supply_krw"), "+", models.F("vat_krw")
                                ),
                                "+",
                                models.F("exempt_krw"),
                            ),
                            "+",
                            models.F("other_krw"),
                        ),
                    )
                ),
                name="part_adds_up",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("entry", "number"), name="one_revision_a_number"),
        ),
        migrations.AddConstraint(
            model_name="sellerrule",
            constraint=models.UniqueConstraint(
                condition=models.Q(("business_number", ""), _negated=True),
                fields=("shop", "business_number"),
                name="one_rule_a_number",
            ),
        ),
    ]

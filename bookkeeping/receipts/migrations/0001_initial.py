import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ledger", "0001_initial"),
        ("shops", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("engine", models.CharField(max_length=40)),
                ("reader", models.CharField(max_length=40)),
                ("schema_version", models.CharField(max_length=10)),
                ("decision", models.CharField(max_length=20)),
                ("document", models.JSONField()),
                ("findings", models.JSONField()),
                ("details", models.JSONField()),
                ("rotations", models.JSONField()),
                ("seconds", models.JSONField()),
                ("ocr_pages", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="Uploaded")),
                ("is_sample", models.BooleanField(default=False)),
                ("file", models.FileField(max_length=200, upload_to="")),
                ("name", models.CharField(max_length=255, verbose_name="File")),
                ("sha256", models.CharField(max_length=64)),
                ("media_type", models.CharField(max_length=50)),
                ("pages", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting to be read"),
                            ("reading", "Reading"),
                            ("posted", "In the ledger"),
                            ("confirm", "Needs a check"),
                            ("retake", "Needs a new photo"),
                            ("failed", "Could not be read"),
                        ],
                        default="queued",
                        max_length=20,
                        verbose_name="Status",
                    ),
                ),
                (
                    "closed_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("discarded", "Set aside"),
                            ("voided", "Entry voided"),
                            ("replaced", "Replaced by a new photo"),
                            ("split", "Split into parts"),
                        ],
                        max_length=20,
                        verbose_name="Closed as",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("queued", "Waiting to be read"),
                            ("reading", "Reading"),
                            ("posted", "In the ledger"),
                            ("confirm", "Needs a check"),
                            ("retake", "Needs a new photo"),
                            ("failed", "Could not be read"),
                        ],
                        max_length=20,
                    ),
                ),
                ("stored_findings", models.JSONField(default=list)),
                ("failure", models.CharField(blank=True, max_length=40)),
                ("failure_detail", models.TextField(blank=True)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("step", models.CharField(blank=True, max_length=20)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="receipts.receipt",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to="shops.shop",
                        verbose_name="Shop",
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="receipts.reading"
                    ),
                ),
            ],
            options={
                "verbose_name": "Receipt",
                "verbose_name_plural": "Review queue",
            },
        ),
        migrations.AddField(
            model_name="reading",
            name="receipt",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="readings", to="receipts.receipt"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="shops.shop"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="receipt",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="receipts", to="receipts.upload"
            ),
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "receipt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="posting",
                        serialize=False,
                        to="receipts.receipt",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="postings", to="ledger.entry"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(fields=["shop", "status"], name="receipts_re_shop_id_eba378_idx"),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(fields=["status", "due_at"], name="receipts_re_status_7410aa_idx"),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_as__in", ["discarded", "voided"]), _negated=True),
                fields=("shop", "sha256"),
                name="same_bytes_once",
            ),
        ),
    ]

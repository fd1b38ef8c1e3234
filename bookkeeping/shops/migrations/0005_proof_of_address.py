import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def mark_unproved(apps: Apps, schema_editor: object) -> None:
    """Nothing recorded who set a password, or who holds a link for one. Memberships stay as they are."""
    apps.get_model("shops", "User").objects.filter(is_staff=False).update(has_unproved_address=True)


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0004_dated_profile"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="is_from_staff",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="invitation",
            name="made_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="has_unproved_address",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_unproved, migrations.RunPython.noop),
    ]

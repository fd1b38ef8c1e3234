from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("statements", "0003_sort_evidence")]
    operations = [migrations.RemoveField(model_name="statementrow", name="filled")]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0005_proof_of_address"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="invitation",
            options={"verbose_name": "Invitation"},
        ),
        migrations.AlterField(
            model_name="invitation",
            name="email",
            field=models.EmailField(max_length=254, verbose_name="Email"),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.CharField(
                choices=[
                    ("owner", "Owner"),
                    ("employee", "Employee (uploads only)"),
                    ("accountant", "Accountant (reads only)"),
                    ("bookkeeper", "Bookkeeper (keeps the books)"),
                ],
                max_length=20,
                verbose_name="Role",
            ),
        ),
    ]

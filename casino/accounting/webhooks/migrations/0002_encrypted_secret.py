from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0001_initial")]

    operations = [
        migrations.RenameField(model_name="webhook", old_name="secret", new_name="encrypted_secret"),
        migrations.AlterField(model_name="webhook", name="encrypted_secret", field=models.TextField()),
    ]

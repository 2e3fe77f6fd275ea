from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0002_encrypted_secret")]

    operations = [migrations.RenameField("webhook", "rests_until", "paused_until")]

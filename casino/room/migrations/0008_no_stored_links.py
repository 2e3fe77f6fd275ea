from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("room", "0007_remarks"), ("players", "0006_old_links")]

    operations = [migrations.RemoveField(model_name="notice", name="secret_link")]

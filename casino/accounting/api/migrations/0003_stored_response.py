from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("api", "0002_keys_end_for_good"), ("room", "0007_remarks")]  # which uses the old name

    operations = [migrations.RenameModel("Answer", "StoredResponse")]

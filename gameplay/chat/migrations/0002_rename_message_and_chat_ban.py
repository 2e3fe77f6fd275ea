from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chat", "0001_initial")]

    operations = [
        migrations.RenameModel("Line", "Message"),
        migrations.RenameModel("Gag", "ChatBan"),
        migrations.AlterField(
            "chatban",
            "player",
            models.OneToOneField(
                settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="chat_ban", serialize=False
            ),
        ),
    ]

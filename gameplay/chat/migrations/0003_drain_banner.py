from typing import Any

from django.db import migrations


def find_banner(apps: Any, _: Any) -> None:
    """A room is usually drained while it is upgraded, and 0.1.0 knew the banner by its key."""
    banner = apps.get_model("chat", "Message").objects.filter(key__startswith="drain:").order_by("pk").last()
    apps.get_model("tables", "Drain").objects.update(banner_id=banner and banner.pk)


class Migration(migrations.Migration):
    dependencies = [("chat", "0002_rename_message_and_chat_ban"), ("tables", "0009_drain_banner")]

    operations = [migrations.RunPython(find_banner, migrations.RunPython.noop)]

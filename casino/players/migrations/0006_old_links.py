from typing import Any

from django.db import migrations
from django.utils import timezone


def queue_unsent_links(apps: Any, _: Any) -> None:
    """A link that has yet to be mailed still is, and is made afresh then."""
    LinkMail = apps.get_model("players", "LinkMail")
    waiting = apps.get_model("room", "Notice").objects.exclude(secret_link="").exclude(next_attempt_at=None)
    LinkMail.objects.bulk_create(
        LinkMail(
            player_id=notice.player_id,
            kind="confirmation" if notice.key.startswith("confirm:") else "first_password",
            key=notice.key,
            attempts=notice.attempts,
            next_attempt_at=notice.next_attempt_at,
        )
        for notice in waiting
    )
    waiting.update(next_attempt_at=None)


def revoke_invitations_of_former_staff(apps: Any, _: Any) -> None:
    now = timezone.now()
    usable = apps.get_model("players", "Invitation").objects.filter(used_by=None, revoked_at=None, expires_at__gt=now)
    usable.exclude(created_by__role__in=["manager", "floor"], created_by__status="active").update(revoked_at=now)


class Migration(migrations.Migration):
    dependencies = [("players", "0005_links"), ("room", "0004_secret_link")]

    operations = [
        migrations.RunPython(queue_unsent_links, migrations.RunPython.noop),
        migrations.RunPython(revoke_invitations_of_former_staff, migrations.RunPython.noop),
    ]

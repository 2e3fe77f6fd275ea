from django.conf import settings
from django.db import models

from casino.clock.fields import Timestamp
from tables.models import Table

MAX_LENGTH = 200


class Message(models.Model):
    """One with no author is the floor's, and one with no table is for the whole room."""

    key = models.CharField(max_length=120, unique=True)
    # Unchecked by the database, so that saying something takes no lock on the row that every action writes.
    table = models.ForeignKey(Table, models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    text = models.CharField(max_length=MAX_LENGTH)
    said_at = Timestamp()
    shown_until = models.DateTimeField(null=True, db_index=True, help_text="For an announcement's banner.")
    changed_at = Timestamp(db_index=True)

    def __str__(self) -> str:
        return f"Message {self.pk}"


class ChatBan(models.Model):
    """The floor has muted this player, at every table."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="chat_ban")
    since = Timestamp()

    def __str__(self) -> str:
        return f"Player {self.player_id} is muted"


class Mute(models.Model):
    """One player has chosen not to hear another, who is not told."""

    listener = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    speaker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["listener", "speaker"], name="one_mute_a_pair")]

    def __str__(self) -> str:
        return f"Player {self.listener_id} has muted {self.speaker_id}"

from django.db import models

from casino.clock import room_time
from casino.clock.fields import Timestamp
from casino.players.actors import Actor, Authorized
from casino.players.models import Player
from casino.players.roles import Can


class Scope(models.TextChoices):
    READ = "read", "Read the books, players and reports"
    PLAYERS = "players", "Create players"
    CASHIER = "cashier", "Deposit and withdraw"
    ADJUST = "adjust", "Promote, adjust and reverse"


class ApiKey(models.Model):
    """Only a hash of its secret is kept. It is never deleted, since receipts and the log refer to it."""

    name = models.TextField()
    request = models.UUIDField(unique=True)  # that made it, so that a re-post makes no second key
    hint = models.CharField(max_length=10)  # how the secret starts
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.JSONField()
    per_minute = models.PositiveIntegerField()
    owner = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    owner_access_changes = models.PositiveIntegerField(default=0, db_default=0)  # one more ends the key for good
    created_at = Timestamp()
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)  # to the minute

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"API key {self.pk}"

    @property
    def actor(self) -> Actor:
        return Authorized(person_id=self.owner_id, api_key_id=self.pk)

    @property
    def why_invalid(self) -> str:
        """Why it no longer works. Empty if it does."""
        if self.revoked_at:
            return "This key was revoked."
        if self.expires_at and self.expires_at <= room_time.now():
            return "This key has expired."
        if (owner := self.owner) and (
            owner.access_changes != self.owner_access_changes or not owner.can(Can.MANAGE_API_KEYS)
        ):
            return "This key ended when its maker stopped being an active manager."
        return ""


class StoredResponse(models.Model):
    """The response to a write, kept for its repeats. It holds no personal details."""

    digest = models.CharField(max_length=64, primary_key=True)  # of the API key's id and the Idempotency-Key
    fingerprint = models.CharField(max_length=64)  # of the request
    status = models.PositiveSmallIntegerField()
    body = models.TextField()

    def __str__(self) -> str:
        return self.digest

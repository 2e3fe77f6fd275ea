import base64
import secrets
from datetime import datetime
from hashlib import sha256

from django.db import models
from django.urls import reverse

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core import encryption
from casino.core.db.repeats import Repeatable
from casino.notifications.models import Event

PURPOSE = b"webhook secret"


def new_secret() -> str:
    """Encrypted, as it is stored."""
    return encryption.encrypt_text(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}", PURPOSE)


class Webhook(Repeatable, models.Model):
    """An outside address that is told of some kinds of event."""

    request = models.UUIDField(unique=True)  # that added it, so that a form posted twice adds one
    url = models.CharField(max_length=500)
    kinds = models.JSONField()
    encrypted_secret = models.TextField()
    created_at = Timestamp()
    why_off = models.CharField(max_length=100, blank=True)  # while it is off, its deliveries wait
    paused_until = Timestamp()  # after it gave no answer

    def __str__(self) -> str:
        return f"Webhook {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def secret(self) -> str:
        return encryption.decrypt_text(self.encrypted_secret, PURPOSE)

    @property
    def secret_version(self) -> str:
        """Tells one secret from the next, and gives neither away."""
        return sha256(self.secret.encode()).hexdigest()[:12]

    @property
    def event_labels(self) -> list[str]:
        return [Event.Kind(kind).label for kind in self.kinds]


class Delivery(Retried):
    """One event on its way to one webhook. Its body names people only by id."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=40)
    kind = models.CharField(max_length=40)
    body = models.TextField()
    created_at = Timestamp(db_index=True)

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return self.message_id

    @property
    def next_try_at(self) -> datetime | None:
        """None while nothing is to be sent. A webhook's pause holds back all its deliveries."""
        if self.next_attempt_at and not self.webhook.why_off:
            return max(self.next_attempt_at, self.webhook.paused_until)
        return None


class Attempt(models.Model):
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="log")
    at = Timestamp()
    outcome = models.CharField(max_length=200)
    milliseconds = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.outcome

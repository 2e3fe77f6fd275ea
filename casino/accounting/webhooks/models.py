import base64
import secrets

from django.db import models
from django.urls import reverse

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core import encryption
from casino.notifications.models import Event

PURPOSE = b"webhook secret"


def new_secret() -> str:
    """Encrypted, as it is stored."""
    return encryption.encrypt_text(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}", PURPOSE)


class Webhook(models.Model):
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


class Attempt(models.Model):
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="log")
    at = Timestamp()
    outcome = models.CharField(max_length=200)
    milliseconds = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.outcome

from datetime import datetime, timedelta

from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone

INVITATION_LIFE = timedelta(days=7)

# ASCII, so that no name can pass for another and both databases fold its case alike.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        "Use the letters A to Z and digits. After the first you may also use . _ and -",
    )
]


class Player(AbstractUser):
    """Anyone with an account, staff included. A manager is a superuser."""

    username = models.CharField(max_length=16, unique=True, validators=USERNAME_VALIDATORS)
    is_bot = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("username"), name="one_player_a_name", violation_error_message="That username is taken."
            )
        ]


def new_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(used_by=None, revoked_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that lets one person sign up."""

    token = models.CharField(max_length=32, unique=True)
    note = models.CharField(max_length=60, blank=True)
    created_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField(default=new_expiry)
    revoked_at = models.DateTimeField(null=True)
    used_by = models.OneToOneField(Player, models.PROTECT, null=True, related_name="invitation")

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

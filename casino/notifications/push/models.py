from datetime import datetime, timedelta

import msgspec
from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core import encryption
from casino.core.db.repeats import Repeatable
from casino.players.models import Player
from casino.players.roles import CAPABILITIES, Can

KEY_PURPOSE = b"push key"
ADDRESS_PURPOSE = b"push address"


class Topic(models.TextChoices):
    """What a person can choose to be pushed."""

    GAME = "game", "A game is starting"
    SEAT = "seat", "A seat is offered"
    TURN = "turn", "It is your turn, and the table is not on your screen"
    REQUEST = "request", "A request waits for you"
    SUMMARY = "summary", "The weekly summary"  # asked for on its own page


MUTABLE = [topic for topic in Topic if topic != Topic.SUMMARY]
FOR_STAFF = [Topic.REQUEST, Topic.SUMMARY]  # these call nobody to a game

# After this long a push is no news, unless its sender knows better.
LIFETIMES = {
    Topic.GAME: timedelta(minutes=30),
    Topic.SEAT: timedelta(minutes=10),
    Topic.TURN: timedelta(minutes=1),
    Topic.REQUEST: timedelta(hours=12),
    Topic.SUMMARY: timedelta(days=2),
}


class ServerKey(models.Model):
    """The room's VAPID key. A push service takes messages for a subscription only from the key that it was made for."""

    encrypted_key = models.TextField()

    def __str__(self) -> str:
        return "Push key"


class Address(msgspec.Struct, frozen=True):
    """As a browser gives it. The keys are in URL-safe base 64."""

    endpoint: str
    p256dh: str
    auth: str

    def encrypted(self) -> str:
        return encryption.encrypt_text(msgspec.json.encode(self).decode(), ADDRESS_PURPOSE)


class SubscriptionQuerySet(models.QuerySet["Subscription"]):
    def current(self) -> "SubscriptionQuerySet":
        """One ends when its player is signed out everywhere, and waits while they cannot sign in."""
        return self.filter(sign_outs=F("player__sign_outs"), player__status=Player.Status.ACTIVE)

    def wanting(self, topic: Topic, now: datetime) -> "SubscriptionQuerySet":
        """Nobody is called to a game during a break or an exclusion."""
        wanting = self.current().exclude(player__muted_topics__topic=topic)
        return wanting if topic in FOR_STAFF else wanting.exclude(Player.objects.is_restricted(now=now))


class Subscription(Repeatable, models.Model):
    """One browser on which a player has turned push on."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="push_subscriptions")
    digest = models.CharField(max_length=64, unique=True)  # of the endpoint
    encrypted_address = models.TextField()
    device = models.CharField(max_length=40)
    sign_outs = models.PositiveIntegerField()  # the player's count at the time
    created_at = Timestamp()
    paused_until = Timestamp()

    objects = SubscriptionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.device

    @property
    def address(self) -> Address:
        return msgspec.json.decode(encryption.decrypt_text(self.encrypted_address, ADDRESS_PURPOSE), type=Address)


class MutedTopic(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="muted_topics", db_index=False)
    topic = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "topic"], name="one_mute_a_topic")]

    def __str__(self) -> str:
        return self.topic


class AtScreen(models.Model):
    """A subscriber who has a table on their screen, and so needs no push for a turn."""

    LASTS = timedelta(seconds=40)  # a page that has lost its connection cannot say that it is hidden

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="at_screen")
    seen_at = Timestamp()

    def __str__(self) -> str:
        return f"Player {self.player_id}"


class PushQuerySet(models.QuerySet["Push"]):
    def still_wanted(self) -> "PushQuerySet":
        """Since one was queued, its player may have been signed out, barred or demoted, muted it or begun a break."""
        readers = [role for role, allowed in CAPABILITIES.items() if Can.READ_BOOKS in allowed]
        return self.filter(
            ~Exists(MutedTopic.objects.filter(player=OuterRef("subscription__player"), topic=OuterRef("topic"))),
            Q(topic__in=["", *FOR_STAFF]) | ~Player.objects.is_restricted("subscription__player"),
            ~Q(topic=Topic.SUMMARY) | Q(subscription__player__role__in=readers),
            subscription__sign_outs=F("subscription__player__sign_outs"),
            subscription__player__status=Player.Status.ACTIVE,
        )


class Push(Retried):
    """One message on its way to one browser."""

    # With a constraint, a subscription that ended just then would fail the sale or the deal that queued its push.
    subscription = models.ForeignKey(
        Subscription, models.CASCADE, related_name="pushes", db_index=False, db_constraint=False
    )
    key = models.CharField(max_length=120)
    topic = models.CharField(max_length=20, blank=True)  # a test has none
    text = models.TextField()
    link = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField(db_index=True)

    objects = PushQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "pushes"
        constraints = [models.UniqueConstraint(fields=["subscription", "key"], name="one_push_per_key")]
        indexes = [
            models.Index(fields=["expires_at"], condition=Q(next_attempt_at__isnull=False), name="unsent_pushes")
        ]

    def __str__(self) -> str:
        return self.key

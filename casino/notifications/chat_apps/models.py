import msgspec
from django.db import models
from django.urls import reverse

from casino.clock.fields import Timestamp
from casino.clock.retries import Retried
from casino.core import encryption
from casino.core.db.repeats import Repeatable

PURPOSE = b"chat address"


class News(models.TextChoices):
    """What a group chat can be told."""

    PUBLISHED = "published", "A game is published, changed or called off"
    SOON = "soon", "A game starts soon, with its seats left"
    CALL = "call", "A table calls for players"
    RESULTS = "results", "A tournament's results, with names and prizes"


class Address(msgspec.Struct, frozen=True):
    """Whoever has it can post to the chat."""

    url: str
    chat_id: str = ""  # Telegram's

    def encrypted(self) -> str:
        return encryption.encrypt_text(msgspec.json.encode(self).decode(), PURPOSE)


class GroupChat(Repeatable, models.Model):
    """A channel or a group, outside the room, to which it posts news."""

    class App(models.TextChoices):
        DISCORD = "discord"
        SLACK = "slack"
        TELEGRAM = "telegram"

    request = models.UUIDField(unique=True)  # that added it, so that a form posted twice adds one
    app = models.CharField(max_length=10, choices=App)
    name = models.CharField(max_length=40, blank=True)
    encrypted_address = models.TextField()
    news = models.JSONField()
    why_off = models.CharField(max_length=200, blank=True)  # its app refused it, and has taken no test since
    paused_until = Timestamp()

    def __str__(self) -> str:
        return f"{self.name} on {self.get_app_display()}" if self.name else self.get_app_display()

    def get_absolute_url(self) -> str:
        return reverse("group_chat", args=[self.pk])

    @property
    def address(self) -> Address:
        return msgspec.json.decode(encryption.decrypt_text(self.encrypted_address, PURPOSE), type=Address)


class Post(Retried):
    """One message on its way to one group chat. Its text is plain, and names players by mentions."""

    chat = models.ForeignKey(GroupChat, models.CASCADE, related_name="posts", db_index=False)
    key = models.CharField(max_length=120)
    text = models.TextField()
    link = models.CharField(max_length=200, blank=True)
    created_at = Timestamp()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat", "key"], name="one_post_per_key")]

    def __str__(self) -> str:
        return self.key

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.functions import Cast, Concat, Lower

from casino.clock.fields import Timestamp
from casino.core.db.triggers import AppendOnly
from casino.players.models import Player

from .actions import Action


class Remark(models.Model):
    """What a person typed on an append-only record. It is kept apart, so that closing an account can blank it."""

    about = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Remark {self.pk}"

    @classmethod
    def draft(cls, text: str) -> "Remark | None":
        return cls(text=text) if text else None

    @staticmethod
    def keep(*drafts: "Remark | None", about_id: int | None) -> None:
        """Call it before saving their record. `about_id` is the player whom the record is about."""
        for remark in filter(None, drafts):
            remark.about_id = about_id
            remark.save()


class LogEntry(AppendOnly):
    """One thing that staff did. `log.record` writes it, and refers to people only by id."""

    at = Timestamp(db_index=True)
    actor = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=80)  # an `Action`, which also says what kind of thing the target is
    target_id = models.CharField(max_length=40, blank=True)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    remark = models.ForeignKey(Remark, models.PROTECT, null=True, related_name="+", db_index=False)
    two_person = models.BooleanField(help_text="Whether the two-person rules were on.")
    search_text = models.GeneratedField(  # stored, so that a search need not convert every entry's values
        expression=Lower(Concat(Cast("before", models.TextField()), Cast("after", models.TextField()))),
        output_field=models.TextField(),
        db_persist=True,
    )

    class Meta:
        verbose_name_plural = "log entries"
        indexes = [  # a manager's lobby looks for one, and a room may have none
            models.Index(
                fields=["id"], condition=models.Q(action=Action.ROOM_BACKUP_DOWNLOADED.value), name="backup_downloads"
            )
        ]

    def __str__(self) -> str:
        return Action(self.action).label

    @property
    def why(self) -> str:
        return self.remark.text if self.remark else ""

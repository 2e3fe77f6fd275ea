from django.db import models

ONLY = 1


class Room(models.Model):
    """The room's own settings. There is one row at most, and the defaults stand until it is saved."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    name = models.CharField("room name", max_length=40, default="Steelwheel")
    open_signup = models.BooleanField(
        "open sign-up", default=False, help_text="Anyone who can reach the room may join without an invitation."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=ONLY), name="one_room")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Room":
        return cls.objects.first() or cls()

    @classmethod
    def change(cls, **settings: object) -> None:
        """Also locks the row until the caller's transaction ends."""
        cls.objects.update_or_create(pk=ONLY, defaults=settings)

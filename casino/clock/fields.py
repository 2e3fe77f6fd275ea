from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils import timezone

from . import room_time

if TYPE_CHECKING:
    Base = models.DateTimeField[datetime, datetime]
else:
    Base = models.DateTimeField


class Timestamp(Base):
    """A date and time that defaults to the room's. Migrations see only Django's own field and default."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options["default"] = room_time.now
        super().__init__(*args, **options)

    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.DateTimeField", args, options | {"default": timezone.now}

from django.core.exceptions import ValidationError
from django.db import models

from casino.core.db.repeats import Repeatable

from ..rules import levels as structures
from ..rules.levels import Level


def _whole_numbers(values: object) -> bool:
    return isinstance(values, list | tuple) and all(type(value) is int for value in values)


class Structure(Repeatable, models.Model):
    """A tournament takes a copy of the levels, so that changing them here never changes one that is published."""

    name = models.CharField(max_length=40, unique=True, error_messages={"unique": "A structure has that name."})
    rows = models.JSONField("levels", blank=True, help_text="Each is: ante, minimum bet, seconds, break, big bet.")

    def __str__(self) -> str:
        return self.name

    @property
    def levels(self) -> list[Level]:
        return [Level(*row) for row in self.rows]

    def clean(self) -> None:
        if not isinstance(self.rows, list) or not all(_whole_numbers(row) and 3 <= len(row) <= 5 for row in self.rows):
            raise ValidationError({"rows": "Each level is an ante, a minimum bet and a length, in whole numbers."})
        if problems := structures.problems(self.levels):
            raise ValidationError({"rows": problems})

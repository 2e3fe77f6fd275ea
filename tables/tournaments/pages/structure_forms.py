"""An ante structure as typed: a name, and any number of rows with the same four fields."""

from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from casino.core.http.forms import WholeNumberField
from tables.tournaments.rules import levels
from tables.tournaments.rules.levels import Level

FIRST_LEVEL = Level(25, 25, 600)


class MinutesField(forms.RegexField):
    """Typed in minutes, and cleaned to seconds."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def __init__(self, **options: Any) -> None:
        errors = {"invalid": "Type minutes, such as 10 or 2.5.", "required": "Give the level's length."}
        super().__init__(r"\A[0-9]{1,4}([.,][0-9]{1,2})?\Z", strip=True, error_messages=errors, **options)

    def clean(self, value: Any) -> int:
        return round(Decimal(super().clean(value).replace(",", ".") or 0) * 60)

    def prepare_value(self, value: Any) -> Any:
        return f"{round(value / 60, 2):g}" if isinstance(value, int) else value


class LevelForm(forms.Form):
    ante = WholeNumberField(error_messages={"required": "Give the level's ante."})
    min_bet = WholeNumberField(label="Minimum bet", required=False)
    seconds = MinutesField(label="Minutes")
    break_seconds = MinutesField(label="Break after, in minutes", required=False)

    def __init__(self, data: dict[str, str] | None = None, level: Level | None = None) -> None:
        initial = {name: value for name, value in level._asdict().items() if value} if level else {}
        super().__init__(data, initial=initial, auto_id=False, use_required_attribute=False)
        for field in self:
            field.field.widget.attrs["aria-label"] = field.label

    def level(self) -> Level:
        return Level(**self.cleaned_data | {"min_bet": self.cleaned_data["min_bet"] or self.cleaned_data["ante"]})


class StructureForm(forms.Form):
    name = forms.CharField(max_length=40)

    def __init__(self, data: QueryDict | None, name: str = "", given: list[Level] | None = None) -> None:
        super().__init__(data, initial={"name": name})
        typed = zip_longest(*map(data.getlist, Level._fields), fillvalue="") if data else ()
        self.rows = [LevelForm(dict(zip(Level._fields, row, strict=True))) for row in typed if "".join(row).strip()]
        self.rows = self.rows or [LevelForm(level=level) for level in given or [FIRST_LEVEL]]

    def clean(self) -> None:
        if not (found := self.levels()):
            raise ValidationError("Check the marked levels." if self.rows[0].is_bound else "Give at least one level.")
        if len(found) > levels.MAX_LEVELS:
            raise ValidationError(levels.problems(found))
        self.cleaned_data["levels"] = found

    def levels(self) -> list[Level]:
        """None at all if any is faulty. Each fault is marked on its own row."""
        if not all(row.is_valid() for row in self.rows):
            return []
        found, marked = [row.level() for row in self.rows], 0
        for number, row in enumerate(self.rows[: levels.MAX_LEVELS], 1):
            for problem in levels.problems(found[:number])[marked:]:
                row.add_error(None, problem)
                marked += 1
        return [] if marked else found

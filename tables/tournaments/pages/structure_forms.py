"""An ante structure as typed: a name, and any number of rows with the same fields."""

from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property

from casino.core import formats
from casino.core.http.edit_forms import Change, EditForm, Inputs, Values, as_inputs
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
        return formats.minutes(value) if isinstance(value, int) else value


class LevelForm(forms.Form):
    ante = WholeNumberField(error_messages={"required": "Give the level's ante."})
    min_bet = WholeNumberField(label="Minimum bet", required=False)
    big_bet = WholeNumberField(required=False)
    seconds = MinutesField(label="Minutes")
    break_seconds = MinutesField(label="Break after, in minutes", required=False)

    def __init__(self, data: dict[str, str] | None = None, level: Level | None = None) -> None:
        initial = {name: value for name, value in level._asdict().items() if value} if level else {}
        super().__init__(data, initial=initial, auto_id=False, use_required_attribute=False)
        for field in self:
            field.field.widget.attrs["aria-label"] = field.label

    def level(self) -> Level:
        typed = self.cleaned_data
        return Level(**typed | {"min_bet": typed["min_bet"] or typed["ante"], "big_bet": typed["big_bet"] or 0})


def _typed_rows(inputs: MultiValueDict[str, str]) -> list[LevelForm]:
    typed = zip_longest(*map(inputs.getlist, Level._fields), fillvalue="")
    return [LevelForm(dict(zip(Level._fields, row, strict=True))) for row in typed if "".join(row).strip()]


class StructureForm(EditForm, forms.Form):
    """A stale page compares the levels as one value, since a row that is added renumbers the rest."""

    name = forms.CharField(max_length=40)

    def __init__(self, data: QueryDict | None, name: str = "", given: list[Level] | None = None) -> None:
        super().__init__(data, initial={"name": name})
        self.is_new = not name
        self.given = [LevelForm(level=level) for level in given or [FIRST_LEVEL]]

    @cached_property
    def rows(self) -> list[LevelForm]:
        return _typed_rows(self.inputs()) or self.given

    @property
    def has_big_bets(self) -> bool:
        return any(row["big_bet"].value() for row in self.rows)

    def stored_inputs(self) -> Inputs:
        columns = {name: [as_inputs(row[name])[0] for row in self.given] for name in Level._fields}
        return super().stored_inputs() | columns

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        found = [row.level() if row.is_valid() else None for row in _typed_rows(inputs)]
        return super().values_of(inputs) | {"levels": found}

    def inputs_for(self, name: str) -> list[str]:
        return list(Level._fields) if name == "levels" else super().inputs_for(name)

    def describe(self, name: str, was: Any, now: Any, typed: Any) -> list[Change]:
        if name != "levels":
            return super().describe(name, was, now, typed)
        contested = typed not in (was, now)
        return [
            Change(
                f"Level {number}", _in_words(old), _in_words(new), _in_words(own) if contested and own != new else ""
            )
            for number, (old, new, own) in enumerate(zip_longest(was, now, typed), 1)
            if old != new
        ]

    def clean(self) -> None:
        if not (found := self.levels()):
            raise ValidationError("Check the marked levels." if self.rows[0].is_bound else "Give at least one level.")
        if len(found) > levels.MAX_LEVELS:
            raise ValidationError(levels.problems(found, formats.number))
        self.cleaned_data["levels"] = found

    def levels(self) -> list[Level]:
        """None at all if any is faulty. Each fault is marked on its own row."""
        if not all(row.is_valid() for row in self.rows):
            return []
        found, marked = [row.level() for row in self.rows], 0
        for number, row in enumerate(self.rows[: levels.MAX_LEVELS], 1):
            for problem in levels.problems(found[:number], formats.number)[marked:]:
                row.add_error(None, problem)
                marked += 1
        return [] if marked else found


def _in_words(level: Level | None) -> str:
    if not level:
        return "none"
    pause = f" and a break of {formats.minutes(level.break_seconds)}" if level.break_seconds else ""
    bets = "/".join(map(formats.number, level.bets))
    return f"{formats.number(level.ante)} / {bets} for {formats.minutes(level.seconds)} minutes{pause}"

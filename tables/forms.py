from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.datastructures import MultiValueDict

from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import PercentageField, WholeNumberField
from gameplay.engine import FIXED_LIMIT, NO_LIMIT

from .drop_field import ScheduleField
from .models import LIMIT_NAMES, Table

USUALLY_NONE = ("rake_cap", "drop_before_draw")


class LimitField(forms.ChoiceField):
    widget = forms.RadioSelect

    def to_python(self, value: Any) -> str:
        return str(value or NO_LIMIT.code)


def form_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    if field.name == "rake_basis_points":
        most = next(each.limit_value for each in field.validators if isinstance(each, MaxValueValidator))
        return PercentageField(
            label="Rake",
            initial=0,
            required=False,
            help_text="Of each pot that reaches the draw.",
            validators=[MaxValueValidator(most, f"The rake can be at most {most / 100:g}%%.")],
        )
    if field.name == "drops":
        return ScheduleField(
            label="Drop, by the players dealt in", required=False, help_text="An empty box is as the one before it."
        )
    if field.name == "game":
        return field.formfield(widget=forms.RadioSelect)
    if field.name == "limit":
        return LimitField(label="Limit", choices=LIMIT_NAMES, initial=field.default, required=False)
    if isinstance(field, models.IntegerField):
        return field.formfield(form_class=WholeNumberField)
    return field.formfield(**options)


class TableSettingsForm(EditForm, forms.Form):
    """Parses what was typed. The services validate the stakes."""

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        unset = {"min_buy_in": None, "max_buy_in": None, "big_bet": None}
        super().__init__(data, initial=_following_the_ante(initial) if initial else unset)
        self.is_new = not initial
        self.fields.update(forms.fields_for_model(Table, exclude=["id"], formfield_callback=form_field))
        self.fields["rake_cap"].required = False

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        values = _following_the_ante(super().values_of(inputs))
        return values | {name: values[name] or 0 for name in USUALLY_NONE}

    def clean(self) -> None:
        self.cleaned_data |= {name: self.cleaned_data.get(name) or 0 for name in (*USUALLY_NONE, "big_bet")}

    @property
    def has_drop(self) -> bool:
        return any(self["drops"].value() or ()) or bool(self["drops"].errors or self["drop_before_draw"].errors)


def _following_the_ante(values: Values) -> Values:
    """Leaves the bets empty where they are the usual ones, so that they follow a new ante."""
    small, big = values["min_bet"] or values["ante"], values["big_bet"]
    is_usual = values["limit"] != FIXED_LIMIT.code or not big or (isinstance(small, int) and big == 2 * small)
    return values | {"min_bet": None if small == values["ante"] else small, "big_bet": None if is_usual else big}

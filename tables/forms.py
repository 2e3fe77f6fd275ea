from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.datastructures import MultiValueDict

from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import PercentageField, WholeNumberField

from .models import Table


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
    if field.name == "game":
        return field.formfield(widget=forms.RadioSelect)
    if isinstance(field, models.IntegerField):
        return field.formfield(form_class=WholeNumberField)
    return field.formfield(**options)


class TableSettingsForm(EditForm, forms.Form):
    """Parses what was typed. The services validate the stakes."""

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        if initial and initial.get("min_bet") == initial.get("ante"):
            initial = initial | {"min_bet": None}  # so that it follows a new ante
        super().__init__(data, initial=initial)
        self.is_new = not initial
        self.fields.update(forms.fields_for_model(Table, exclude=["id"], formfield_callback=form_field))
        self.fields["rake_cap"].required = False

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        values = super().values_of(inputs)
        min_bet = None if values["min_bet"] == values["ante"] else values["min_bet"]
        return values | {"min_bet": min_bet, "rake_cap": values["rake_cap"] or 0}

    def clean_rake_cap(self) -> int:
        return self.cleaned_data["rake_cap"] or 0

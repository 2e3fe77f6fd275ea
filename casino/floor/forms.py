from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models

from casino.room.forms import PercentageField, WholeNumberField
from tables.models import Table


def _form_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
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


class TableForm(forms.Form):
    """Reads what was typed. The services judge the stakes."""

    def __init__(self, data: Any, table: Table | None) -> None:
        initial = forms.model_to_dict(table) if table else {}
        if table and table.min_bet == table.ante:
            initial["min_bet"] = None  # so that it follows a new ante
        super().__init__(data, initial=initial)
        self.fields.update(forms.fields_for_model(Table, exclude=["id"], formfield_callback=_form_field))
        self.fields["rake_cap"].required = False

    def clean_name(self) -> str:
        """Players tell tables apart by name. This also stops a re-post from opening a second one."""
        name: str = self.cleaned_data["name"]
        namesakes = Table.objects.filter(name=name).exclude(status=Table.Status.CLOSED)
        if "name" in self.changed_data and namesakes.exists():
            raise ValidationError("A table with that name is already open.")
        return name

    def clean_rake_cap(self) -> int:
        return self.cleaned_data["rake_cap"] or 0

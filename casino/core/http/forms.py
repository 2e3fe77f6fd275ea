"""What the forms of every app share. Numbers are read as people type them, and never guessed."""

import re
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django import forms
from django.core.exceptions import ValidationError

WHOLE_NUMBER = re.compile(r"[0-9]{1,15}|[1-9][0-9]{0,2}([,\s][0-9]{3}){1,4}")
PERCENTAGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?|[.,][0-9]{1,2})\s*%?")


class WholeNumberField(forms.IntegerField):
    """Django's own field reads "1.000" as 1, where half the world means a thousand."""

    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"})

    def to_python(self, value: Any) -> int | None:
        text = "" if value is None else str(value).strip()
        if not text:
            return None
        if not WHOLE_NUMBER.fullmatch(text):
            raise ValidationError("Type a whole number with no point or sign, such as 1500 or 1,500.")
        return int(re.sub(r"\D", "", text))

    def prepare_value(self, value: Any) -> Any:
        return f"{value:,}" if isinstance(value, int) else value


class PercentageField(forms.Field):
    """Typed as a percentage, and cleaned to basis points. Empty is none."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> int:
        if not (match := PERCENTAGE.fullmatch((value or "").strip() or "0")):
            raise ValidationError("Type a percentage with at most two decimals, such as 5 or 2.5.")
        return int(Decimal(match[1].replace(",", ".")) * 100)

    def prepare_value(self, value: Any) -> Any:
        return f"{value / 100:g}" if isinstance(value, int) else value


class DayField(forms.DateField):
    """Only as a date picker sends it, since 01/02 is two different days."""

    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]


class OnceForm(forms.Form):
    """`key` names the request, so that a double click or a re-post takes effect once."""

    key = forms.UUIDField(
        initial=uuid4,
        widget=forms.HiddenInput,
        error_messages=dict.fromkeys(["required", "invalid"], "The form was incomplete. Reload the page."),
    )


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=100)

    def terms(self) -> dict[str, Any]:
        """The filters that are valid. The page shows the others' errors."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

"""What the forms of every app share. Numbers are read as people type them, and never guessed."""

import re
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django import forms
from django.core.exceptions import ValidationError

from casino.core import formats
from casino.core.formats import locales

CASH = re.compile(r"(?P<whole>.+?)(?:[.,](?P<cents>[0-9]{1,2}))?", re.DOTALL)
PERCENTAGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?|[.,][0-9]{1,2})\s*%?")


class WholeNumberField(forms.IntegerField):
    """Django's own field reads "1.000" as 1, where half the world means a thousand."""

    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"})

    def to_python(self, value: Any) -> int | None:
        text = "" if value is None else str(value).strip()
        if not text:
            return None
        if (whole := formats.active().read_whole(text)) is None:
            raise ValidationError(
                f"Type a whole number with no decimals or sign, such as 1500 or {formats.number(1500)}."
            )
        return whole

    def prepare_value(self, value: Any) -> Any:
        return formats.number(value) if isinstance(value, int) else value


class CashField(forms.DecimalField):
    """One or two digits after a point or a comma are decimals in any locale. Three are thousands, or are refused."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off", "data-cash": True})

    def to_python(self, value: Any) -> Any:
        if isinstance(value, Decimal):
            return value
        if not (match := CASH.fullmatch((value or "").strip())):
            return None
        if (whole := formats.active().read_whole(match["whole"])) is None:
            examples = f"1250 or {formats.number(Decimal('1250.50'))}"
            raise ValidationError(
                f"Type an amount with no sign or symbol, and two decimals at most, such as {examples}."
            )
        return Decimal(f"{whole}.{match['cents'] or '':0<2}")

    def prepare_value(self, value: Any) -> Any:
        return formats.number(value) if isinstance(value, Decimal) else value


class PercentageField(forms.Field):
    """Typed as a percentage, and cleaned to basis points. Empty is none."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> int:
        if not (match := PERCENTAGE.fullmatch((value or "").strip() or "0")):
            raise ValidationError(f"Type a percentage with at most two decimals, such as 5 or {formats.number(2.5)}.")
        return int(Decimal(match[1].replace(",", ".")) * 100)

    def prepare_value(self, value: Any) -> Any:
        return formats.number(Decimal(value) / 100) if isinstance(value, int) else value


class LocaleField(forms.ChoiceField):
    def __init__(self, *, blank: str = "", **options: Any) -> None:
        """`blank` words the choice of none."""
        first = [("", blank)] if blank else []
        super().__init__(
            label="Formats", required=not blank, choices=lambda: [*first, *locales.names().items()], **options
        )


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

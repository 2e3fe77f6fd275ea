"""A confirmation that moves chips carries the terms that were shown, and is refused if they no longer hold."""

from typing import Any

import msgspec
from django import forms
from django.core.exceptions import ValidationError

from .errors import Refused

Terms = dict[str, int | str | list[list[int]]]

INCOMPLETE = "The form was incomplete. Reload the page."


def require_unchanged(shown: Terms | None, current: Terms, in_words: str) -> None:
    """Refuses if the terms have changed. Hold the lock that guards them. `shown` is None if nothing was shown."""
    if shown is not None and shown != current:
        raise Refused(f"The terms have changed since you saw them, so nothing was done. {in_words}")


def as_json(terms: Terms) -> str:
    return msgspec.json.encode(terms).decode()


class TermsField(forms.Field):
    """Put its value on the button that shows the price, since a live page can change while a dialog is open."""

    widget = forms.HiddenInput

    def to_python(self, value: Any) -> Terms:
        try:
            return msgspec.json.decode(value or "", type=Terms)
        except msgspec.DecodeError:
            raise ValidationError(INCOMPLETE) from None


class TermsForm(forms.Form):
    shown = TermsField(error_messages={"required": INCOMPLETE})

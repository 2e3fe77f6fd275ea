from datetime import time
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.utils.crypto import constant_time_compare
from django.utils.datastructures import MultiValueDict

from casino.core import formats
from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import CashField, LocaleField, WholeNumberField
from casino.membership.pages.forms import AS_TYPED, SignupForm
from casino.membership.services import setup_code
from casino.room.models import Room

from .services import fixed_settings


class CapitalsField(forms.CharField):
    widget = forms.TextInput({"autocapitalize": "characters"})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").upper()


class AdminForm(EditForm, forms.ModelForm[Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_new = self.instance.pk is None


class RoomForm(EditForm, forms.ModelForm[Room]):
    locale = LocaleField(help_text="Of dates, times and money in mail, pushes and notices. Pages follow their reader.")

    class Meta:
        model = Room
        fields = [
            *("name", "kind", "signup", "time_zone", "locale", "day_ends_hour", "currency", "chip_value"),
            *("approval_threshold", "limit_wait_hours", "two_person"),
        ]
        field_classes = {
            "currency": CapitalsField,
            "chip_value": CashField,
            "approval_threshold": WholeNumberField,
            "limit_wait_hours": WholeNumberField,
        }
        widgets = {"kind": forms.RadioSelect}
        help_texts = {
            "time_zone": "Games on the planner keep their zone until you edit and save each.",
            **dict.fromkeys(["currency", "chip_value"], "Fixed once the books have entries."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hours = cast(forms.ChoiceField, self.fields["day_ends_hour"])
        hours.choices = [(hour, formats.when(time(hour))) for hour in range(24)]
        for name in fixed_settings():
            self.fields[name].disabled = True
        if self.instance.is_club:
            self.initial["two_person"] = True  # shown once "A staffed room" is chosen

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        values = super().values_of(inputs)
        return values | {"two_person": values["two_person"] and values["kind"] != Room.Kind.CLUB}

    def inputs_for(self, name: str) -> list[str]:
        """A club's page hides the two-person rules, so they follow a kind that was changed elsewhere."""
        return [name, "two_person"] if name == "kind" else [name]


class SetupForm(SignupForm):
    """The room's first settings, as `RoomForm` takes them, and its manager's account."""

    SETTINGS = ("name", "kind", "currency", "chip_value")

    code = forms.CharField(
        label="Setup code",
        help_text="The terminal that runs the server shows a link. The code is the part after “code=”.",
        widget=forms.TextInput({"autocomplete": "off"} | AS_TYPED),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        room = RoomForm(instance=Room.current())
        self.fields |= {name: room.fields[name] for name in self.SETTINGS}
        self.initial = {**room.initial, "name": "", "kind": Room.Kind.CLUB, **self.initial}
        self.fields["currency"].help_text = self.fields["chip_value"].help_text = ""
        if self._is_right(self["code"].value() or ""):
            self.fields["code"].widget = forms.HiddenInput()

    def clean_code(self) -> str:
        if not self._is_right(self.cleaned_data["code"]):
            raise ValidationError("That is not the code in the server's terminal.")
        return setup_code()

    @staticmethod
    def _is_right(code: str) -> bool:
        return constant_time_compare(code.strip().lower(), setup_code())

from typing import Any

from django import forms

from casino.core.http.forms import OnceForm, SearchForm, WholeNumberField
from casino.membership.forms import AS_TYPED
from casino.players.models import Player
from casino.players.roles import Role
from casino.players.selectors import people
from casino.room.models import Room

from .settings import fixed_settings


class RoomForm(forms.ModelForm[Room]):
    class Meta:
        model = Room
        fields = [
            *("name", "signup", "time_zone", "day_ends_hour", "currency", "chip_value"),
            *("approval_threshold", "limit_wait_hours", "two_person"),
        ]
        field_classes = {"approval_threshold": WholeNumberField, "limit_wait_hours": WholeNumberField}
        widgets = {"chip_value": forms.TextInput({"inputmode": "decimal"})}
        help_texts = dict.fromkeys(["currency", "chip_value"], "Fixed once the books have entries.")
        error_messages = {"chip_value": {"invalid": "Type an amount with a point, such as 1 or 0.25."}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in fixed_settings():
            self.fields[name].disabled = True

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()


class PlayerFilter(SearchForm):
    status = forms.ChoiceField(
        required=False,
        choices=[("", "All open accounts"), *Player.Status.choices],
        widget=forms.Select({"aria-label": "Status"}),
    )


class LogFilter(SearchForm):
    player = forms.IntegerField(required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput)
    since = forms.DateField(required=False, input_formats=["%Y-%m-%d"], widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"], widget=forms.DateInput({"type": "date"}))


class ReasonForm(forms.Form):
    why = forms.CharField(
        label="Reason", required=False, max_length=300, help_text="Kept in the staff log for good. Leave names out."
    )


class StatusForm(ReasonForm):
    status = forms.ChoiceField(choices=Player.Status.choices)


class RoleForm(ReasonForm):
    username = forms.CharField(max_length=16, widget=forms.TextInput({"autocomplete": "off"} | AS_TYPED))
    role = forms.ChoiceField(required=False, choices=[*Role.choices, ("", "No role")], initial=Role.FLOOR)
    field_order = ["username", "role", "why"]

    def clean_username(self) -> Player:
        if player := people().filter(username__iexact=self.cleaned_data["username"]).first():
            return player
        raise forms.ValidationError("Nobody has that username. Invite them as a player first.")


class IdForm(forms.Form):
    name = forms.CharField(required=False, strip=False)  # as the page showed it


class NoteForm(OnceForm):
    text = forms.CharField(label="Add a note", max_length=2000, widget=forms.Textarea({"rows": 2}))

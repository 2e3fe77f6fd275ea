from django import forms

from casino.core.http.forms import OnceForm, SearchForm
from casino.membership.pages.forms import AS_TYPED
from casino.players.models import Player
from casino.players.roles import Role
from casino.players.selectors import people


class PlayerFilter(SearchForm):
    status = forms.ChoiceField(
        required=False,
        choices=[("", "All open accounts"), *Player.Status.choices],
        widget=forms.Select({"aria-label": "Status"}),
    )


class ReasonForm(forms.Form):
    why = forms.CharField(
        label="Reason", required=False, max_length=300, help_text="For the staff log. Name nobody else."
    )


class ClosingForm(ReasonForm):
    shown = forms.ChoiceField(required=False, choices=Player.Status.choices)  # the status that the page showed


class StatusForm(ClosingForm):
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

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from casino.clock import room_time
from casino.core import formats
from casino.core.http.forms import DayField, OnceForm, WholeNumberField
from casino.membership.services import INVITATION_LIFE
from casino.room.models import Room
from tables.schedule.selectors import Listing

from . import selectors

LONGEST = timedelta(days=3660)


class InvitationForm(OnceForm):
    note = forms.CharField(
        label="Who is it for?", required=False, max_length=60, help_text="Optional. Only staff see this."
    )
    leads_to = forms.ChoiceField(
        required=False,
        help_text="Whoever has the link sees this game's name, time and stakes.",
        error_messages={"invalid_choice": "That game is now over or off. Choose another."},
    )
    max_uses = WholeNumberField(
        label="People, at most", required=False, min_value=1, max_value=100_000, help_text="Empty for any number."
    )
    last_day = DayField(required=False, help_text="Empty for no end.")
    needs_approval = forms.BooleanField(
        label="Approve each person",
        required=False,
        help_text="Otherwise anyone who has the link is in at once, and can use any credit that everyone has.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """A staffed room starts from a link for one person. A club's is for all, so it needs approval."""
        super().__init__(*args, **kwargs)
        self.games = selectors.choices()
        games = [(value, _in_words(selectors.as_shown(game))) for value, game in self.games.items()]
        self.fields["leads_to"].choices = [("", "The lobby"), *games]  # type: ignore[attr-defined]
        if Room.current().is_club:
            self.initial = {"leads_to": next(iter(self.games), ""), "needs_approval": True} | dict(self.initial)
        else:
            self.initial = {"max_uses": 1, "last_day": room_time.today() + INVITATION_LIFE} | dict(self.initial)

    def clean_last_day(self) -> date | None:
        day: date | None = self.cleaned_data["last_day"]
        if day and not timedelta() <= day - room_time.today() <= LONGEST:
            raise ValidationError("Choose a day from today to ten years from now, or leave it empty.")
        return day

    def terms(self) -> dict[str, Any]:
        """As `services.invite` takes them."""
        data = self.cleaned_data
        day = data["last_day"]
        return {name: data[name] for name in ("note", "max_uses", "needs_approval")} | {
            "key": data["key"].hex,
            "leads_to": self.games.get(data["leads_to"]),
            "expires_at": day and timezone.make_aware(datetime.combine(day, time(23, 59, 59))),
        }


def _in_words(listing: Listing) -> str:
    return f"{listing}, {formats.when(listing.starts_at, 'short_day, time')}" if listing.starts_at else str(listing)


class ApprovalForm(forms.Form):
    players = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": "Tick at least one person."})

    def clean_players(self) -> list[int]:
        return list(map(forms.IntegerField(min_value=1, max_value=2**62).clean, self.cleaned_data["players"]))

from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from casino.core.http.forms import DayField, SearchForm, WholeNumberField
from gameplay.models import Dispute, HandPlayer
from tables.models import GAME_NAMES, Table

MAX_TEXT = 1000
YEARS = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
RESULTS = [("up", "Made a profit"), ("down", "Made a loss"), ("showdown", "Showdown"), *HandPlayer.Outcome.choices]


def words(label: str) -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_TEXT, widget=forms.Textarea({"rows": 4}))


class ResultFilter(SearchForm):
    """Chips of different kinds do not add up, so results are for one kind at a time."""

    kind = forms.ChoiceField(label="Play", required=False, choices=Table.Kind.choices)
    game = forms.ChoiceField(required=False, choices=[("", "Both games"), *GAME_NAMES.items()])
    since = DayField(label="From", required=False, validators=YEARS)
    until = DayField(label="To", required=False, validators=YEARS)


class HandFilter(ResultFilter):
    kind = forms.ChoiceField(label="Play", required=False, choices=[("", "All kinds"), *Table.Kind.choices])
    result = forms.ChoiceField(required=False, choices=[("", "Any result"), *RESULTS])

    field_order = ["kind", "game", "result"]


class DeckFilter(SearchForm):
    number = WholeNumberField(label="Hand number", required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["number"].widget.attrs |= {"placeholder": "Hand number", "aria-label": "Hand number"}


class ComplaintForm(forms.Form):
    complaint = words("What went wrong?")


class RulingForm(forms.Form):
    verdict = forms.ChoiceField(choices=Dispute.Verdict.choices, widget=forms.RadioSelect)
    ruling = words("Your reasons, which the player will read")

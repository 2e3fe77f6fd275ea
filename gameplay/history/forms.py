from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from casino.core.http.forms import DayField, SearchForm, WholeNumberField
from casino.ledger.services import MAX_AMOUNT
from gameplay.models import Dispute, HandPlayer
from tables.models import GAME_NAMES, Table

MAX_TEXT = 1000
YEARS = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
RESULTS = [("up", "Made a profit"), ("down", "Made a loss"), ("showdown", "Showdown"), *HandPlayer.Outcome.choices]


def words(label: str) -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_TEXT, widget=forms.Textarea({"rows": 3}))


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
    verdict = forms.ChoiceField(
        choices=Dispute.Verdict.choices, widget=forms.RadioSelect, error_messages={"required": "Choose a verdict."}
    )
    ruling = words("Your reasons, which the player will read")
    chips = WholeNumberField(label="Compensation, if upheld", required=False, max_value=MAX_AMOUNT)
    read = forms.IntegerField(required=False, widget=forms.HiddenInput)


class CompensationForm(forms.Form):
    chips = WholeNumberField(label="Compensation", min_value=1, max_value=MAX_AMOUNT)
    earlier = forms.IntegerField(min_value=0, widget=forms.HiddenInput)

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms

from casino.accounting.reports.periods import DAY, problem_with
from casino.core.http.edit_forms import EditForm
from casino.core.http.forms import DayField

from .window import MOST_DAYS, Window

INVALID = {"invalid": "Give a date as 2027-01-31."}


class WindowForm(forms.Form):
    """The same two dates as a report takes."""

    since = DayField(label="From", required=False, error_messages=INVALID)
    until = DayField(label="To", required=False, error_messages=INVALID)

    def __init__(self, data: Mapping[str, Any], began: date, today: date) -> None:
        super().__init__(dict(data.items()))
        self.began, self.today = began, today

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if self.errors or not (since or until):
            return {}
        until = until or self.today
        since = since or min(self.began, until)
        if problem := problem_with(since, min(until, self.today), self.today):  # it may end in the future
            self.add_error("since", problem)
        elif (until - since).days >= MOST_DAYS:
            self.add_error("since", "The overview covers a year at most.")
        return {"since": since, "until": until}

    def window(self) -> Window:
        """With no good dates, the week of the last closed day: a week that began this morning has nothing to tell."""
        if self.is_valid() and self.cleaned_data:
            window = Window.between(self.cleaned_data["since"], self.cleaned_data["until"], self.today)
        else:
            window = Window.weeks(max(self.today - DAY, self.began), self.today)
        self.data = dict(zip(self.fields, window.dates, strict=True))
        return window


class SummaryForm(EditForm, forms.Form):
    ways = forms.MultipleChoiceField(
        label="Send it to me",
        choices=[("mail", "By mail"), ("push", "By push")],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

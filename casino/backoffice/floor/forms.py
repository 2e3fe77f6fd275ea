from typing import Any

from django import forms

from casino.core.http.forms import OnceForm, SearchForm
from gameplay.chat.announcements import UNTIL_TAKEN_DOWN
from gameplay.chat.models import MAX_LENGTH
from tables.forms import TableSettingsForm
from tables.models import Table


class TableForm(TableSettingsForm):
    def __init__(self, data: Any, table: Table | None) -> None:
        super().__init__(data, forms.model_to_dict(table) if table else {})
        self.fields["why"] = forms.CharField(label="Reason, for the log", required=False, max_length=300)


class FloorFilter(SearchForm):
    show = forms.ChoiceField(choices=[("closed", "Closed")], required=False)


class ChartFilter(SearchForm):
    PERIODS = [(7, "Week"), (30, "Month"), (91, "Quarter"), (365, "Year")]

    days = forms.TypedChoiceField(choices=PERIODS, coerce=int, required=False)
    table = forms.IntegerField(min_value=1, max_value=2**53, required=False)


class ActionForm(forms.Form):
    """Why the floor is doing something, and to which hand, sitting or other thing."""

    why = forms.CharField(required=False, max_length=300)
    subject = forms.IntegerField(min_value=1, max_value=2**53, required=False)


class AnnouncementForm(OnceForm):
    SPANS = [(5, "5 minutes"), (60, "An hour"), (24 * 60, "A day"), (UNTIL_TAKEN_DOWN, "Until taken down")]

    text = forms.CharField(label="Message", max_length=MAX_LENGTH, widget=forms.Textarea({"rows": 3}))
    minutes = forms.TypedChoiceField(label="Show it for", choices=SPANS, coerce=int)

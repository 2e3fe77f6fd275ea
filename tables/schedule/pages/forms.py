import re
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.utils.datastructures import MultiValueDict

from casino.clock import room_time
from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import OnceForm, SearchForm
from casino.room.models import Room
from tables.forms import TableSettingsForm, form_field
from tables.tournaments.pages.forms import TournamentSettingsForm

from .. import recurrence
from ..models import Series

CASH_ONLY = ["closes", "min_players", "grace_minutes", "overflow_at"]
USUAL_HOUR, USUAL_LENGTH = 19, timedelta(hours=4)


class DayField(forms.DateField):
    """Only as a date picker sends it, since 01/02 is two different days."""

    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Give a real date, such as 2030-12-31."}


class ClockField(forms.TimeField):
    widget = forms.TimeInput(format="%H:%M", attrs={"type": "time"})
    input_formats = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p"]
    default_error_messages = {"invalid": "Give a time, such as 19:30."}


class WeekFilter(SearchForm):
    LAST = 53
    week = forms.IntegerField(min_value=0, max_value=LAST, required=False)


class MoveForm(EditForm, forms.Form):
    day = DayField(label="Date")
    starts = ClockField()


class WhenForm(EditForm, OnceForm):
    weekdays = forms.TypedMultipleChoiceField(
        choices=list(enumerate(recurrence.WEEKDAYS)), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    first_date = DayField(label="Date", help_text="Or the first, if it repeats.")
    last_date = DayField(label="Repeat until", required=False, help_text="With no end, if left empty.")
    starts = ClockField()

    def __init__(self, data: Any, kind: Series.Kind, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if kind == Series.Kind.CASH:
            self.fields.update(forms.fields_for_model(Series, CASH_ONLY, formfield_callback=form_field))
            self.fields["closes"] = ClockField(help_text="Time of the last hand.")

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        """A one-off has no last date, whatever that field holds."""
        values = super().values_of(inputs)
        return values if values["weekdays"] else values | {"last_date": None}


class SeriesForms:
    """When a series is played and what is played, on one page."""

    def __init__(self, data: Any, kind: Series.Kind, series: Series | None = None) -> None:
        room = Room.current()
        soon = (room_time.now() + timedelta(minutes=90)).astimezone(room.zone)  # half an hour at least, to answer
        next_hour = soon.replace(minute=0, second=0, microsecond=0)
        start = max(next_hour, next_hour.replace(hour=USUAL_HOUR))
        new: dict[str, Any] = {
            "first_date": start.date(),
            "starts": start.time(),
            "closes": (start + USUAL_LENGTH).time(),
        }
        if room.is_club:
            new["overflow_at"] = 3  # its host is playing, and should not have to open the next table
        self.is_cash = kind == Series.Kind.CASH
        self.when = WhenForm(data, kind, forms.model_to_dict(series) if series else new)
        self.when.is_new = not series
        self.what = (TableSettingsForm if self.is_cash else TournamentSettingsForm)(
            data, series.setup if series else {}
        )

    @property
    def key(self) -> UUID:
        key: UUID = self.when.cleaned_data["key"]
        return key

    @property
    def consent(self) -> list[int]:
        """The games that the question named, if its button was pressed."""
        return [int(pk) for pk in re.findall(r"[0-9]{1,18}", self.when.data.get("consent", ""))]

    def is_valid(self) -> bool:
        return all([self.when.is_valid(), self.what.is_valid()])

    def terms(self) -> dict[str, Any]:
        when = {name: value for name, value in self.when.cleaned_data.items() if name != "key"}
        return when | {"setup": self.what.cleaned_data}

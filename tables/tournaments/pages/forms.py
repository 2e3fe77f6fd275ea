"""Tournament forms. They only parse what was typed, and the services validate it."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.datastructures import MultiValueDict

from casino.clock import room_time
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import DayField, OnceForm, PercentageField, SearchForm, WholeNumberField
from casino.core.shown_terms import TermsForm
from casino.players.models import Player
from casino.room.models import Room
from tables.forms import form_field
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services.managing import SETTINGS

FOLDS = {
    "late": ["late_levels", "re_entries", "rebuys", "rebuy_price", "rebuy_chips", "add_on_price", "add_on_chips"],
    "prizes": ["guarantee", "shares"],
    "tables": ["min_entries", "seats", "turn_seconds", "time_bank_seconds", "pause_seconds"],
}
FURTHEST_START = timedelta(days=2 * 366)


class SharesField(forms.CharField):
    """Typed as percentages, first place first, and cleaned to basis points."""

    def to_python(self, value: Any) -> Any:
        between = r"(?:[\s;/%]|,(?!\d))+" if formats.active().decimal == "," else r"[\s,;/%]+"
        try:
            return [PercentageField().to_python(each) for each in re.split(between, value or "") if each]
        except ValidationError:
            examples = f"50, 30, 20 or {self.prepare_value([6250, 3750])}"
            raise ValidationError(f"Type each place's percentage, such as {examples}.") from None

    def prepare_value(self, value: Any) -> Any:
        between = "; " if formats.active().decimal == "," else ", "
        return between.join(map(PercentageField().prepare_value, value)) if isinstance(value, list) else value


def setting_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    if field.name == "shares":
        return SharesField(
            label="Payouts",
            required=False,
            widget=forms.TextInput({"placeholder": "By field size", "autocomplete": "off"}),
            help_text="For your own table, type each place's percentage: 50, 30, 20.",
        )
    if field.name == "structure":
        return forms.ModelChoiceField(Structure.objects.order_by("name"), label="Ante structure", empty_label=None)
    if isinstance(field, models.IntegerField) and field.default == 0:
        widget = forms.TextInput({**WholeNumberField.widget.attrs, "placeholder": "None"})
        return field.formfield(form_class=WholeNumberField, required=False, initial=None, widget=widget)
    return form_field(field, **options)


class TournamentSettingsForm(EditForm, forms.Form):
    """Every setting but the start. Its fields are drawn by tournaments/fields.html."""

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        names = [name for name in SETTINGS if name != "starts_at"]
        fields = forms.fields_for_model(Tournament, names, formfield_callback=setting_field)
        self.optional = [
            name for name in names if isinstance(fields[name], WholeNumberField) and not fields[name].required
        ]
        usual = Prepared(lambda: Structure.objects.filter(name="Regular").values_list("pk", flat=True)).first()
        given = {name: value for name, value in initial.items() if value or name not in self.optional}
        super().__init__(data, initial={"structure": initial.get("structure_id", usual)} | given)
        self.is_new = not initial
        self.fields.update(fields)

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        values = super().values_of(inputs)
        return values | {name: values[name] or None for name in self.optional}

    def clean(self) -> None:
        for name in self.optional:
            if name in self.cleaned_data:
                self.cleaned_data[name] = self.cleaned_data[name] or 0

    def unfolded(self) -> dict[str, bool]:
        """Which folded sections start open: those with an error, or with a setting that is not the default."""

        def notable(name: str) -> bool:
            return name in self.errors or str(self[name].value() or "") != str(self.fields[name].initial or "")

        return {fold: any(map(notable, names)) for fold, names in FOLDS.items()}


class TournamentForm(TournamentSettingsForm):
    """The start is by the room's wall clock."""

    start = forms.ChoiceField(
        choices=[("scheduled", "At a set time"), ("full", "Sit-and-go")], initial="scheduled", widget=forms.RadioSelect
    )
    day = DayField(label="Date", required=False)
    starts_at = forms.TimeField(label="Time", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))

    def __init__(self, data: Any, tournament: Tournament | None) -> None:
        self.zone, self.tournament = Room.current().zone, tournament
        initial = forms.model_to_dict(tournament, SETTINGS) if tournament else {}
        next_hour = (room_time.now() + timedelta(minutes=75)).astimezone(self.zone).replace(minute=0)
        start = (initial.get("starts_at") or next_hour).astimezone(self.zone)
        initial |= {"day": start.date(), "starts_at": start.time()}
        super().__init__(data, initial | {"start": "full" if tournament and not tournament.starts_at else "scheduled"})
        self.is_new = not tournament

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        """A sit-and-go has no date or time, whatever those fields suggest."""
        values = super().values_of(inputs)
        return values | {"day": None, "starts_at": None} if values["start"] == "full" else values

    def clean(self) -> None:
        super().clean()
        settings = self.cleaned_data
        start, day, at = settings.pop("start", None), settings.pop("day", None), settings.pop("starts_at", None)
        if start == "scheduled":
            settings["starts_at"] = self._moment(day, at)
        else:
            settings["starts_at"] = None
        twins = Tournament.objects.filter(
            status=Tournament.Status.REGISTERING, name=settings.get("name"), starts_at=settings.get("starts_at")
        )
        if not self.errors and not self.tournament and twins.exists():  # so a re-post makes no second one
            self.add_error("name", "A tournament with this name and start is already open for registration.")

    def _moment(self, day: date | None, at: time | None) -> datetime | None:
        """A time that happens twice, when the clocks go back, is the first."""
        today = room_time.today(self.zone)
        if day is None or at is None:
            if (missing := "starts_at" if day else "day") not in self.errors:
                self.add_error(missing, "Give the date and time of the start.")
        elif day < today:
            self.add_error("day", "The start is in the past.")
        elif day > today + FURTHEST_START:
            self.add_error("day", "The start can be two years ahead at most.")
        else:
            return datetime.combine(day, at, self.zone)
        return None


class ReasonForm(forms.Form):
    why = forms.CharField(label="Reason", max_length=200, required=False, help_text="For the staff log.")


class CancelForm(ReasonForm, TermsForm):
    pass


class CountdownField(forms.CharField):
    """Typed as minutes, or minutes and seconds, and cleaned to seconds."""

    def to_python(self, value: Any) -> Any:
        if not (match := re.fullmatch(r"([0-9]{1,4})(?::([0-5][0-9]))?", (value or "").strip())):
            raise ValidationError("Type minutes, or minutes and seconds, such as 5 or 4:30.")
        return int(match[1]) * 60 + int(match[2] or 0)


class ClockForm(EditForm, ReasonForm):
    unversioned = EditForm.unversioned | {"seconds_left"}  # it is always changing

    level = WholeNumberField()
    seconds_left = CountdownField(label="Time left")
    on_break = forms.BooleanField(label="In a break after this level", required=False)


class RemovalForm(ReasonForm):
    player = forms.ModelChoiceField(
        Player.objects.all(),
        to_field_name="username__iexact",
        widget=forms.TextInput({"list": "entrants", "autocomplete": "off", "autocapitalize": "none"}),
        error_messages={"invalid_choice": "No player has that username."},
    )


class RegistrationForm(RemovalForm, OnceForm, TermsForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["player"].widget.attrs["list"] = "members"


class ChopAnswerForm(forms.Form):
    deal = WholeNumberField()


class TournamentLobbyFilter(SearchForm):
    show = forms.ChoiceField(choices=[(tab, tab) for tab in ("players", "tables", "prizes", "levels")], required=False)


class PeriodForm(forms.Form):
    """Gaming days, both included."""

    PERIODS = {"week": "7 days", "month": "30 days", "year": "This year", "all": "All time", "dates": "Dates"}

    period = forms.ChoiceField(choices=list(PERIODS.items()), required=False)
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The last day is before the first.")
        for name in ("since", "until"):
            if (day := self.cleaned_data.get(name)) and not 2000 <= day.year < 3000:
                self.add_error(name, "Give a year from 2000 to 2999.")

    def chosen(self) -> str:
        self.is_valid()
        return self.cleaned_data.get("period") or "month"

    def span(self) -> dict[str, datetime]:
        room = Room.current()
        today, period = room.gaming_day(room_time.now()), self.chosen()
        since = {
            "week": today - timedelta(days=6),
            "month": today - timedelta(days=29),
            "year": today.replace(month=1, day=1),
            "dates": self.cleaned_data.get("since"),
        }.get(period)
        until = self.cleaned_data.get("until") if period == "dates" else None
        days = {"since": since, "before": until and until + timedelta(days=1)}
        return {name: room.day_starts(day) for name, day in days.items() if day}

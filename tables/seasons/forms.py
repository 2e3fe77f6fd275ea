"""A season's settings, and its final's. They only parse what was typed."""

import re
from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils.datastructures import MultiValueDict

from casino.clock import room_time
from casino.core import formats
from casino.core.http.edit_forms import EditForm, Values
from casino.core.http.forms import OnceForm
from tables.schedule.models import Series
from tables.tournaments.models import Season, Tournament
from tables.tournaments.pages.forms import TournamentForm, setting_field

from .services import SETTINGS

COUNTS = ("for_playing", "for_knockout", "best", "to_fund")  # which are 0 when left empty
MOST_OFFERED = 60
LOOKS_BACK = timedelta(days=366)


class SeasonForm(EditForm, OnceForm):
    series_id = forms.TypedChoiceField(
        label="Series", coerce=int, empty_value=None, required=False, help_text="Its dates to come count as they open."
    )
    event_ids = forms.TypedMultipleChoiceField(
        label="Tournaments", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, season: Season | None) -> None:
        stored = (
            {name: value for name, value in forms.model_to_dict(season, SETTINGS).items() if value} if season else {}
        )
        own = list(season.events.values_list("pk", flat=True)) if season else []
        super().__init__(data, initial=stored | {"event_ids": own})
        self.is_new = not season
        names = [name for name in SETTINGS if name != "series_id"]
        self.fields.update(forms.fields_for_model(Season, names, formfield_callback=setting_field))
        self.fields["for_playing"].label, self.fields["for_knockout"].label = "For playing", "For a knockout"
        self.fields["best"].widget.attrs["placeholder"] = "All"
        for name in ("scheme", "fund_use"):
            self.fields[name].widget = forms.RadioSelect(choices=self.fields[name].widget.choices)
        self.fields["series_id"].choices = _series(stored.get("series_id"))  # type: ignore[attr-defined]
        ticked = [int(pk) for pk in self.inputs().getlist("event_ids") if re.fullmatch("[0-9]{1,15}", pk)]
        self.fields["event_ids"].choices = _events({*own, *ticked})  # type: ignore[attr-defined]

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        values = super().values_of(inputs)
        return values | {name: values[name] or None for name in COUNTS}

    def clean(self) -> None:
        self.cleaned_data |= {name: self.cleaned_data.get(name) or 0 for name in COUNTS}


def _series(chosen: int | None) -> list[tuple[Any, str]]:
    going = Q(kind=Series.Kind.TOURNAMENT, ended=False, guest_list=None) & ~Q(weekdays=[])
    found = Series.objects.filter(going | Q(pk=chosen)).order_by("pk")
    return [("", "None"), *((each.pk, f"{each}, {each.repeats[0].lower()}{each.repeats[1:]}") for each in found)]


def _events(chosen: set[int]) -> list[tuple[int, str]]:
    """Those chosen, and the latest that are free. The service says why a chosen one can no longer join."""
    dated = Tournament.objects.filter(private=False).annotate(at=Coalesce("started_at", "starts_at"))
    dated = dated.order_by(F("at").desc(nulls_first=True), "-pk")
    free = dated.filter(season=None, final_of=None).exclude(status=Tournament.Status.CANCELED).exclude(pk__in=chosen)
    free = free.filter(Q(at=None) | Q(at__gt=room_time.now() - LOOKS_BACK))
    return [
        (pk, f"{name}, {formats.when(at, 'date') if at else 'a sit-and-go'}")
        for rows in (dated.filter(pk__in=chosen), free[:MOST_OFFERED])
        for pk, name, at in rows.values_list("pk", "name", "at")
    ]


class FinalForm(TournamentForm):
    """The rest can be changed on the tournament's own page."""

    ASKED = ("game", "limit", "structure", "starting_stack", "start", "day", "starts_at")

    def __init__(self, data: Any) -> None:
        super().__init__(data, None)
        self.fields = {name: self.fields[name] for name in self.ASKED}
        self.optional = []

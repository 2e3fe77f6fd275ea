"""Which days have been exported from the page, so that nobody imports one twice."""

from datetime import date
from typing import NamedTuple

from django.db import transaction

from casino.core import formats
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from ..models import Exported
from ..reports.periods import DAY, Period
from . import EXPORTS


class DayRun(NamedTuple):
    since: date
    until: date

    def __str__(self) -> str:
        return " to ".join(formats.when(day) for day in dict.fromkeys(self))


class AlreadyExported(Refused):
    pass


@transaction.atomic
def record(*, export: str, period: Period, names: bool, again: bool, actor: Player) -> Exported:
    """Refuses to repeat a day for QuickBooks or Xero, which would book it twice, unless `again` is set."""
    require(actor, Can.READ_BOOKS)
    Room.change()  # so that two tabs cannot both export the same days
    if EXPORTS[export].closed_only and not again:
        cut = (DayRun(max(run.since, period.since), min(run.until, period.until)) for run in exported(export))
        if repeated := ", ".join(str(days) for days in cut if days.since <= days.until):
            title = EXPORTS[export].title
            raise AlreadyExported(f"Already exported for {title}: {repeated}. Importing a day again doubles it.")
    return Exported.objects.get_or_create(
        export=export, since=period.since, until=period.until, closed=period.closed, names=names, by=actor
    )[0]


def usual_format() -> str:
    """The one that was exported last."""
    return Exported.objects.order_by("pk").values_list("export", flat=True).last() or next(iter(EXPORTS))


def exported(export: str) -> list[DayRun]:
    """The closed days exported in this format, as unbroken runs, oldest first."""
    files = Exported.objects.filter(export=export).order_by("since").values_list("since", "until", "closed")
    runs: list[DayRun] = []
    for since, last, closed in files:
        until = last if closed else last - DAY
        if runs and since <= runs[-1].until + DAY:
            runs[-1] = DayRun(runs[-1].since, max(runs[-1].until, until))
        elif since <= until:
            runs.append(DayRun(since, until))
    return runs


def next_days(runs: list[DayRun], books: Period) -> DayRun | None:
    """The closed days after the last one exported, if there are any."""
    since = max(books.since, runs[-1].until + DAY) if runs else books.since
    return DayRun(since, books.open_day - DAY) if since < books.open_day else None

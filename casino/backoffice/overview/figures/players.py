"""New, returning and lapsed players. Anyone dealt into a cash game or a tournament has played."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from casino.accounting.reports.spans import Span
from casino.core.db import sql

from ..models import Visit

LAPSE = timedelta(days=28)
BOUNDS = ("since", "until", "lapse_since", "lapse_until")
# Each picks one visit for each of the group's players. For the lapsed it is their last, four weeks before the span.
GROUPS = {
    "new": "day BETWEEN since AND until AND previous_day IS NULL",
    "returning": "day BETWEEN since AND until AND previous_day < since",
    "lapsed": "day BETWEEN lapse_since AND lapse_until AND (next_day IS NULL OR next_day > until)",
}


class Turnout(NamedTuple):
    new: int = 0
    returning: int = 0
    lapsed: int = 0

    @property
    def players(self) -> int:
        return self.new + self.returning


def turnout(spans: Iterable[Span], groups: Sequence[str] = Turnout._fields) -> dict[Span, Turnout]:
    """In one query. Each group takes a pass over the span's visits, so ask for no more than are needed."""
    wanted = sorted(set(spans))
    bounds = [_bounds(span) for span in wanted]
    table = f"spans ({', '.join(BOUNDS)}) AS (VALUES {', '.join(map(sql.placeholders, bounds))})"
    counts = ", ".join(f"(SELECT COUNT(*) FROM overview_visit WHERE {GROUPS[group]})" for group in groups)
    rows = sql.select(f"WITH {table} SELECT {counts} FROM spans ORDER BY since, until", list(chain(*bounds)))
    return {span: Turnout(**dict(zip(groups, row, strict=True))) for span, row in zip(wanted, rows, strict=True)}


def visits_of(group: str, span: Span) -> QuerySet[Visit]:
    """One for each player in the group, the latest first."""
    bounds, named = dict(zip(BOUNDS, _bounds(span), strict=True)), re.compile("|".join(BOUNDS))
    values = [bounds[name] for name in named.findall(GROUPS[group])]
    condition = RawSQL(named.sub("%s", GROUPS[group]), values, output_field=BooleanField())
    return Visit.objects.filter(condition).order_by("-day", "player_id")


def _bounds(span: Span) -> tuple[date, ...]:
    return *span, span[0] - LAPSE, span[1] - LAPSE

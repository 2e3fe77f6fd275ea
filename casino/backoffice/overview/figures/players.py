"""New, returning and lapsed players. Anyone dealt into a cash game or a tournament has played."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from casino.accounting.reports.profit import Span
from casino.core.db import sql

from ..models import Visit

LAPSE = timedelta(days=28)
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


def turnout(spans: Iterable[Span]) -> dict[Span, Turnout]:
    """In one query."""
    wanted = sorted(set(spans))
    head, values = _with_spans(wanted)
    counts = ", ".join(f"(SELECT COUNT(*) FROM overview_visit WHERE {GROUPS[group]})" for group in Turnout._fields)
    rows = sql.select(f"{head} SELECT {counts} FROM spans ORDER BY since, until", values)
    return dict(zip(wanted, map(Turnout._make, rows), strict=True))


def visits_of(group: str, span: Span) -> QuerySet[Visit]:
    """One for each player in the group, the latest first."""
    head, values = _with_spans([span])
    ids = RawSQL(f"{head} SELECT id FROM spans, overview_visit WHERE {GROUPS[group]}", values)
    return Visit.objects.filter(pk__in=ids).order_by("-day", "player_id")


def _with_spans(spans: list[Span]) -> tuple[str, list[Any]]:
    rows = [(since, until, since - LAPSE, until - LAPSE) for since, until in spans]
    head = f"WITH spans (since, until, lapse_since, lapse_until) AS (VALUES {', '.join(map(sql.placeholders, rows))})"
    return head, [day for row in rows for day in row]

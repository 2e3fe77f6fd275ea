"""A season's league table, worked out from its events' results."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import floor, sqrt
from typing import Any, NamedTuple

from .prizes import places

BY_PLACE = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)


class Scheme(NamedTuple):
    name: str
    summary: str
    points: Callable[[int, int], int]  # for a place, in a field of so many entries


def field_points(
    place: Any, entries: Any, sqrt: Callable[[Any], Any] = sqrt, floor: Callable[[Any], Any] = floor
) -> Any:
    """Given the database's columns and functions, it returns the expression for a query."""
    return floor(10 * sqrt(entries / place) + 0.5)


SCHEMES = {
    "places": Scheme(
        "A table by place",
        f"The first ten score {', '.join(map(str, BY_PLACE))}.",
        lambda place, _: BY_PLACE[place - 1] if place <= len(BY_PLACE) else 0,
    ),
    "field": Scheme(
        "Growing with the field",
        "Ten times the square root of entries divided by place.",
        field_points,
    ),
    "outlasted": Scheme(
        "A point for each outlasted", "Last place scores 1, and each place above it one more.", lambda p, n: n - p + 1
    ),
}


class Scoring(NamedTuple):
    scheme: Scheme
    for_playing: int = 0
    for_knockout: int = 0
    best: int = 0  # results that count; 0 is all

    def points(self, place: int, entries: int, knockouts: int = 0) -> int:
        return self.scheme.points(place, entries) + self.for_playing + self.for_knockout * knockouts


class Finish(NamedTuple):
    """How one entry ended."""

    player_id: int
    place: int
    knockouts: int = 0
    removed: bool = False


class Score(NamedTuple):
    """One player's result in one event."""

    place: int
    knockouts: int
    points: int


Event = Sequence[Finish]  # in the order of entering


@dataclass
class Line:
    """One player's part of the table."""

    player_id: int
    scores: dict[int, Score] = field(default_factory=dict)  # by the event's position
    points: int = 0
    wins: int = 0
    rank: int = 0

    def counted(self, best: int) -> set[int]:
        """The events that count. Of two equal results, the earlier does."""
        return set(sorted(self.scores, key=lambda event: -self.scores[event].points)[: best or None])


def scores(event: Event, scoring: Scoring) -> dict[int, Score]:
    """By player. Their last entry gives the place, and all their entries the knockouts. A removed player has none."""
    knockouts: dict[int, int] = defaultdict(int)
    for finish in event:
        knockouts[finish.player_id] += finish.knockouts
    last = {finish.player_id: finish for finish in event}
    return {
        pk: Score(place, knockouts[pk], scoring.points(place, len(event), knockouts[pk]))
        for pk, place, _, removed in last.values()
        if not removed
    }


def table(events: Iterable[Event], scoring: Scoring) -> list[Line]:
    """The leader first. Equal points go by wins, and players who are equal in both share a rank."""
    lines: dict[int, Line] = {}
    for position, event in enumerate(events):
        for pk, score in scores(event, scoring).items():
            (lines.get(pk) or lines.setdefault(pk, Line(pk))).scores[position] = score
    for line in lines.values():
        line.points = sum(sorted([score.points for score in line.scores.values()])[-scoring.best :])
        line.wins = sum([score.place == 1 for score in line.scores.values()])
    ordered = sorted(lines.values(), key=lambda line: (-line.points, -line.wins, line.player_id))
    for line, rank in zip(ordered, places([(line.points, line.wins) for line in ordered]), strict=True):
        line.rank = rank
    return ordered


def race(line: Line, events: int, best: int) -> Iterator[int]:
    """A player's total after each event."""
    so_far: list[int] = []
    for position in range(events):
        if score := line.scores.get(position):
            insort(so_far, score.points)
        yield sum(so_far[-best:])


def to_beat(line: Line, best: int) -> int:
    """The points of the result that a new one would replace. Until the player has `best` results, there is none."""
    counted = [line.scores[event].points for event in line.counted(best)]
    return min(counted) if len(counted) == best else 0

"""What a season's page shows: its table, each event's points, the race, and what the reader needs."""

from functools import cached_property
from typing import Any, NamedTuple

from django.core.paginator import Page
from django.utils.html import format_html

from casino.core import formats
from casino.core.charts import Chart, lines_chart
from casino.players.models import Player
from tables.tournaments.models import Season, Tournament
from tables.tournaments.rules import standings
from tables.tournaments.rules.standings import Line, Score

from . import fund, selectors

RACERS = 5
RECENT = 6  # events that have a column in the table


class Cell(NamedTuple):
    event: Tournament
    score: Score | None
    counts: bool

    @property
    def points(self) -> str:
        """Struck out if they do not count."""
        if not self.score:
            return "\N{EN DASH}"
        return str(self.score.points) if self.counts else format_html("<s>{}</s>", self.score.points)


class Goal(NamedTuple):
    rank: int
    points: int  # to gain, to pass it
    is_cut: bool  # whether this is the last rank that qualifies or is paid


class Overview:
    def __init__(self, season: Season, chosen_id: int | None) -> None:
        """`chosen_id` is the player whose results are shown in full: the reader, unless they pick another."""
        self.season = season
        self.events, self.lines = selectors.standings_of(season)
        self.chosen = next((line for line in self.lines if line.player_id == chosen_id), None)
        self.fund, self.final = selectors.fund_of(season), selectors.final_of(season)

    @property
    def recent(self) -> list[Tournament]:
        return self.events[-RECENT:]

    @cached_property
    def prizes(self) -> dict[int, int]:
        """By player: as paid, or as they would be if the season ended now."""
        if self.season.status == Season.Status.OPEN and self.fund and not self.season.has_final:
            return {each.player_id: each.amount for each in fund.by_rank(self.season, self.lines)}
        return dict(self.season.payments.exclude(rank=None).values_list("player", "amount"))

    @cached_property
    def qualifiers(self) -> set[int]:
        """Those who may play the final, or who could if the season ended now."""
        if self.final:
            return set(self.final.qualifiers.values_list("pk", flat=True))
        return set(fund.qualifiers(self.season, self.lines)) if self.season.plays_final else set()

    @cached_property
    def champions(self) -> list[Player]:
        """The final's winner, or those who shared first place in a deal."""
        if not self.final or self.final.status != Tournament.Status.FINISHED:
            return []
        return [entry.player for entry in self.final.entries.filter(place=1).select_related("player").order_by("pk")]

    def rows(self, page: Page[Any]) -> list[dict[str, Any]]:
        people = self._people(list(page))
        return [
            {"line": line, "player": people[line.player_id], "prize": self.prizes.get(line.player_id)}
            | {"cells": self.cells(line, RECENT), "qualifies": line.player_id in self.qualifiers}
            for line in page
        ]

    def cells(self, line: Line, latest: int = 0) -> list[Cell]:
        counted, positions = line.counted(self.season.best), range(len(self.events))[-latest:]
        return [Cell(self.events[at], line.scores.get(at), at in counted) for at in positions]

    @cached_property
    def card(self) -> dict[str, Any] | None:
        """The chosen player's."""
        if not (line := self.chosen):
            return None
        results = [cell for cell in reversed(self.cells(line)) if cell.score]
        return {
            "line": line,
            "player": self._people([line])[line.player_id],
            "results": results,
            "goals": self._goals(line),
            "to_beat": standings.to_beat(line, self.season.best),
        }

    @cached_property
    def race(self) -> tuple[Chart, list[Player]] | None:
        """The leaders' totals after each event, and the chosen player's."""
        if not self.events or not self.lines:
            return None
        racers = self.lines[:RACERS]
        racers += [self.chosen] if self.chosen and self.chosen not in racers else []
        totals = [[0, *standings.race(line, len(self.events), self.season.best)] for line in racers]
        people = self._people(racers)
        return lines_chart(totals, self._day), [people[line.player_id] for line in racers]

    def _goals(self, line: Line) -> list[Goal]:
        """The next rank up, the last that qualifies or is paid, and the lead."""
        if self.season.status != Season.Status.OPEN:
            return []
        ahead = [other for other in self.lines if other.rank < line.rank]
        inside = self.qualifiers or self.prizes
        last_in = [] if line.player_id in inside else [other for other in ahead if other.player_id in inside][-1:]
        points = {other.rank: other.points for other in (*ahead[-1:], *last_in, *ahead[:1])}
        cut = last_in[0].rank if last_in else None
        return [Goal(rank, theirs - line.points + 1, rank == cut) for rank, theirs in points.items()]

    def _day(self, index: int) -> str:
        started_at = self.events[index - 1].started_at if index else None
        return formats.when(started_at, "day") if started_at else "Start"

    def _people(self, lines: list[Line]) -> dict[int, Player]:
        return Player.objects.only("username", "is_bot").in_bulk([line.player_id for line in lines])

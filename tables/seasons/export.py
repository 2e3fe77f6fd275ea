"""A season's table as a spreadsheet, with a column for each event."""

from collections.abc import Iterator

from django.utils import timezone

from casino.players.models import Player
from tables.tournaments.models import Season

from . import selectors


def rows(season: Season) -> Iterator[list[object]]:
    events, lines = selectors.standings_of(season)
    entrants = Player.objects.filter(tournament_entries__tournament__season=season).distinct()
    names = dict(entrants.values_list("pk", "username"))
    days = [f"{timezone.localtime(event.started_at):%Y-%m-%d} {event}" for event in events]
    yield ["Rank", "Player", "Points", "Played", "Wins", "Knockouts", *days]
    for line in lines:
        knockouts = sum(score.knockouts for score in line.scores.values())
        points = [score.points if (score := line.scores.get(at)) else "" for at in range(len(events))]
        yield [line.rank, names[line.player_id], line.points, len(line.scores), line.wins, knockouts, *points]

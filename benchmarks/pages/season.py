"""A long season and a private game in the room that is timed."""

from random import Random
from typing import Any
from uuid import uuid4

from django.utils import timezone

from casino.players.models import Player
from tables.guest_lists.services import invite
from tables.seasons import services
from tables.services import open_table
from tables.tournaments.models import Season, Tournament, TournamentEntry
from tables.tournaments.services.managing import share_clock

PLAYERS, EVENTS = 500, 52


def fill(manager: Player, coming: Tournament) -> dict[str, Any]:
    """Returns values for the routes' parameters. Every player finishes every event, which is a freeroll."""
    season = services.create(actor=manager, key=uuid4(), name="League", scheme="field", best=40, fund_use="final")
    players = [manager, *Player.objects.bulk_create(Player(username=f"leaguer{n}") for n in range(PLAYERS - 1))]
    over = {"status": "finished", "started_at": timezone.now(), "ended_at": timezone.now(), "final_prizes": []}
    for week in range(EVENTS):
        terms = {"structure": coming.structure, "rows": coming.rows, "entry_count": PLAYERS, "season": season}
        event = Tournament.objects.create(name=f"Week {week + 1}", **terms, **over)
        Random(week).shuffle(players)
        TournamentEntry.objects.bulk_create(
            TournamentEntry(tournament=event, player=player, status="out", place=place)
            for place, player in enumerate(players, 1)
        )
    services.share(actor=manager, season_id=season.pk, wanted=True)
    share_clock(actor=manager, tournament_id=coming.pk, wanted=True)
    guest_list = open_table(actor=manager, name="Back Room", private=True).guest_list
    assert guest_list
    invite(list_id=guest_list.pk, player_ids=[each.pk for each in players[:20]], actor=manager)
    return {
        "clock_token": Tournament.objects.get(pk=coming.pk).clock_token,
        "guest_token": guest_list.token,
        "list_id": guest_list.pk,
        "season_id": season.pk,
        "share_token": Season.objects.get(pk=season.pk).share_token,
    }

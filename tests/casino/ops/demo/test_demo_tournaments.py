import time

from casino.clock.tick import Tick
from casino.ops.demo.tournaments import keep_open
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament, TournamentEntry
from tables.tournaments.services import entering
from tests.support.factories import make_player


def test_a_visitor_starts_the_sit_and_go_by_joining_and_the_next_one_opens(db, settings):
    settings.DEMO = True
    waiting = Tournament.objects.filter(starts_at=None, status="registering")
    for _ in range(2):
        keep_open()
        keep_open()
        assert not TournamentEntry.objects.filter(tournament__status="registering", player__is_bot=False).exists()
        tournament = waiting.get()
        entry = entering.register(tournament_id=tournament.pk, player_id=make_player(chips=500).pk, key="k")
        director.direct(tournament.pk, Tick(time.time()))
        assert TournamentEntry.objects.get(pk=entry.pk).status == "playing"
    assert Tournament.objects.exclude(starts_at=None).count() == 1

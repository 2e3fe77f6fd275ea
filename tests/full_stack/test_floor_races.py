"""Each race is forced, never left to chance."""

import time
from functools import partial

import pytest

from casino.accounting.models import DailyStats
from casino.accounting.rollup import hand_stats
from casino.accounting.rollup.update import update_books
from casino.backoffice.floor import drain
from casino.clock.tick import Tick
from casino.core.errors import DealerRefused, Refused
from casino.ops.audit.room import audit
from gameplay import engine
from gameplay.models import PlayedHand
from gameplay.runtime import effects, voiding
from tables.tournaments.directing import director, notices
from tables.tournaments.models import Tournament
from tests.full_stack.test_races import race  # noqa: F401
from tests.gameplay.conftest import clock, felt  # noqa: F401
from tests.support.factories import make_staff, make_tournament, register_players

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("void_first", [True, False])
def test_a_hand_is_voided_or_paid_and_never_both(race, felt, void_first):  # noqa: F811
    table = felt()
    state = table.play(table.deal().hand.to_act[0], engine.Fold())
    last_move = partial(table.play, state.hand.to_act[0], engine.Fold(), cached=state)
    void = partial(voiding.void_hand, table_id=table.table.pk, number=1, actor=make_staff())
    if void_first:
        assert race(void, last_move, after=(voiding, "_discard_hand")) == [None, DealerRefused]
    else:
        assert race(last_move, void, after=(effects, "record_hand")) == [None, Refused]
    assert (PlayedHand.objects.exists(), audit().problems) == (not void_first, [])


def test_a_tournament_that_starts_as_the_room_drains_is_paused(race):  # noqa: F811
    register_players(tournament := make_tournament(), 3)
    start = partial(director.direct, tournament.pk, Tick(time.time()))
    race(start, partial(drain.drain_room, actor=make_staff()), after=(notices, "notify_entrants"))
    assert Tournament.objects.get().status == "paused"


def test_two_workers_count_a_hand_once(race, felt):  # noqa: F811
    table = felt()
    table.deal()
    table.play_out()
    assert race(update_books, update_books, after=(hand_stats, "_hands")) == [None, None]
    assert list(DailyStats.objects.values_list("hands", flat=True)) == [1, 1]

"""Each race is forced, never left to chance."""

from functools import partial

import pytest

from casino.core.errors import Refused
from casino.ledger import limits
from casino.membership import administration
from casino.membership.self_limits import set_limit
from casino.players.models import Player
from tables.seats import seating
from tests.full_stack.test_races import race  # noqa: F401
from tests.support.factories import make_player, make_staff, make_table

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_buy_ins_cannot_share_one_allowance(race):  # noqa: F811
    player = make_player(chips=1000)
    set_limit(actor=player, days=1, chips=300)
    sits = [
        partial(seating.sit, table_id=make_table().pk, player_id=player.pk, seat=1, amount=200, key="k")
        for _ in range(2)
    ]
    assert race(*sits, after=(limits, "staked")) == [None, Refused]
    assert limits.staked(player.pk, 1) == 200


@pytest.mark.parametrize("guarded", [True, False])
def test_two_managers_cannot_remove_each_other(race, monkeypatch, guarded):  # noqa: F811
    one, other = make_staff(), make_staff()
    if not guarded:
        monkeypatch.setattr(administration, "_locked_with_the_managers", administration.locked)
    race(
        partial(administration.set_role, player_id=one.pk, role="", actor=other),
        partial(administration.set_role, player_id=other.pk, role="", actor=one),
        after=(administration, "_keep_a_manager"),
    )
    assert Player.objects.filter(role="manager").count() == int(guarded)

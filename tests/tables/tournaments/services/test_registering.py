import pytest
from django.urls import reverse

from casino.core.errors import NotAllowed, Refused
from casino.ledger.models import Entry
from casino.players.models import Limit
from tables.tournaments.services import entering, registering
from tests.support.factories import make_player, make_staff
from tests.support.schedules import told


@pytest.fixture
def floor(db):
    return make_staff("floor")


def test_the_player_pays_is_told_and_can_withdraw(event, floor):
    game, player = event(0), make_player(chips=110)
    order = {"actor": floor, "tournament_id": game.id, "player": player}
    assert [registering.register(**order, key=key) for key in ("one", "one", "two")] == [True, False, False]
    assert (game.wallets(player), Entry.objects.get(kind="entry").actor) == ([0], floor)
    assert "110 chips have left your wallet. You can unregister until it starts." in told(player)[-1]
    game.ask(entering.unregister, player)
    assert game.wallets(player) == [110]
    with pytest.raises(Refused, match="has withdrawn since"):
        registering.register(**order, key="one")
    registering.register(**order, key="three")
    assert [registering.unregister(**order) for _ in range(2)] == [True, False]
    assert game.wallets(player) == [110]
    game.check()


def test_it_keeps_within_their_wallet_and_their_limits_and_ends_at_the_start(event, floor):
    game, short, careful = event(3, late_levels=2), make_player(chips=109), make_player(chips=500)
    Limit.objects.create(player=careful, days=1, chips=100)
    order = {"tournament_id": game.id, "key": "k"}
    for player, reason in ((short, "is not registered.*chips"), (careful, "is not registered.*buy-in limit of 100")):
        with pytest.raises(Refused, match=reason):
            registering.register(actor=floor, player=player, **order)
    with pytest.raises(NotAllowed):
        registering.register(actor=short, player=careful, **order)
    game.start()
    with pytest.raises(Refused, match="only players themselves"):
        registering.register(actor=floor, player=make_player(chips=500), **order)
    assert game.tournament.entry_count == 3


def test_the_controls_say_what_the_player_will_pay(event, floor, client):
    client.force_login(floor)
    assert "It takes 110 from their wallet" in client.get(reverse("tournament_controls", args=[event(0).id])).text

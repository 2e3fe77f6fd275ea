from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.core.errors import Refused
from casino.ledger import accounts, audit, limits
from casino.ledger.models import Account, Entry
from casino.ledger.services import transfer
from casino.membership.self_limits import set_limit, start_break
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.seats import seating
from tables.tournaments.services import entering
from tests.support.factories import make_player, make_table, make_tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def player():
    return make_player(chips=10_000)


@pytest.fixture
def later(monkeypatch):
    def move(**span):
        then = timezone.now() + timedelta(**span)
        monkeypatch.setattr(timezone, "now", lambda: then)

    return move


def buy_in(player, amount):
    table = make_table()
    seating.sit(table_id=table.pk, player_id=player.pk, seat=1, amount=amount, key="k")
    return {"table_id": table.pk, "player_id": player.pk}


def test_every_way_from_a_wallet_to_a_stack_is_a_stake():
    flows = audit.FLOWS.items()
    into_play = {kind for kind, (took, gave) in flows if Account.Kind.WALLET in took and Account.Kind.STACK in gave}
    assert into_play and into_play <= limits.STAKES


@pytest.mark.parametrize("why", ["pending", "suspended", "barred", "closed", "break", "excluded"])
def test_a_player_who_is_restricted_cannot_play_by_any_route(player, why):
    seat = buy_in(player, 100)
    seating.leave(**seat)
    if why in Player.Status.values:
        Player.objects.filter(pk=player.pk).update(status=why)
    else:
        start_break(actor=player, days=1 if why == "break" else 183)
    for attempt in (
        lambda: buy_in(player, 100),
        lambda: seating.top_up(**seat, amount=1, key="t"),
        lambda: seating.come_back(**seat),
        lambda: limits.admit(player_id=player.pk),
    ):
        with pytest.raises(Refused, match=why.replace("pending", "approval")):
            attempt()
    assert accounts.wallet_balance(player.pk) == 9_900
    assert list(Player.objects.restricted()) == [player]


def test_a_break_ends_by_itself_and_is_never_shortened(player, later):
    start_break(actor=player, days=7)
    start_break(actor=player, days=1)
    later(days=6)
    with pytest.raises(Refused, match="break"):
        buy_in(player, 100)
    later(days=1, minutes=1)
    buy_in(player, 100)


@pytest.mark.parametrize(("days", "word"), [(1, "daily"), (7, "weekly"), (30, "monthly")])
def test_a_limit_counts_buy_ins_and_top_ups_over_its_period(player, later, days, word):
    set_limit(actor=player, days=days, chips=500)
    seating.top_up(**buy_in(player, 300), amount=50, key="t")
    later(days=days, minutes=-1)
    with pytest.raises(Refused, match=f"{word} buy-in limit of 500 chips. You have 150 left"):
        buy_in(player, 151)
    buy_in(player, 150)
    limits.admit(player_id=player.pk)
    later(minutes=2)
    buy_in(player, 350)


def test_a_quote_and_a_refusal_go_by_the_limit_that_leaves_least(player, later):
    set_limit(actor=player, days=1, chips=500)
    set_limit(actor=player, days=7, chips=700)
    buy_in(player, 400)
    later(days=2)
    quote = seating.quote(table_id=make_table().pk, player_id=player.pk)
    assert (quote.most, quote.allowance) == (300, 300)
    with pytest.raises(Refused, match=r"Putting 600 into play would pass your weekly .* You have 300 left"):
        buy_in(player, 600)


def test_a_repeat_is_not_refused_for_the_allowance_that_it_used(player):
    set_limit(actor=player, days=1, chips=100)
    route = {"source": accounts.wallet(player.pk), "target": accounts.stack(1, player.pk), "actor": SYSTEM}
    assert [transfer(key="k", kind=Entry.Kind.BUY_IN, amount=100, **route) for _ in range(2)] == [True, False]


@pytest.mark.parametrize("looser", [900, None])
def test_a_looser_limit_waits(player, later, looser):
    set_limit(actor=player, days=7, chips=100)
    set_limit(actor=player, days=7, chips=looser)
    later(hours=23)
    set_limit(actor=player, days=7, chips=looser)  # saving the page again restarts nothing
    with pytest.raises(Refused, match="limit of 100"):
        buy_in(player, 900)
    later(hours=1, minutes=1)
    buy_in(player, 900)


def test_a_tighter_limit_calls_off_a_looser_one(player, later):
    for chips in (500, 900, 0):
        set_limit(actor=player, days=1, chips=chips)
    later(days=2)
    with pytest.raises(Refused, match="limit of 0"):
        buy_in(player, 100)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.none() | st.integers(0, 5), min_size=1, max_size=6))
def test_no_series_of_changes_loosens_a_limit_at_once(player, changes):
    with transaction.atomic():
        for chips in [5, *changes]:
            set_limit(actor=player, days=1, chips=chips)
        assert player.limits.get().in_force() == min(each for each in [5, *changes] if each is not None)
        transaction.set_rollback(True)


@pytest.mark.parametrize("price", [0, 100])
def test_tournaments_pass_the_same_gate(player, price):
    registering = {"tournament_id": make_tournament(buy_in=price, fee=price // 10).pk, "player_id": player.pk}
    if price:
        set_limit(actor=player, days=1, chips=109)
    else:
        start_break(actor=player, days=1)
    with pytest.raises(Refused, match="limit" if price else "break"):
        entering.register(**registering, key="k")

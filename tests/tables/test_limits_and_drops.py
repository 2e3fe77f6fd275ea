"""Choosing a limit and a drop, and where they then show."""

import pytest
from django.urls import reverse

from casino.core.errors import Invalid
from casino.ledger import accounts
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.models import PlayedHand
from gameplay.runtime import services, store
from tables.models import Table
from tables.services import change_table
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.playing import deal
from tests.support.schedules import make_series

pytestmark = pytest.mark.django_db

FIXED = {"limit": "fixed_limit", "ante": 2, "min_bet": 10}
FORM = {"name": "Limit", "game": "california", "seats": "6", "ante": "2", "turn_seconds": "20"}
FORM |= {"time_bank_seconds": "30", "pause_seconds": "8"}


def opened(client, **typed):
    client.force_login(make_staff())
    return client.post(reverse("open_table"), FORM | typed)


@pytest.mark.parametrize(
    ("typed", "amounts"),
    [
        ({"limit": "fixed_limit", "min_bet": "10"}, (10, 20, 200, 1000)),
        ({"limit": "fixed_limit", "min_bet": "10", "big_bet": "30", "min_buy_in": "2,000"}, (10, 30, 2000, 2000)),
        ({"limit": "pot_limit", "big_bet": "30"}, (2, 0, 80, 400)),
        ({}, (2, 0, 80, 400)),
    ],
)
def test_amounts_that_are_left_empty_suit_the_limit(client, typed, amounts):
    opened(client, **typed)
    table = Table.objects.get()
    assert (table.min_bet, table.big_bet, table.min_buy_in, table.max_buy_in) == amounts


def test_a_drop_is_typed_by_the_number_dealt_in_and_opens_as_it_was_typed(client):
    opened(client, drops=["", "2", "2", "4", "", ""], drop_before_draw="1")
    table = Table.objects.get()
    assert (table.drops, table.drop_before_draw) == ([[4, 2], [6, 4]], 1)
    form = client.get(reverse("edit_table", args=[table.pk])).context["form"]
    assert form["drops"].value() == ["", "2", "", "4", "", ""]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"drops": [[3, 30]]}, "less than their antes, which come to 30"),
        ({"drops": [[3, 2], [6, 5]], "drop_before_draw": 3}, "cannot be more than the full drop, which is 2"),
        ({"drop_before_draw": 1}, "cannot be more than the full drop"),
        ({"drops": [[3, 2]], "rake_basis_points": 500, "rake_cap": 9}, "in place of a rake"),
        ({"drops": [[6, 2], [3, 1]]}, "go up from 3 players to 8"),
        ({"drops": [3]}, "a number of players and a number of chips"),
        ({"limit": "fixed_limit", "min_bet": 10, "big_bet": 9}, "cannot be below the small bet"),
        ({"limit": "spread"}, "not a valid choice"),
    ],
)
def test_terms_that_break_the_rules_are_refused_with_the_reason(settings, reason):
    with pytest.raises(Invalid, match=reason):
        make_table(**settings)


def test_the_stakes_and_the_drop_are_posted_before_anyone_sits(client):
    terms = FIXED | {"drops": [[3, 2], [6, 4]], "drop_before_draw": 1}
    table, game = make_table(**terms), make_series(terms).games.get()
    client.force_login(make_player())
    for page in ("/", game.get_absolute_url()):
        assert "10/20 limit, ante 2" in client.get(page).text
    for page in ("/", game.get_absolute_url(), reverse("table_rules", args=[table.pk])):
        assert "2 (3\N{EN DASH}5 players), 4 (6+); 1 if the hand ends before the draw" in client.get(page).text


@pytest.mark.parametrize(("move", "dropped"), [(engine.Fold(), 1), (engine.Call(), 3)])
def test_a_drop_is_booked_as_rake_and_recorded(move, dropped):
    table = make_table(**FIXED, drops=[[3, 3]], drop_before_draw=1)
    seat_players(table, [200] * 3)
    deal(table)
    while hand := (state := store.load(table.pk)).live_hand:
        made = engine.Draw() if hand.street is engine.Street.DRAW else move
        answer = (state.seats[hand.to_act[0]].player_id, state.hand_number, hand.turn, made)
        services.call_dealer(table.pk, lambda dealer, answer=answer: dealer.answer(*answer))
    assert accounts.rake(table.pk).balance == dropped
    record = PlayedHand.objects.get().record
    for line in ('"F5DHL"', "small_bet = 10\nbig_bet = 20", "_drop = 3\n_drop_before_draw = 1", f"_rake = {dropped}"):
        assert line in record
    assert audit().problems == []


@pytest.mark.parametrize(
    ("typed", "in_words"), [(["1", "", "", "", "", "9"], "1 (3\N{EN DASH}7 players), 9 (8+)"), (["", "x", "2"], "x, 2")]
)
def test_a_stale_form_words_the_drop_that_was_saved_meanwhile(client, typed, in_words):
    table = make_table()
    client.force_login(make_staff())
    form = client.get(page := reverse("edit_table", args=[table.pk])).context["form"]
    change_table(actor=SYSTEM, table_id=table.pk, drops=[[3, 2]])
    sent = form.stored_inputs() | {form.version_name: form.version, "drops": typed}
    [change] = client.post(page, sent).context["form"].conflict
    assert (change.was, change.now, change.typed) == ("none", "2 a hand", in_words)

"""What must work in every browser: a hand, a lost connection, Back, and signing out."""

import pytest
from django.contrib.sessions.models import Session

from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.runtime import services, store
from tables.services import change_table
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import wait_for
from tests.support.playing import drawing

pytestmark = pytest.mark.slow


def seated(page, **settings):
    """A table in its first hand, with the page's player in seat 1, who acts last."""
    table = make_table(**{"pause_seconds": 0, "turn_seconds": 120} | settings)
    player, *_ = seat_players(table, [1000] * 3)
    page.sign_in(player)
    page.goto(table.get_absolute_url())
    page.wait_until(lambda: page.count(".own .card") == 5)
    return table


def others_act(table, street):
    """Once the hand is on this street, seats 2 and 3 call, stand pat or declare high."""
    wait_for(lambda: store.load(table.pk).hand.street == street)

    def work(dealer):
        state = dealer.state
        for seat in (2, 3):
            dealer.answer(state.seats[seat].player_id, state.hand_number, state.hand.turn, drawing(0)(state, seat))

    services.call_dealer(table.pk, work)


def own_cards(page):
    return page.run("return [...document.querySelectorAll('.own .card')].map((card) => card.ariaLabel)")


def test_a_hand_is_played_checked_and_replayed(page):
    table = seated(page, game="declare")
    change_table(actor=SYSTEM, table_id=table.pk, pause_seconds=30)
    dealt = own_cards(page)
    others_act(table, "first_bet")
    page.press("Check")
    others_act(table, "draw")
    page.press(f"Discard {dealt[0]}")
    page.press("Draw 1")
    page.wait_until(lambda: set(own_cards(page)) & set(dealt) == set(dealt[1:]))
    others_act(table, "second_bet")
    page.press("Check")
    others_act(table, "declare")
    page.press("Low")
    page.wait_until(lambda: table.hands.exists())

    page.goto(f"{table.get_absolute_url()}hands/1/")
    page.press("On to the result")
    page.shows(f"{store.load(table.pk).seats[1].name} wins 15", ".caption")
    assert page.count(".stage .shown") == 2
    assert page.count(".deal-report:not([data-tone=bad])") == 1

    page.press("Your hands")
    page.shows("Your hands", "h1")
    Session.objects.all().delete()
    page.shows("Sign in", "h1")  # a live page leaves by itself
    page.back()
    page.wait_until(lambda: page.run("return location.search.endsWith('/hands/1/')"))
    page.shows("Sign in", "h1")


def test_a_lost_connection_comes_back_and_the_hand_goes_on(page, network):
    table = seated(page)
    network.down = True
    page.shows("Reconnecting", ".banners")
    others_act(table, "first_bet")
    page.wait_until(lambda: network.lost.count("GET /healthz HTTP/1.1") >= 4)
    assert not any("/ws/" in request for request in network.lost)  # Firefox would hold the next socket back
    network.down = False
    page.press("Check")
    wait_for(lambda: store.load(table.pk).hand.street == engine.Street.DRAW)


def test_back_to_a_table_finds_it_live(page):
    table = seated(page)
    page.press("Lobby of")
    page.shows("Lobby", "h1")
    others_act(table, "first_bet")
    page.back()
    page.press("Check")
    wait_for(lambda: store.load(table.pk).hand.street == engine.Street.DRAW)


def test_back_shows_nothing_of_someone_who_has_signed_out(page):
    page.sign_in(make_player(chips=4321))
    page.press("Wallet")
    page.shows("Wallet", "h1")
    page.shows("4,321")
    page.press("Account")
    page.press("Sign out")
    page.shows("Sign in", "h1")
    for _ in range(2):
        page.back()
        page.shows("Sign in", "h1")
        assert "4,321" not in page.text()

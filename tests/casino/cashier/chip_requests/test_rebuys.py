"""A player whose wallet is empty stays in a tournament."""

import json

import pytest
from django.urls import reverse

from casino.cashier.chip_requests import services
from casino.core.errors import Refused
from casino.ledger.accounts import owed, wallet_balance
from casino.players.actors import SYSTEM
from tables.tournaments.books.offers import Offer
from tables.tournaments.pages.participation import at_tables
from tables.tournaments.services import entering
from tests.casino.cashier import cage
from tests.support.factories import make_club
from tests.support.pages import browser_of
from tests.tables.tournaments.event import Event

EXTRAS = {"late_levels": 1, "rebuys": 2, "rebuy_price": 50, "rebuy_chips": 700, "add_on_price": 30, "add_on_chips": 500}


@pytest.fixture
def event(db, monkeypatch):
    """`busted` has 30 seconds to rebuy."""
    event = Event(monkeypatch, 3, re_entries=1, **EXTRAS).start()
    event.host, (event.leader, event.busted, _) = make_club(), event.players
    cage.set_limit(event.host, None, 100)
    event.knock_out(event.leader, event.busted)
    return event


def grant(event, request):
    return services.grant(request_id=request.pk, tender="cash", actor=event.host)


def test_a_rebuy_is_drawn_on_credit_once(event):
    bob = event.busted
    for is_repeat in (False, True):
        assert cage.ask_for_entry(bob, event.tournament, "rebuy", services.draw, key="k").is_repeat is is_repeat
    assert (event.stack(bob), wallet_balance(bob.pk), owed(bob.pk)) == (700, 0, 50)
    event.deal().check()


def test_nothing_is_drawn_for_a_rebuy_that_comes_too_late(event):
    event.wait(31).wait(1)
    with pytest.raises(Refused, match="not playing"):
        cage.ask_for_entry(event.busted, event.tournament, "rebuy", services.draw)
    assert owed(event.busted.pk) == 0


def test_the_host_sells_a_rebuy_and_the_player_is_told_once(event):
    grant(event, cage.ask_for_entry(bob := event.busted, event.tournament, "rebuy"))
    assert (event.stack(bob), wallet_balance(bob.pk), owed(bob.pk)) == (700, 0, 0)
    told = [each.text for each in bob.notices.all() if "bought" in each.text]
    assert told == [f"You bought 50 chips. You had a rebuy in {event.tournament.name}."]


def test_a_request_closes_when_its_player_goes_out(event):
    request = cage.ask_for_entry(event.busted, event.tournament, "rebuy")
    event.ask(entering.decline_rebuy, event.busted)
    assert at_tables([event.busted.pk], event.id)[event.busted.pk]["declined_rebuy"]
    event.wait(0).wait(1)
    with pytest.raises(Refused, match="has gone out of the tournament"):
        grant(event, request)


def test_declining_is_final_even_before_the_player_has_a_place(event):
    request = cage.ask_for_entry(bob := event.busted, event.tournament, "rebuy")
    event.ask(entering.decline_rebuy, bob)
    with pytest.raises(Refused, match="has gone out of the tournament"):
        grant(event, request)
    with pytest.raises(Refused, match="You have declined"):
        cage.ask_for_entry(bob, event.tournament, "rebuy")


def test_a_request_stays_closed_when_its_player_enters_again(event):
    request = cage.ask_for_entry(bob := event.busted, event.tournament, "rebuy")
    cage.adjust(SYSTEM, bob, event.tournament.entry_cost)
    event.wait(31).wait(1).buy(entering.register, bob)
    assert event.wait(1).stack(bob)
    with pytest.raises(Refused, match="has bought in since"):
        grant(event, request)


def test_chips_stay_in_the_wallet_if_the_add_on_can_no_longer_be_had(event):
    event.ask(entering.decline_rebuy, event.busted)
    request = cage.ask_for_entry(loser := event.players[2], event.wait(0).wait(1).tournament, "add_on")
    event.knock_out(event.leader, loser)
    assert grant(event, request).refusal == "You need chips to take the add-on."
    assert (event.stack(loser), wallet_balance(loser.pk), event.entry(loser).added_on) == (0, 30, False)
    event.check()


def test_a_request_closes_when_its_player_rebuys_without_it(event):
    request = cage.ask_for_entry(bob := event.busted, event.tournament, "rebuy")
    cage.adjust(SYSTEM, bob, 50)
    event.wait(1).buy(entering.rebuy, bob)
    with pytest.raises(Refused, match="has bought in since"):
        grant(event, request)


def test_the_lobby_leads_from_an_add_on_to_its_chips(event):
    browser, stack = browser_of(event.leader), event.stack(event.leader)
    fields = {"key": cage.key(), "shown": json.dumps(Offer.of(event.tournament, "add_on").terms)}
    page = browser.post(reverse("tournament_action", args=[event.id, "add-on"]), fields, follow=True)
    assert "Draw 30 on credit and pay" in page.text
    fields |= {"action": "draw", "chips": 30, "amount": 30, "value": json.dumps(page.context["means"]["value"])}
    browser.post(page.redirect_chain[0][0], fields)
    assert (event.stack(event.leader), owed(event.leader.pk)) == (stack + 500, 30)
    assert browser.get(reverse("entry_chips", args=[event.id]), {"purchase": "seat"}).status_code == 404

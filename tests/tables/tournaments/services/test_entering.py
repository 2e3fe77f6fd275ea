from datetime import timedelta

import pytest
from django.utils import timezone

from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Entry as Booked
from casino.notifications.models import Notice
from casino.players.models import Limit, Player
from tables.tournaments.directing import director
from tables.tournaments.services.entering import add_on, decline_rebuy, rebuy, register, unregister
from tests.support.factories import make_player

REBUYS = {"late_levels": 1, "rebuys": 2, "rebuy_price": 50, "rebuy_chips": 700, "wallet": 200}


def refused(event, service, player, message):
    before = Booked.objects.count(), event.tournament.entry_count, event.tournament.chips
    with pytest.raises(Refused, match=message):
        event.buy(service, player)
    assert (Booked.objects.count(), event.tournament.entry_count, event.tournament.chips) == before


def test_registering_fills_the_pool_and_unregistering_refunds_it(event):
    event = event(2)
    ann, _ = event.players
    assert (accounts.prize_pool(event.id).balance, accounts.fees(event.id).balance) == (200, 20)
    event.ask(unregister, ann)
    event.ask(unregister, ann)
    assert event.wallets() == [110, 0]
    assert (event.tournament.entry_count, event.tournament.pool) == (1, 100)
    event.buy(register, ann)
    assert event.wallets() == [0, 0]
    event.check()


def test_a_repeated_request_registers_once_even_after_unregistering(event):
    event = event(1, wallet=500)
    [ann] = event.players
    assert event.buy(register, ann, "first") == event.entry(ann)
    refused(event, register, ann, "already in this tournament")
    event.ask(unregister, ann)
    event.buy(register, ann, "first")
    assert (event.wallets(), event.tournament.entry_count) == ([610], 0)


def test_no_funds_and_a_full_field_are_refused(event):
    event = event(2, max_entries=3)
    refused(event, register, make_player(chips=109), "that takes 110, and there are 109")
    event.join()
    refused(event, register, make_player(chips=110), "is full")


def test_after_the_start_nobody_comes_or_goes(event):
    event = event().start()
    refused(event, register, make_player(chips=110), "Registration has closed")
    with pytest.raises(Refused, match="too late to unregister"):
        event.ask(unregister, event.players[0])


@pytest.mark.parametrize("price", [{}, {"buy_in": 0, "fee": 0}])
def test_a_player_on_a_break_cannot_register_even_for_nothing(event, price):
    resting = make_player(chips=500, break_until=timezone.now() + timedelta(days=1))
    refused(event(0, **price), register, resting, "on a break")


def test_entries_rebuys_and_add_ons_count_toward_a_limit(event):
    event = event(**REBUYS, add_on_price=50, add_on_chips=500).start()
    ann = event.players[0]
    Limit.objects.create(player=ann, days=1, chips=209)
    event.buy(rebuy, ann)
    refused(event, add_on, ann, "You have 49 left")


def test_a_barred_player_is_refunded_before_the_start(event):
    event = event(5)
    Player.objects.filter(pk=event.players[0].pk).update(status="barred")
    director.withdraw_restricted_players()
    Player.objects.filter(pk=event.players[1].pk).update(status="barred")
    assert event.start().sizes == [3]
    assert event.wallets() == [110, 110, 0, 0, 0]
    event.check()


def test_a_late_entry_gets_a_full_stack_and_pushes_the_fallen_down(event):
    event = event(4, late_levels=1).start()
    ann, bob, *_ = event.players
    assert event.knock_out(ann, bob).places(bob) == [4]
    [late] = event.join()
    event.wait(0)
    assert (event.stack(late), event.places(bob), event.tournament.remaining) == (1000, [5], 4)
    assert "cards" not in event.view(late)["you"]
    assert "cards" in event.play(event.tables[0]).deal().view(late)["you"]
    assert event.tournament.final_prizes is None
    assert event.wait(600).tournament.final_prizes == [325, 175]
    event.check()


def test_a_late_entry_to_full_tables_opens_another(event):
    event = event(4, seats=4, late_levels=1).start()
    event.join()
    assert event.wait(0).sizes == [1, 4]
    assert event.play(event.tables[0]).deal().sizes == [2, 3]
    assert event.dealing == event.tables
    event.check()


def test_a_re_entry_is_another_entry_with_its_own_place(event):
    event = event(late_levels=1, re_entries=1, wallet=500).start()
    ann, bob, _ = event.players
    first = event.knock_out(ann, bob).entry(bob)
    assert event.buy(register, bob) != first
    event.wait(0).play(event.tables[0]).deal().knock_out(ann, bob)
    assert sorted(bob.tournament_entries.values_list("place", flat=True)) == [3, 4]
    refused(event, register, bob, "no re-entries left")
    event.check()


def test_a_paid_place_lost_before_registration_closes_is_paid_when_it_does(event):
    event = event(late_levels=1, shares=[5000, 3000, 2000]).start()
    ann, bob, _ = event.players
    assert event.knock_out(ann, bob).wallets(bob) == [0]
    assert event.wait(600).wallets(bob) == [60]
    event.check()


def test_the_table_waits_for_a_rebuy(event):
    event = event(**REBUYS).start()
    ann, bob, _ = event.players
    event.knock_out(ann, bob)
    assert (event.dealing, event.places(bob)) == ([], [None])
    assert event.view(bob)["you"]["rebuy_by"] > event.now * 1000
    event.buy(rebuy, bob, "once")
    event.buy(rebuy, bob, "once")
    event.deal().wait(1)
    assert (event.stack(bob), event.wallets(bob), event.tournament.pool) == (700, [150], 350)
    assert "cards" in event.view(bob)["you"]
    assert "rebuy_by" not in event.view(bob)["you"]
    refused(event, rebuy, ann, "only with 1,000 chips or fewer")
    event.check()


@pytest.mark.parametrize("declines", [True, False])
def test_without_the_rebuy_the_player_is_out(event, declines):
    event = event(**REBUYS).start()
    ann, bob, _ = event.players
    event.knock_out(ann, bob)
    if declines:
        event.ask(decline_rebuy, bob)
    assert event.wait(0 if declines else 30).wait(1).places(bob) == [3]
    assert event.dealing
    refused(event, rebuy, bob, "not playing")


def test_a_rebuy_during_a_hand_plays_from_the_next(event):
    event = event(**REBUYS).start()
    ann, bob, _ = event.players
    event.buy(rebuy, bob)
    event.wait(0).check()
    assert event.view(bob)["you"]["adding"] == 700
    assert event.play(event.tables[0]).deal().stack(bob) in (1690, 1720)
    event.wait(600)
    refused(event, rebuy, ann, "time for rebuys is over")
    event.check()


def test_rebuys_run_out(event):
    event = event(**REBUYS | {"rebuys": 1, "rebuy_chips": 100}).start()
    ann, bob, _ = event.players
    event.knock_out(ann, bob).buy(rebuy, bob)
    refused(event, rebuy, bob, "no rebuys left")
    assert event.wait(0).wait(1).knock_out(ann, bob).places(bob) == [3]


def test_the_add_on_is_sold_once_in_the_last_late_level_and_its_break(event):
    levels = [(10, 20, 60), (20, 40, 60, 120), (50, 100, 60)]
    event = event(levels=levels, late_levels=2, add_on_price=40, add_on_chips=2000, wallet=100).start()
    ann, bob, cat = event.players
    refused(event, add_on, ann, "only in level 2")
    event.wait(60).buy(add_on, ann)
    refused(event, add_on, ann, "have had your add-on")
    event.wait(60).play(event.tables[0]).deal().buy(add_on, bob)
    refused(event.wait(120), add_on, cat, "only in level 2")
    assert (event.tournament.chips, event.tournament.final_prizes, event.wallets()) == (7000, [380], [60, 60, 100])
    event.check()


def test_too_few_entries_call_it_off_with_refunds(event):
    event = event(3, min_entries=4, guarantee=5000).start()
    assert (event.tournament.status, event.wallets()) == ("cancelled", [110] * 3)
    assert Notice.objects.filter(text__contains="It had 3 of the 4 entries").count() == 3
    assert accounts.overlay(event.id).balance == 0
    event.check()


def test_a_sit_and_go_starts_when_it_is_full(event):
    event = event(3, starts_at=None, max_entries=4).wait(3600)
    assert event.tournament.status == "registering"
    event.join()
    assert event.wait(0).wait(1).dealing

"""Each entry pays 100 to the pool, 10 in fees and a bounty of 25."""

import pytest
from django.urls import reverse

from casino.accounting.reports.ledger import LiabilityProof
from casino.accounting.rollup.update import update_books
from casino.core.errors import Invalid
from casino.ledger import accounts
from casino.ops.audit.room import audit
from gameplay.runtime import store
from tables.tournaments.directing import director
from tables.tournaments.models import Knockout, Payout
from tables.tournaments.services import chops, entering
from tests.support.factories import make_staff, make_tournament
from tests.support.schedules import told


@pytest.fixture
def hunt(event):
    return lambda players=3, **settings: event(players, bounty=25, **settings)


def test_bounties_are_kept_apart_and_paid_at_each_knockout(hunt, client):
    game = hunt().start()
    ann, bob, cy = game.players
    assert (accounts.bounties(game.id).balance, accounts.prize_pool(game.id).balance) == (75, 300)
    table = game.table_of(ann)
    seats = {player: store.load(table).seat_of(player.pk) for player in game.players}
    result = game.showdown(ann, bob).view(cy)["hand"]["result"]
    assert result["bounties"] == [{"of": seats[bob], "seat": seats[ann], "amount": 25}]
    assert game.deal().wallets() == [25, 0, 0]
    assert told(ann)[-1].endswith("25 chips are in your wallet.")
    assert game.knock_out(ann, cy).wallets() == [375, 0, 0]
    director.pay_due()
    assert (game.wallets(), accounts.bounties(game.id).balance) == ([375, 0, 0], 0)
    client.force_login(cy)
    assert f"{ann} knocked out {bob} and won 25" in client.get(reverse("hand", args=[table, 1])).text
    game.check()


def test_one_who_rebuys_keeps_their_bounty_and_one_who_declines_loses_it(hunt):
    game = hunt(wallet=50, late_levels=2, rebuys=1, rebuy_price=50, rebuy_chips=500).start()
    ann, bob, cy = game.players
    game.showdown(ann, bob, cy).deal()
    game.buy(entering.rebuy, bob)
    game.ask(entering.decline_rebuy, cy)
    assert game.wait(1).wallets() == [75, 0, 50]
    assert list(Knockout.objects.values_list("entry__player", "by__player")) == [(cy.pk, ann.pk)]
    game.check()


def test_one_who_rebuys_during_the_hand_that_takes_their_stack_is_not_knocked_out(hunt, monkeypatch):
    game = hunt(wallet=50, late_levels=2, rebuys=1, rebuy_price=50, rebuy_chips=500).start()
    ann, bob, cy = game.players
    play = game.play
    monkeypatch.setattr(game, "play", lambda *hand: game.buy(entering.rebuy, bob) and play(*hand))
    assert game.showdown(ann, bob).view(cy)["hand"]["result"]["bounties"] == []
    game.order("cancel").wallets()
    assert not Knockout.objects.exists()
    assert Payout.objects.get(bounty_of=game.entry(bob)).entry == game.entry(bob)
    game.check()


def test_a_winner_who_is_removed_while_the_loser_may_rebuy_still_takes_it(hunt):
    game = hunt(4, late_levels=2, rebuys=1, rebuy_price=50, rebuy_chips=500).start()
    ann, bob, *_ = game.players
    game.showdown(ann, bob).deal().order("remove", player_id=ann.pk)
    assert game.wait(31).wallets(ann, bob) == [50, 0]
    game.check()


def test_a_re_entry_brings_a_new_bounty(hunt):
    game = hunt(wallet=135, late_levels=2, re_entries=1).start()
    ann, bob, _ = game.players
    game.knock_out(ann, bob).buy(entering.register, bob)
    assert game.wallets(ann, bob) == [160, 0]
    assert accounts.bounties(game.id).balance == 75
    game.check()


def test_whoever_withdraws_or_is_removed_or_is_in_at_a_cancellation_gets_their_own_back(hunt):
    game = hunt(5)
    withdrawn, removed, *others = game.players
    game.ask(entering.unregister, withdrawn)
    game.start().order("remove", player_id=removed.pk).play(game.tables[0]).deal()
    assert game.wallets(withdrawn, removed) == [135, 25]
    game.order("cancel")
    assert sum(game.wallets(*others)) == 400 + 3 * 35
    assert not Knockout.objects.exists()
    game.check()


def test_those_who_make_a_deal_keep_their_own(hunt):
    game = hunt().start()
    chop = game.ask(chops.propose, game.players[0], method="equal")
    game.wait(0).play(game.tables[0]).deal()
    for player in game.players:
        game.ask(chops.accept, player, chop_id=chop.pk)
    assert game.wait(1).wallets() == [125] * 3
    game.check()


def test_the_audit_finds_a_bounty_that_went_astray(hunt):
    game = hunt().start()
    ann, bob, cy = game.players
    game.knock_out(ann, bob)
    Payout.objects.update(entry=game.entry(cy))
    assert f"the bounty of entry {game.entry(bob).pk} has not gone" in audit().problems[0]
    Knockout.objects.update(by=game.entry(cy))
    assert "is not given to those who took its chips" in audit().problems[0]


def test_the_liability_proof_has_a_column_for_them(hunt, client):
    hunt()
    update_books()
    client.force_login(make_staff())
    page = client.get(reverse("report", args=[LiabilityProof.slug])).text
    assert "Bounties" in page
    assert "Proved: the room owes 375 chips" in page


@pytest.mark.django_db
def test_a_freeroll_has_none():
    with pytest.raises(Invalid, match="A freeroll has no bounty"):
        make_tournament(buy_in=0, fee=0, bounty=5)

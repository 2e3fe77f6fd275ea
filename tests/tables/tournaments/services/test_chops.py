from importlib import import_module
from types import SimpleNamespace

import pytest

from casino.core.errors import Refused
from tables.tournaments.models import Chop, Tournament
from tables.tournaments.services.chops import accept, decline, propose


@pytest.fixture
def final(event):
    """Three are left, with 2,020, 990 and 990 chips, and the table has stopped for a deal."""

    def final(method):
        table = event(4, buy_in=250, shares=[5000, 3000, 2000]).start()
        ann, bob, cat, dan = table.players
        table.showdown(ann, bob)
        table.players = [ann, cat, dan]
        chop = table.ask(propose, cat, method=method)
        table.deal()
        return table, chop

    return final


@pytest.mark.parametrize(
    ("method", "shares"), [("icm", [385, 308, 307]), ("chips", [402, 299, 299]), ("equal", [334, 333, 333])]
)
def test_a_chop_needs_everyone(final, method, shares):
    event, chop = final(method)
    for player in event.players:
        assert (event.tournament.status, event.dealing, event.tournament.clock_ends) == ("running", [], None)
        event.ask(accept, player, chop_id=chop.pk)
        event.wait(1).ask(accept, player, chop_id=chop.pk)
    assert (event.tournament.status, event.wallets(), event.places()) == ("finished", shares, [1, 2, 2])
    event.check()


def upgrade():
    apps = SimpleNamespace(get_model=lambda app, name: {"Deal": Chop, "Tournament": Tournament}[name])
    import_module("tables.tournaments.migrations.0003_called_off_and_deals").keep_deals_by_chips(apps, None)


def test_a_chop_by_chips_agreed_under_the_first_release_still_passes_the_audit(final):
    event, chop = final("chips")
    Chop.objects.update(method="pro_rata", shares=[])
    event.order("resume")
    for player in event.players:
        event.ask(accept, player, chop_id=chop.pk)
    assert event.wait(1).wallets() == [505, 248, 247]
    Chop.objects.update(method="chips")
    upgrade()
    event.check()


def test_a_chop_by_chips_on_offer_at_the_upgrade_is_put_again(final):
    event, chop = final("chips")
    entries = [event.entry(player).pk for player in event.players]
    Chop.objects.update(shares=list(zip(entries, [2020, 990, 990], [505, 248, 247], strict=True)), accepted=entries)
    upgrade()
    assert event.wait(0).tournament.status == "running"
    chop.refresh_from_db()
    assert ([prize for *_, prize in chop.shares], chop.accepted) == ([402, 299, 299], [])


def test_a_chop_with_no_minimum_cannot_be_proposed(event):
    event = event().start()
    with pytest.raises(Refused, match="by ICM, by chips or equal"):
        event.ask(propose, event.players[0], method="pro_rata")


def test_one_refusal_and_play_goes_on(final):
    event, chop = final("icm")
    ann, cat, dan = event.players
    event.ask(accept, ann, chop_id=chop.pk)
    with pytest.raises(Refused, match="already on offer"):
        event.ask(propose, ann, method="equal")
    event.ask(decline, dan, chop_id=chop.pk)
    assert event.wait(0).wait(1).dealing
    with pytest.raises(Refused, match="one deal in each level"):
        event.ask(propose, cat, method="equal")
    another = event.ask(propose, ann, method="equal")
    with pytest.raises(Refused, match="no longer on offer"):
        event.ask(accept, cat, chop_id=chop.pk)
    with pytest.raises(Refused, match="when this hand is over"):
        event.wait(0).ask(accept, cat, chop_id=another.pk)


def test_an_unanswered_deal_lapses_but_not_while_the_room_is_away(final):
    event, chop = final("icm")
    event.lost = {"lost_seconds": 500, "lost_until": event.now + 500}
    assert event.wait(610).view(event.players[0])["tournament"]["deal"] == chop.pk
    assert event.wait(10).wait(1).dealing
    assert "deal" not in event.view(event.players[0])["tournament"]


def test_a_chop_lapses_if_the_hand_in_progress_ends_the_tournament(event):
    event = event().start()
    chop = event.ask(propose, event.players[1], method="equal")
    assert event.knock_out(*event.players).wallets() == [300, 0, 0]
    chop.refresh_from_db()
    assert chop.status == "lapsed"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": 4, "seats": 3}, "only at the final table"),
        ({"late_levels": 1}, "until registration has closed"),
        ({"buy_in": 0, "fee": 0}, "no prizes"),
    ],
)
def test_when_there_can_be_no_deal(event, settings, message):
    event = event(**settings).start()
    with pytest.raises(Refused, match=message):
        event.ask(propose, event.players[0], method="icm")

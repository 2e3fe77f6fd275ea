from datetime import timedelta

import pytest
import time_machine
from django.db.models import Sum
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from casino.accounting.models import ChipFlow
from casino.accounting.rollup import hand_stats
from casino.accounting.rollup.update import update_books
from casino.auditlog.models import LogEntry
from casino.backoffice.floor import flags
from casino.backoffice.floor.models import Flag
from casino.cashier.services.sales import sell_chips
from casino.core.errors import Refused
from casino.ledger import journal
from casino.players.actors import SYSTEM
from casino.players.hashed import networks
from casino.room.models import Room
from gameplay import engine
from gameplay.models import PlayedHand
from tables.seats import seating
from tests.support.factories import make_player, make_table, seat_players


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def test_the_charts_count_each_hand_once_by_gaming_day_and_table(felt, staff_client, monkeypatch):
    monkeypatch.setattr(journal, "BATCH", 3)
    raked = {"rake_basis_points": 1000, "rake_cap": 50}
    today = Room.current().gaming_day(timezone.now())
    with time_machine.travel(Room.current().day_starts(today) - timedelta(minutes=1)):
        busy, quiet = felt(**raked), felt([1000] * 4, ante=20, **raked)
        busy.deal()
        busy.play_out()
    for table in (busy, quiet, busy):
        table.deal()
        table.play_out()
        update_books()
    update_books()
    room = staff_client.get("/floor/charts/?days=7").context
    assert room["days"][:3] == [
        (today, (3, 7, 140, 14)),
        (today - timedelta(days=1), (1, 3, 30, 3)),
        (today - timedelta(days=2), (0, 0, 0, 0)),
    ]
    assert [total for _, total, _ in room["charts"]] == [4, 7, 170, PlayedHand.objects.aggregate(n=Sum("rake"))["n"]]
    assert [(table, [figure for figure, _ in row]) for table, row in room["tables"]] == [
        (busy.table, [3, 3, 90, 9]),
        (quiet.table, [1, 4, 80, 8]),
    ]
    one = staff_client.get("/floor/charts/", {"table": quiet.table.pk}).context
    assert [(total, len(chart.bars)) for _, total, chart in one["charts"]] == [(1, 1), (4, 1), (80, 1), (8, 1)]


def test_a_bad_period_is_named_and_ignored(staff_client):
    page = staff_client.get("/floor/charts/?days=99999&table=x")
    assert page.text.count("A filter was ignored") == 2 and len(page.context["days"]) == 30


@given(st.lists(st.integers(1, 500), min_size=1, max_size=4), st.lists(st.integers(0, 500), max_size=4))
def test_every_winners_gain_is_traced_to_the_losers(losses, gains):
    losses[0] += sum(gains)
    nets = dict(enumerate([*gains, *(-loss for loss in losses)]))
    flows = list(hand_stats.SettledHand(1, None, nets=nets).flows())
    for player, net in nets.items():
        assert sum(chips for _, taker, chips in flows if taker == player) == pytest.approx(max(net, 0))
        assert sum(chips for giver, _, chips in flows if giver == player) <= max(-net, 0) + 1e-6


def dump(table, giver, taker, chips):
    """The giver pays to draw, and then folds."""
    state = table.deal()
    while hand := state.live_hand:
        seat, move = hand.to_act[0], engine.Fold()
        if hand.street == engine.Street.DRAW:
            move = engine.Draw()
        elif seat == taker or (seat == giver and hand.street == engine.Street.FIRST_BET):
            opens = seat == taker and hand.street == engine.Street.FIRST_BET
            move = engine.Raise(chips) if opens else engine.Call()
        state = table.play(seat, move)


@pytest.mark.parametrize(
    ("hands", "flagged"),
    [
        ([(1, 2, 100)] * 3, True),
        ([(1, 2, 50)] * 3, False),  # too little
        ([(1, 2, 400), (1, 2, 10)], False),  # one big pot
        ([(1, 2, 100)] * 3 + [(2, 1, 100)], False),  # it flows both ways
        ([(1, 2, 100)] * 3 + [(1, 3, 240)], False),  # they lose to everyone
    ],
)
def test_a_lopsided_flow_is_flagged(felt, staff_client, hands, flagged):
    table = felt(ante=1)
    for hand in hands:
        dump(table, *hand)
    update_books()
    for _ in range(2):
        flags.flag_lopsided_flows()
    assert [flag.player_ids for flag in Flag.objects.all()] == [[table.players[1].pk, table.players[2].pk]] * flagged
    assert ("lost 303 chips to the second over 3 hands" in staff_client.get("/floor/flags/").text) == flagged
    with later(days=7):
        flags.flag_lopsided_flows()
    assert not ChipFlow.objects.exists()


@pytest.mark.parametrize(("kind", "flagged"), [("club", [2]), ("staffed", [2, 3])])
def test_the_place_where_a_club_meets_raises_no_flag(db, kind, flagged):
    Room.change(kind=kind)
    ann, bob, cy = seat_players(make_table(), [100] * 3)
    for address, players in {
        "192.0.2.1": [ann, bob],
        "192.0.2.2": [ann, bob, cy, make_player(), make_player()],
    }.items():
        for player in players:
            networks.note(player.pk, networks.digest(address))
    flags.flag_shared_addresses()
    assert [len(flag.player_ids) for flag in flags.open_flags()] == flagged


def test_a_shared_address_is_flagged_at_one_table_until_dismissed(staff_client, staff):
    table = make_table()
    ann, bob, _ = seat_players(table, [100] * 3)
    [elsewhere] = seat_players(make_table(), [100])
    for player in (ann, bob, elsewhere, staff):
        networks.note(player.pk, networks.digest("192.0.2.7"))
    for _ in range(2):
        flags.flag_shared_addresses()
    flag = Flag.objects.get()
    assert flag.player_ids == [ann.pk, bob.pk]
    for _ in range(2):
        staff_client.post("/floor/room/dismiss/", {"subject": flag.pk, "why": "They are married"})
    assert {(entry.player, entry.why) for entry in LogEntry.objects.all()} == {
        (each, "They are married") for each in (ann, bob)
    }
    flags.flag_shared_addresses()
    assert not flags.open_flags().exists()

    sell_chips(player=staff, amount=100, key="k", actor=SYSTEM)
    seating.sit(table_id=table.pk, player_id=staff.pk, seat=4, amount=100, key="k")
    flags.flag_shared_addresses()
    with pytest.raises(Refused, match="about you"):
        flags.dismiss(flag_id=flags.open_flags().get().pk, actor=staff)

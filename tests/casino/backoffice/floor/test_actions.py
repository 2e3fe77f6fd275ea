"""Pausing, removing and voiding, with a real dealer."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.floor import drain, flags
from casino.core.errors import DealerRefused, NotAllowed, Refused
from casino.ledger.accounts import wallet_balance
from casino.notifications.models import Notice
from casino.ops.audit import background
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from gameplay import engine
from gameplay.chat import announcements
from gameplay.chat.models import Message
from gameplay.chat.services import set_floor_mute
from gameplay.runtime.voiding import void_hand
from tables import services
from tables.models import Sitting, Table
from tables.seats import seating
from tables.waitlist import services as waitlist
from tests.support.factories import make_player, make_staff, make_table


def logged():
    return [(each.action, each.before, each.after, each.why) for each in LogEntry.objects.order_by("pk")]


def test_a_pause_plays_out_the_hand_on_its_clock_and_deals_no_other(felt, staff):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    for _ in range(2):
        services.pause_table(table_id=table.table.pk, actor=staff, why="A ruling")
    assert len(table.wait(20).hand.log) == 1
    assert table.view(1)["table"]["paused"]
    table.play_out()
    assert (table.wait(60).hand, table.wait(3600).hand_number) == (None, 1)
    services.resume_table(table_id=table.table.pk, actor=staff)
    assert table.deal().hand_number == 2
    assert logged() == [
        (Action.TABLE_PAUSED, {"paused": False}, {"paused": True}, "A ruling"),
        (Action.TABLE_RESUMED, {"paused": True}, {"paused": False}, ""),
    ]


def test_nobody_loses_their_seat_to_a_pause(felt):
    table = felt()
    table.ask(seating.sit_out, 1)
    table.wait(590)
    services.pause_table(actor=SYSTEM, table_id=table.table.pk)
    assert 1 in table.wait(3600).seats
    services.resume_table(actor=SYSTEM, table_id=table.table.pk)
    assert 1 in table.wait(599).seats
    assert 1 not in table.wait(1).seats


def test_a_paused_table_can_be_left_and_closed(felt):
    table = felt()
    services.pause_table(actor=SYSTEM, table_id=table.table.pk)
    table.ask(seating.leave, 1)
    assert wallet_balance(table.players[1].pk) == 1000
    services.close_table(actor=SYSTEM, table_id=table.table.pk)
    assert (table.wait(0).setup.status, table.state.setup.paused) == ("closed", False)


def test_a_removed_player_keeps_their_chips_and_stays_away_for_an_hour(felt, staff):
    table = felt()
    table.deal()
    player, where = table.players[1], {"table_id": table.table.pk}
    sitting = Sitting.objects.get(player=player)
    for _ in range(2):
        services.remove_player(**where, sitting_id=sitting.pk, actor=staff, why="Abuse")
    with pytest.raises(Refused, match="floor has removed you"):
        table.ask(seating.come_back, 1)
    table.play_out()
    stack = table.state.seats[1].stack
    assert 1 not in table.wait(8).seats
    assert wallet_balance(player.pk) == stack
    assert LogEntry.objects.get().player == player == Notice.objects.get().player
    with pytest.raises(Refused, match="removed you from this table less than an hour ago"):
        seating.sit(**where, player_id=player.pk, seat=1, amount=stack, key="again")
    with pytest.raises(Refused, match="sit here again in 60 minutes"):
        waitlist.join(**where, player_id=player.pk)
    with time_machine.travel(timezone.now() + timedelta(hours=1, seconds=1)):
        seating.sit(**where, player_id=player.pk, seat=1, amount=stack, key="again")
    services.remove_player(**where, sitting_id=sitting.pk, actor=staff)  # a late click, on the old sitting
    assert table.wait(0).seats[1].status == "playing"


@pytest.mark.parametrize("street", [engine.Street.FIRST_BET, engine.Street.DRAW, engine.Street.SECOND_BET])
def test_a_void_returns_every_chip_and_cannot_reach_the_next_hand(felt, staff, street):
    table = felt(wallet=100)
    button = table.deal().button
    table.play(table.state.hand.to_act[0], engine.Raise(200))
    table.ask(seating.top_up, 1, amount=100, key="more")
    before = table.play_out(until=street)
    void_hand(table_id=table.table.pk, number=1, actor=staff, why="A misdeal")
    with pytest.raises(DealerRefused):
        table.play(before.hand.to_act[0], engine.Call(), hand=1, turn=before.hand.turn, cached=before)
    state = table.deal()
    assert (state.hand_number, state.button) == (2, button)
    assert {seat: each.starting_stack for seat, each in state.hand.players.items()} == {1: 1100, 2: 1000, 3: 1000}
    with pytest.raises(Refused, match="Hand 1 is not being played"):
        void_hand(table_id=table.table.pk, number=1, actor=staff)
    table.play_out()
    with pytest.raises(Refused, match="Hand 2 is not being played"):
        void_hand(table_id=table.table.pk, number=2, actor=staff)
    [(action, was, now, why)] = logged()
    assert (action, was["hand"], was["pot"], now["pot"], why) == (
        Action.TABLE_HAND_VOIDED,
        1,
        before.hand.pot,
        0,
        "A misdeal",
    )
    assert Notice.objects.filter(text=Message.objects.get().text, text__contains="voided hand 1").count() == 3
    assert audit().problems == []


def test_nobody_voids_their_own_hand_unless_they_run_the_room_alone(felt):
    table = felt()
    table.deal()
    Player.objects.filter(pk=table.players[1].pk).update(role="floor")
    order = {"table_id": table.table.pk, "number": 1, "actor": Player.objects.get(role="floor")}
    with pytest.raises(Refused, match="somebody else"):
        void_hand(**order)
    Room.change(two_person=False)
    void_hand(**order)
    assert table.state.hand is None


@pytest.mark.parametrize("role", ["cashier", "auditor", ""])
def test_every_service_checks_the_role(db, role):
    where, actor = {"table_id": make_table().pk}, make_staff(role)
    simple = ["change_table", "pause_table", "resume_table", "close_table", "reopen_table", "thaw_table"]
    for service, arguments in [
        *[(getattr(services, name), where) for name in simple],
        (services.open_table, {"name": "Another"}),
        (services.remove_player, where | {"sitting_id": 1}),
        (void_hand, where | {"number": 1}),
        (announcements.announce, {"text": "Hello", "key": "k", "minutes": 5}),
        (announcements.take_down, {"message_id": 1}),
        (set_floor_mute, {"player_id": make_player().pk, "muted": True}),
        (drain.drain_room, {}),
        (drain.undrain_room, {}),
        (flags.dismiss, {"flag_id": 1}),
        *[(background.ask_for_audit, {})] * (role != "auditor"),
    ]:
        with pytest.raises(NotAllowed):
            service(actor=actor, **arguments)
    assert (Table.objects.count(), logged()) == (1, [])


def test_a_missing_actor_is_an_error_and_not_the_system(db):
    table = make_table()
    with pytest.raises(TypeError, match="actor"):
        services.close_table(table_id=table.pk)
    with pytest.raises(AttributeError, match="can"):
        services.close_table(table_id=table.pk, actor=None)
    table.refresh_from_db()
    assert table.status == "open"

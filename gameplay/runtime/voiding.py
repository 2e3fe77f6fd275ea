"""Voids a hand. No chip moves until a hand ends, so everyone keeps the stack that they started it with."""

import msgspec
from django.db.models import Max
from msgspec.structs import replace

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core import formats
from casino.core.errors import Refused
from casino.notifications.outbox import notify_all
from casino.players.access import require
from casino.players.actors import SYSTEM, Actor
from casino.players.mentions import mention
from casino.players.roles import Can
from casino.room.models import Room
from gameplay.chat.announcements import post
from gameplay.dealer.state import TableState
from tables.models import Table
from tables.services import lock_for_change, thaw_table

from . import store
from .encoding import encode


def running_hand(table: Table) -> tuple[TableState | None, int | None]:
    """The state, and the number of the hand that could be voided. A state that cannot be read counts as a hand."""
    try:
        state = store.load(table.pk)
    except msgspec.DecodeError:
        return None, table.hands.aggregate(last=Max("number", default=0))["last"] + 1
    return state, state.hand_number if state.live_hand else None


def void_hand(*, table_id: int, number: int, actor: Actor, why: str = "") -> bool:
    """Also thaws a frozen table. The hand is named, so that a late or doubled request cannot void the next."""
    require(actor, Can.RUN_TABLES)
    with lock_for_change(table_id) as table:
        state, running = running_hand(table)
        if number != running:
            raise Refused(f"Hand {formats.number(number)} is not being played any more, so nothing was voided.")
        state = state or replace(store.restore(store.StateRow(table_id, table.version, b"")), hand_number=number)
        players = state.hand.players if state.hand else {}
        put_in = {state.seats[seat].player_id: each.total for seat, each in players.items() if seat in state.seats}
        if actor.person_id in put_in and Room.current().two_person:
            raise Refused("You are in this hand, so somebody else must void it.")
        _discard_hand(table, state)
        thaw_table(actor=SYSTEM, table_id=table_id)
        who = "The floor" if actor.person_id else "The room"
        write = Room.current().formats.number
        text = f"{who} has voided hand {write(number)} at {table}. Every ante and bet has gone back."
        post(text=text, table_id=table_id, key=f"void:{table_id}:{table.version}", minutes=1)
        notify_all(put_in, text, table.get_absolute_url(), key=f"void:{table_id}:{table.version}", mail=False)
        returned = ", ".join(f"{write(chips)} to {mention(player_id)}" for player_id, chips in put_in.items())
        before = {"hand": number, "pot": sum(put_in.values()), "status": table.status}
        after = {"pot": 0, "returned": returned or "every chip"}
        entry = log.record(
            actor=actor, action=Action.TABLE_HAND_VOIDED, target=table, before=before, after=after, why=why
        )
        table.voided_hands.create(number=number, log_entry=entry)
    return True


def void_if_deciding(*, table: Table, player_id: int, actor: Actor, why: str) -> None:
    """Voids the hand if the player still has a decision to make in it. A frozen table's is left to the floor."""
    state, number = running_hand(table)
    if table.status != Table.Status.FROZEN and state and number and _has_choices(state, player_id):
        void_hand(table_id=table.pk, number=number, actor=actor, why=why)


def _has_choices(state: TableState, player_id: int) -> bool:
    assert state.hand
    player = state.hand.players.get(state.seat_of(player_id) or 0)
    if player is None or player.folded or player.declaration:
        return False
    return player.stack > 0 or player.discards is None or state.hand.stakes.variant.has_declare


def _discard_hand(table: Table, state: TableState) -> None:
    """The button stays where it is, and a table playing hand for hand deals its one hand again."""
    seats = {number: replace(seat, adding=0) for number, seat in state.seats.items()}
    emptied = replace(state, hand=None, next_deal=None, seats=seats, button=max(state.button - 1, 0))
    stop_after = state.hand_number + 1 if table.stop_after == state.hand_number else table.stop_after
    Table.objects.filter(pk=table.pk).update(state=encode(emptied), stop_after=stop_after)

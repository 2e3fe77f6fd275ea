"""What a restore does to the tables, whose cards may have been seen since the backup was taken."""

from contextlib import suppress

import msgspec
from django.db.models import Max, QuerySet
from msgspec.structs import replace

from casino.notifications.outbox import notify_all
from casino.players.actors import SYSTEM
from gameplay.fairness import DeckQueue
from tables.models import Table
from tables.services import freeze_table, lock_for_change

from . import refresh, store
from .encoding import encode
from .voiding import running_hand, void_hand


def hands_in_progress() -> dict[Table, int]:
    """Each one's number."""
    return {table: number for table in _unclosed() if (number := running_hand(table)[1])}


def call_off(table: Table, number: int) -> None:
    """A frozen table stays so, since nobody has looked at its fault."""
    void_hand(table_id=table.pk, number=number, actor=SYSTEM, why="The room was restored from a backup.")
    if table.status == Table.Status.FROZEN:
        freeze_table(table_id=table.pk, reason=table.frozen_reason)


def change_decks() -> None:
    """Replaces the upcoming decks, which may have been dealt since the backup."""
    for table in _unclosed():
        with suppress(msgspec.DecodeError), lock_for_change(table.pk):  # the audit names a state that cannot be read
            state = store.load(table.pk)
            decks = DeckQueue(dealt=state.decks.dealt)
            Table.objects.filter(pk=table.pk).update(state=encode(replace(state, decks=decks)))


def rebuild_state(table_id: int) -> bool:
    """For a state whose key is lost: everyone keeps what they brought to the hand. Says if there may have been one."""
    with lock_for_change(table_id) as table:
        last = table.hands.aggregate(last=Max("number", default=0))["last"]
        state = replace(refresh.current_state(table_id, None), hand_number=max(last, table.stopped_after or 0))
        Table.objects.filter(pk=table_id).update(state=encode(replace(state, version=table.version)))
        if len(state.seats) < 2:
            return False
        text = f"The room was restored from a backup. Any hand in progress at {table} is void, and its bets went back."
        players = [seat.player_id for seat in state.seats.values()]
        notify_all(players, text, table.get_absolute_url(), key=f"void:{table_id}:{table.version}", mail=False)
        return True


def _unclosed() -> QuerySet[Table]:
    return Table.objects.exclude(status=Table.Status.CLOSED).defer("state").order_by("pk")

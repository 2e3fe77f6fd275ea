from itertools import permutations

import pytest
from msgspec.structs import replace

from casino.clock.tick import Tick
from casino.core.errors import DealerRefused
from casino.ledger.models import Entry
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.runtime import services
from gameplay.runtime.encoding import encode
from gameplay.runtime.voiding import void_hand
from tables.models import Table
from tables.services import close_table, freeze_table, pause_table, thaw_table
from tests.support.factories import make_staff


def test_a_table_with_a_chip_too_many_freezes_before_paying(felt, caplog):
    table = felt()
    state = table.deal()
    state.hand.players[1] = replace(state.hand.players[1], stack=991)
    Table.objects.update(state=encode(state))
    with pytest.raises(DealerRefused, match="frozen"):
        table.play_out()
    assert "not the chips its players brought" in Table.objects.get(status="frozen").frozen_reason
    assert "is frozen" in caplog.text
    assert not Entry.objects.filter(kind="hand").exists()
    with pytest.raises(DealerRefused, match="frozen"):
        table.play(1, engine.Call())

    void_hand(table_id=table.table.pk, number=1, actor=make_staff())
    state = table.deal()
    assert state.hand_number == 2
    assert [player.starting_stack for player in state.hand.players.values()] == [1000] * 3
    assert audit().problems == []


def test_a_table_that_cannot_be_read_freezes_alone(felt, clock):
    broken, sound = felt(), felt()
    Table.objects.filter(pk=broken.table.pk).update(state=b"\xc1", due_at=0, look_at=0)
    clock.now += 60
    services.process_due([broken.table.pk, sound.table.pk], Tick(clock.now))
    assert list(Table.objects.order_by("pk").values_list("status", flat=True)) == ["frozen", "open"]
    assert sound.state.hand

    void_hand(table_id=broken.table.pk, number=1, actor=make_staff())
    broken.deal()
    broken.play_out()
    assert audit().problems == []


def test_a_fault_never_puts_a_card_in_the_log(felt, monkeypatch, caplog):
    table = felt()
    table.deal()
    monkeypatch.setattr(engine, "settle", lambda hand: {}["As Kd"])
    with pytest.raises(DealerRefused):
        table.play_out()
    reason = Table.objects.get().frozen_reason
    assert reason.startswith("KeyError in")
    assert "As Kd" not in caplog.text + reason


def test_a_thawed_table_restarts_the_turn(felt):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    freeze_table(table_id=table.table.pk, reason="A test.")
    assert table.wait(3600).hand.log == ()
    thaw_table(actor=SYSTEM, table_id=table.table.pk)
    assert table.wait(19).hand.log == ()
    assert len(table.wait(1).hand.log) == 1


@pytest.mark.parametrize("steps", list(permutations(["close", "freeze", "void"])), ids=" ".join)
def test_a_table_that_was_closed_ends_closed_in_every_order(felt, steps):
    table = felt()
    table.deal()
    where = {"table_id": table.table.pk, "actor": SYSTEM}
    for step in steps:
        if step == "close":
            close_table(**where)
        elif step == "void":
            void_hand(**where, number=1)
        else:
            for _ in range(2):
                freeze_table(table_id=table.table.pk, reason="A test.")
    assert (Table.objects.get().status == "frozen") == (steps.index("freeze") > steps.index("void"))
    thaw_table(**where)
    state = table.deal()
    assert (Table.objects.get().status, state.seats, state.hand_number) == ("closed", {}, 1)
    assert audit().problems == []


def test_a_closing_table_plays_its_last_hand_out_after_a_thaw_and_a_closed_one_stays_closed(felt):
    table = felt()
    table.deal()
    close_table(actor=SYSTEM, table_id=table.table.pk)
    freeze_table(table_id=table.table.pk, reason="A test.")
    thaw_table(actor=SYSTEM, table_id=table.table.pk)
    assert table.play_out().setup.status == "closing"
    assert table.deal().setup.status == "closed"
    freeze_table(table_id=table.table.pk, reason="A test.")
    thaw_table(actor=SYSTEM, table_id=table.table.pk)
    assert Table.objects.get().status == "closed"


def test_a_paused_table_stays_paused_through_a_freeze_and_a_void(felt):
    table = felt()
    table.deal()
    pause_table(actor=SYSTEM, table_id=table.table.pk)
    freeze_table(table_id=table.table.pk, reason="A test.")
    void_hand(actor=SYSTEM, table_id=table.table.pk, number=1)
    state = table.deal()
    assert (state.setup.status, state.setup.paused, state.hand) == ("open", True, None)

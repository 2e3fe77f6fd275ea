import pytest
from msgspec.structs import replace

from casino.floor.audit import audit
from casino.ledger.models import Entry
from casino.room.actors import SYSTEM
from gameplay import engine, services
from gameplay.deadlines import Sweep
from gameplay.protocol import Rejected
from gameplay.state import encode
from gameplay.voiding import void_hand
from tables.models import Table
from tables.services import freeze_table, thaw_table
from tests.factories import make_staff


def test_a_table_with_a_chip_too_many_freezes_before_paying(felt, caplog):
    table = felt()
    state = table.deal()
    state.hand.players[1] = replace(state.hand.players[1], stack=991)
    Table.objects.update(state=encode(state))
    with pytest.raises(Rejected, match="frozen"):
        table.play_out()
    assert "not the chips its players brought" in Table.objects.get(status="frozen").frozen_reason
    assert "is frozen" in caplog.text
    assert not Entry.objects.filter(kind="hand").exists()
    with pytest.raises(Rejected, match="frozen"):
        table.play(1, engine.Call())

    void_hand(table_id=table.table.pk, number=1, actor=make_staff())
    state = table.deal()
    assert state.hand_number == 2
    assert [player.starting_stack for player in state.hand.players.values()] == [1000] * 3
    assert audit().problems == []


def test_a_table_that_cannot_be_read_freezes_alone(felt, clock):
    broken, sound = felt(), felt()
    Table.objects.filter(pk=broken.table.pk).update(state=b"\xc1", due_at=0)
    services.tend([broken.table.pk, sound.table.pk], Sweep(clock.now + 60))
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
    with pytest.raises(Rejected):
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

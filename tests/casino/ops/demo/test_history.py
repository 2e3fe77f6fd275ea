from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from casino.accounting.models import WHOLE_ROOM, DailyStats
from casino.cashier.chip_requests.models import ChipRequest
from casino.cashier.models import Approval, Shift
from casino.cashier.settling.models import Settlement
from casino.ledger.models import ClosedDay, Entry
from casino.ops.audit.room import audit
from casino.ops.demo import history
from casino.ops.demo.room import prepare_demo
from casino.players.models import Player
from gameplay.models import HandPlayer
from tables.models import Sitting
from tables.tournaments.models import Structure, Tournament


@pytest.fixture(autouse=True)
def demo(db, settings):
    settings.DEMO = True
    if not Structure.objects.exists():  # a test that commits has flushed them
        [step] = import_module("tables.tournaments.migrations.0002_structures").Migration.operations
        step.code(apps, connection.schema_editor())


@pytest.mark.parametrize(
    "seconds", [pytest.param(0, marks=pytest.mark.slow(on_both=True)), pytest.param(10_000, marks=pytest.mark.slow)]
)
def test_the_month_is_whole_however_slow_the_machine(monkeypatch, seconds):
    monkeypatch.setattr(history, "SECONDS", seconds)
    prepare_demo()
    assert audit().problems == []
    assert ClosedDay.objects.count() == 30
    assert DailyStats.objects.filter(table_id=WHOLE_ROOM).count() >= 20
    assert set(Entry.objects.values_list("kind", flat=True)) >= {
        *("sale", "redemption", "promotion", "adjustment", "reversal", "over_short", "hold", "hand", "prize"),
        *("marker", "set_off", "settlement", "compensation"),
    }
    assert Tournament.objects.filter(status="finished").count() == 1
    assert set(Shift.objects.exclude(cashier__role="manager").values_list("status", flat=True)) == {"closed"}
    assert sorted(Approval.objects.values_list("status", flat=True)) == ["approved", "approved", "pending"]
    assert (timezone.now() - Settlement.objects.get().cut_off).days in (6, 7)
    assert ChipRequest.objects.waiting().count() == Player.objects.filter(status="pending").count() == 1
    assert not HandPlayer.objects.filter(player__is_bot=False).exists()
    assert Sitting.objects.current().filter(started_at__gt=timezone.now() - timedelta(hours=1)).count() == 13
    entries = Entry.objects.count()
    prepare_demo()
    assert Entry.objects.count() == entries


def test_an_interrupted_start_leaves_nothing_and_puts_the_clock_back(monkeypatch):
    def interrupt(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(history, "SECONDS", 0)
    monkeypatch.setattr(history.DemoHistory, "_promote", interrupt)
    began = timezone.now()
    with pytest.raises(KeyboardInterrupt):
        prepare_demo()
    assert timezone.now() >= began
    assert not Entry.objects.exists() and not Player.objects.exists()

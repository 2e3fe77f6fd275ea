import time

import pytest
import time_machine
from celery import Celery

from casino.celery import app
from casino.clock.beat import Scheduler


@pytest.mark.parametrize("step", [-30 * 86400, -20, 30 * 86400])
def test_beat_keeps_its_pace_when_the_system_clock_steps(monkeypatch, step):
    sent, elapsed = [], 0
    monkeypatch.setattr(time, "monotonic", lambda: elapsed)
    monkeypatch.setattr(Scheduler, "apply_entry", lambda self, entry, producer: sent.append(entry.name))
    monkeypatch.setattr(Scheduler, "producer", None)
    own = Celery(set_as_current=False, fixups=[])
    own.conf.beat_schedule = {"often": {"task": "a", "schedule": 1}, "hourly": {"task": "b", "schedule": 3600}}
    scheduler = Scheduler(own)
    assert set(scheduler.schedule) == {"often", "hourly"}
    with time_machine.travel(time.time() + step):
        for elapsed in range(11):  # noqa: B007
            while not scheduler.tick():
                pass
    assert sent == ["often"] * 10


def test_no_task_expires_by_the_system_clock():
    assert not [name for name, entry in app.conf.beat_schedule.items() if "expires" in entry.get("options", {})]


def test_every_scheduled_task_exists():
    app.loader.import_default_modules()
    assert {entry["task"] for entry in app.conf.beat_schedule.values()} <= set(app.tasks)


def test_it_sleeps_until_a_task_is_due_and_does_not_spin(monkeypatch):
    quick = Celery(set_as_current=False)
    quick.conf.beat_schedule = {"quick": {"task": "quick", "schedule": 0.03}}
    scheduler, sent, passes = Scheduler(quick), [], 0
    monkeypatch.setattr(scheduler, "apply_entry", lambda entry, producer: sent.append(entry))
    monkeypatch.setattr(Scheduler, "producer", None)
    while len(sent) < 5:
        time.sleep(max(scheduler.tick(), 0))
        passes += 1
    assert passes <= 5 * 4

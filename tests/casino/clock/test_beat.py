import time
from collections import Counter

import pytest
import time_machine
from celery import Celery

from casino.celery import app
from casino.clock import beat
from casino.clock.conditions import Condition, exists
from casino.clock.models import Heartbeat


def nothing():
    pass


class Beat(beat.BaseScheduler):
    """Its tasks are given as `name=(seconds, options)`. Only `run` moves its monotonic clock."""

    def __init__(self, monkeypatch, **tasks):
        self.now = 0
        monkeypatch.setattr(time, "monotonic", lambda: self.now)
        own = Celery(set_as_current=False, fixups=[])
        own.conf.beat_schedule = {name: {"task": name, "schedule": seconds} for name, (seconds, _) in tasks.items()}
        for name, (_, options) in tasks.items():
            own.task(name=name, shared=False, **options)(nothing)
        super().__init__(own)

    def send(self, plan):
        self.sent[plan.entry.name] += 1

    def run(self, seconds):
        self.sent, self.passes, until = Counter(), 0, self.now + seconds
        while self.now < until:
            self.now += self.tick() + 1e-6
            self.passes += 1
        return self.sent


@pytest.mark.parametrize("step", [-30 * 86400, -20, 30 * 86400])
def test_beat_keeps_its_pace_when_the_system_clock_steps(monkeypatch, step):
    scheduler = Beat(monkeypatch, often=(1, {}), hourly=(3600, {}))
    assert set(scheduler.schedule) == {"often", "hourly"}
    with time_machine.travel(time.time() + step):
        assert scheduler.run(10.5) == {"often": 10}
    assert scheduler.passes == 11


def test_a_task_is_sent_at_its_pace_while_it_has_work_and_otherwise_seldom(db, monkeypatch):
    only_if = exists(Heartbeat)
    scheduler = Beat(
        monkeypatch,
        quick=(0.2, {"only_if": only_if, "at_least_every": 30}),
        slow=(5, {"only_if": only_if, "at_least_every": 600}),
    )
    assert scheduler.run(25.5) == {"quick": 1, "slow": 1}, "at their first turns"
    assert scheduler.run(599.5) == {"quick": 20, "slow": 1}
    assert scheduler.passes == 600
    Heartbeat.objects.create(seen_at=0)
    assert scheduler.run(9.9) == {"quick": 50, "slow": 2}


@pytest.mark.django_db(transaction=True)
def test_every_task_is_sent_if_the_database_will_not_say_which_have_work(monkeypatch, caplog):
    scheduler = Beat(monkeypatch, task=(1, {"only_if": Condition("no_such_column")}))
    assert scheduler.run(3.5) == {"task": 3}
    assert "Beat cannot tell what is due" in caplog.text


def test_no_task_expires_by_the_system_clock():
    assert not [name for name, entry in app.conf.beat_schedule.items() if "expires" in entry.get("options", {})]


def test_every_scheduled_task_exists():
    app.loader.import_default_modules()
    assert {entry["task"] for entry in app.conf.beat_schedule.values()} <= set(app.tasks)

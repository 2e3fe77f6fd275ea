import time

import pytest
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import transaction
from kombu.transport.virtual import QoS

from casino.celery import app, drop_held_tasks
from casino.clock.beat import MAX_WAITING, Scheduler
from casino.clock.models import Downtime, Heartbeat
from casino.core.db import sql
from tables.models import Table
from tests.benchmarks.runs import assert_unharmed, run
from tests.support.factories import make_table, seat_players
from tests.support.live_room import wait_for

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"


@pytest.mark.slow
def test_the_room_is_unharmed_by_faults_of_many_kinds():
    figures = run("chaos", "--faults", 22)
    assert_unharmed(figures)
    assert figures["faults"] == 22
    assert figures["acknowledged_purchases"] > 0


@pytest.mark.slow
def test_the_players_of_a_killed_web_process_move_to_another():
    figures = run("reconnect", "--tables", 10)
    assert_unharmed(figures)
    assert (figures["clients"], figures["left_out"]) == (60, 0)


def test_beat_builds_no_backlog_while_the_workers_are_away():
    scheduler = Scheduler(app)
    frequent, hourly = (
        scheduler.Entry(task="gameplay.runtime.tasks.run_tick", schedule=seconds, options={"queue": "unheard"}, app=app)
        for seconds in (0.2, 3600)
    )
    for entry in [frequent] * 2 * MAX_WAITING + [hourly]:
        scheduler.apply_async(entry, scheduler.producer, advance=False)
    assert scheduler.producer.channel.queue_purge("unheard") == MAX_WAITING + 1
    scheduler.close()


def test_a_worker_survives_losing_redis_while_it_holds_tasks(monkeypatch, capsys):
    monkeypatch.setattr(QoS, "restore_at_shutdown", True)
    drop_held_tasks()
    with app.connection_for_read() as connection:
        queue = connection.SimpleQueue("held")
        queue.put("first")
        queue.put("second")
        first, _ = queue.get(timeout=30), queue.get(timeout=30)
        connection.default_channel._disconnect_pools()
        connection.transport.client = None  # as Kombu leaves it once Redis has gone
        first.ack()
        connection.default_channel.close()
    assert (first.acknowledged, capsys.readouterr().err) == (True, "")


def test_a_slow_migration_is_not_taken_for_a_stall(db, monkeypatch):
    limits = []
    monkeypatch.setattr(migrate.Command, "handle", lambda *args, **options: limits.extend(sql.select(IDLE_LIMIT)))
    sql.change("SET LOCAL idle_in_transaction_session_timeout = '1h'")
    call_command("migrate")
    assert limits == [("0",)]


@pytest.mark.slow
def test_the_clock_is_held_while_an_action_waits_for_a_lock(connect):
    table = make_table(pause_seconds=0)
    clients = [connect(table, player) for player in seat_players(table, [500] * 3)]
    seat = clients[0].until(lambda view: "hand" in view)["hand"]["to_act"][0]
    actor = clients[seat - 1]
    actor.until(lambda view: actor.options)
    wait_for(lambda: Heartbeat.objects.exists() and Downtime.objects.filter(ticked_at__gt=time.time() - 0.5).exists())
    lost = Downtime.objects.get().lost_seconds
    with transaction.atomic():
        Table.objects.select_for_update().get(pk=table.pk)
        actor.socket.send('{"type": "call", "id": "held", "hand": 1, "turn": 0}')
        wait_for(lambda: Downtime.objects.get().lost_seconds > lost + 2)
    assert actor.reply() == {"type": "ok", "id": "held"}

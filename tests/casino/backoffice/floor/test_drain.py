from datetime import timedelta

import pytest

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.floor.drain import drain_room, tables_in_play, undrain_room
from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from gameplay.runtime import services, store
from gameplay.runtime.timers import TABLES
from gameplay.runtime.voiding import void_hand
from tables.models import Table
from tables.schedule.services import reservations
from tables.seats import seating
from tables.services import pause_table
from tables.tournaments.directing import director
from tables.tournaments.services import controlling
from tables.waitlist import services as waitlist
from tables.waitlist.models import WaitlistSpot
from tables.waitlist.timers import WAITLISTS
from tests.stored_rooms.resuming import STORED_ROOMS
from tests.support.factories import make_player, make_table, make_tournament, register_players
from tests.support.installation import Installation
from tests.support.schedules import make_series, run_schedule_at


def tick(clock, seconds=1):
    clock.now += seconds
    for pk in director.due_ids(Tick(clock.now)):
        director.direct(pk, Tick(clock.now))
    services.process_due(TABLES.due_ids(Tick(clock.now)) or [0], Tick(clock.now))


def full_tournament():
    tournament = make_tournament(turn_seconds=1, time_bank_seconds=0)
    register_players(tournament, 3)
    return tournament


def status(tournament):
    tournament.refresh_from_db()
    return tournament.status


def test_a_drain_finishes_the_hands_and_says_when_it_is_safe(felt, clock, staff, staff_client):
    table, tournament = felt(turn_seconds=300), full_tournament()
    table.deal()
    for _ in range(3):
        tick(clock)
    for _ in range(2):
        drain_room(actor=staff, why="An upgrade")
    tick(clock)
    assert (tables_in_play(), status(tournament)) == (2, "paused")
    assert "2 tables are still finishing" in staff_client.get("/floor/").text
    assert "stopping for maintenance" in staff_client.get("/wallet/").text
    table.play_out()
    for _ in range(30):
        tick(clock)
    assert "safe to stop" in staff_client.get("/floor/").text
    states = [store.load(pk) for pk in Table.objects.values_list("pk", flat=True)]
    assert [(state.hand, state.hand_number) for state in states] == [(None, 1)] * 2

    for _ in range(2):
        undrain_room(actor=staff)
    for _ in range(5):
        tick(clock)
    assert [store.load(state.table_id).hand_number for state in states] == [2, 2]
    assert "maintenance." not in staff_client.get("/wallet/").text
    assert [(each.action, each.why) for each in LogEntry.objects.filter(action__startswith="room.").order_by("pk")] == [
        (Action.ROOM_DRAINED, "An upgrade"),
        (Action.ROOM_REOPENED, ""),
    ]


def test_nothing_sits_starts_or_resumes_in_a_drained_room(db, clock, staff):
    running, waiting, player = full_tournament(), make_tournament(), make_player(chips=100)
    tick(clock)
    drain_room(actor=staff)
    seat = {"table_id": make_table().pk, "player_id": player.pk, "seat": 1, "amount": 100, "key": "k"}
    with pytest.raises(Refused, match="maintenance"):
        seating.sit(**seat)
    with pytest.raises(Refused, match="maintenance"):
        controlling.resume(actor=staff, tournament_id=running.pk)
    register_players(waiting, 3)
    tick(clock)
    assert status(waiting) == "registering"
    undrain_room(actor=staff)
    seating.sit(**seat)
    tick(clock)
    assert status(waiting) == status(running) == "running"


def test_what_was_paused_before_stays_paused(felt, clock, staff):
    table, tournament = felt(), full_tournament()
    tick(clock, 0)
    pause_table(actor=SYSTEM, table_id=table.table.pk)
    controlling.pause(actor=staff, tournament_id=tournament.pk)
    drain_room(actor=staff)
    undrain_room(actor=staff)
    assert (table.deal().hand, status(tournament)) == (None, "paused")


def test_a_scheduled_game_waits_for_the_room(db, staff):
    game = make_series({"name": "Evening"}).games.get()
    for _ in range(3):
        reservations.reserve(game_id=game.pk, player_id=make_player().pk)
    drain_room(actor=staff)
    run_schedule_at(game.starts_at)
    assert not Table.objects.exists()
    undrain_room(actor=staff)
    run_schedule_at(game.starts_at + timedelta(minutes=1))
    assert Table.objects.get().name == "Evening"


def test_a_seat_offer_outlasts_a_drain(felt, clock, staff, monkeypatch):
    monkeypatch.setattr("casino.clock.room_time.time", clock.time)
    table = felt(seats=3)
    waitlist.join(table_id=table.table.pk, player_id=make_player(chips=100).pk)
    table.ask(seating.leave, 1)

    def beat(seconds):
        clock.now += seconds
        WAITLISTS.run(Tick(clock.now))

    beat(0)
    drain_room(actor=staff)
    beat(3600)
    undrain_room(actor=staff)
    beat(1)
    assert WaitlistSpot.objects.get().seat == 1


def test_a_hand_for_hand_table_deals_its_voided_hand_again(db, clock, staff):
    full_tournament()
    for _ in range(2):
        tick(clock)
    Table.objects.update(stop_after=1)
    table = Table.objects.get()
    void_hand(table_id=table.pk, number=1, actor=staff)
    for _ in range(2):
        tick(clock)
    state = store.load(table.pk)
    assert (state.hand_number, state.instructions.stop_after) == (2, 2)
    assert [each.starting_stack for each in state.hand.players.values()] == [1000] * 3


@pytest.mark.slow
def test_a_room_that_is_upgraded_while_drained_still_knows_its_banner(tmp_path):
    with Installation(tmp_path) as room:
        room.unpack(STORED_ROOMS["0.1.0"])
        room.query("INSERT INTO tables_drain (id, since, tournaments) VALUES (1, '2026-01-02', '[]')")
        room.query(
            """INSERT INTO chat_line (id, key, text, said_at, changed_at) VALUES
            (901, 'drain:1', '', '2026-01-01', '2026-01-01'), (902, 'drain:2', '', '2026-01-02', '2026-01-02'),
            (903, 'floor:a', '', '2026-01-03', '2026-01-03')"""
        )
        room.manage("migrate")
        assert room.query("SELECT banner_id FROM tables_drain") == [(902,)]

"""The room's time, with a system clock that the test sets. test_jumps.py has real processes."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.urls import reverse

from casino.accounting.rollup.update import update_books
from casino.accounting.webhooks.tasks import forget_old_deliveries
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.clock import heartbeats, outages, room_time
from casino.clock.models import Downtime
from casino.ledger import journal
from casino.ledger.models import ClosedDay, JournalPosition
from casino.membership import exclusions, self_limits
from casino.membership.services import invite
from casino.membership.tasks import forget_old_visits
from casino.notifications.tasks import send_mail
from casino.players.models import Address, Invitation, Player
from gameplay import engine
from gameplay.chat.tasks import forget_old_chat
from gameplay.runtime import services, store, tasks
from gameplay.runtime.timers import TABLES
from tables.schedule.models import ScheduledGame
from tables.tournaments.models import Tournament
from tests.support.factories import make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.schedules import make_series

HOUR, DAY = 3600, 86400
MONTH = 30 * DAY
NOON = datetime(2031, 1, 3, 12, tzinfo=UTC)


class Machine:
    """One host, whose database shares its clock."""

    def __init__(self, traveler):
        self.traveler, self.uptime = traveler, 0

    @property
    def error(self):
        """The room's time less the true time."""
        return round(room_time.time() - NOON.timestamp() - self.uptime)

    def step(self, seconds):
        self.traveler.shift(seconds)

    def sleep(self, seconds):
        self.uptime += seconds
        self.step(seconds)

    def run(self, seconds):
        room_time.check()
        for _ in range(seconds // 50):
            self.sleep(50)
            room_time.check()

    def restart(self, *, after, step=0):
        self.sleep(after)
        self.step(step)
        room_time._latest = None
        room_time.check()


@pytest.fixture
def machine(db, monkeypatch):
    with time_machine.travel(NOON, tick=False) as traveler:
        machine = Machine(traveler)
        monkeypatch.setattr(room_time, "_latest", None)
        monkeypatch.setattr(room_time, "_watching", True)
        monkeypatch.setattr(room_time, "uptime", lambda: machine.uptime)
        monkeypatch.setattr(room_time, "_database_time", lambda: f"CAST({room_time.system.time()} AS FLOAT)")
        make_player(chips=100)
        update_books()
        yield machine


def closed_days():
    update_books()
    return ClosedDay.objects.count()


def day_of_a_sale():
    make_player(chips=100)
    update_books()
    return JournalPosition.objects.latest("number").day


@pytest.mark.parametrize("jump", [MONTH, -MONTH, 3 * HOUR])
def test_a_jump_that_is_undone_leaves_no_trace(machine, jump):
    machine.step(jump)
    assert machine.error == 0, "even before the next look"
    machine.run(HOUR)
    assert (machine.error, day_of_a_sale()) == (0, NOON.date())
    assert JournalPosition.objects.latest("number").entry.posted_at == NOON + timedelta(hours=1)
    machine.step(-jump)
    assert not room_time.check().settles_at
    assert (machine.error, closed_days(), day_of_a_sale()) == (0, 0, NOON.date())


@pytest.mark.parametrize(("jump", "wait"), [(20, 0), (-20, 0), (HOUR, HOUR), (-HOUR, HOUR), (MONTH, DAY)])
def test_a_jump_that_stands_is_believed(machine, jump, wait):
    machine.step(jump)
    if wait:
        machine.run(wait - 50)
        assert machine.error == 0
    machine.run(50)
    assert machine.error == jump


@pytest.mark.parametrize("jump", [MONTH, -MONTH])
@pytest.mark.parametrize("corrected", [False, True])
def test_a_restart_does_not_make_a_jump_true(machine, jump, corrected):
    machine.step(jump)
    room_time.check()
    machine.restart(after=300, step=-jump * corrected)
    machine.run(600)
    assert (machine.error, closed_days()) == (0, 0)


@pytest.mark.parametrize("how", ["stopped", "suspended"])
def test_a_room_that_was_away_for_a_month_catches_up(machine, how):
    machine.restart(after=MONTH) if how == "stopped" else machine.sleep(MONTH)
    make_player(chips=100)
    assert (closed_days(), machine.error, journal.unnumbered().count()) == (0, 0, 1)
    machine.run(650)
    assert closed_days() == 30
    assert JournalPosition.objects.latest("number").day == NOON.date() + timedelta(days=30)


@pytest.mark.parametrize(("wrong_by", "lasts"), [(MONTH, 550), (-MONTH, HOUR), (-NOON.timestamp(), HOUR)])
def test_a_clock_that_is_wrong_at_boot_and_then_corrected(machine, wrong_by, lasts):
    machine.restart(after=2 * DAY, step=wrong_by)
    machine.run(lasts)
    assert closed_days() == 0
    machine.step(-wrong_by)
    machine.run(100)
    assert (machine.error, closed_days(), day_of_a_sale()) == (0, 2, NOON.date() + timedelta(days=2))


def test_a_worker_that_was_idle_learns_that_a_jump_is_believed_before_its_next_task(machine):
    machine.step(HOUR)
    room_time.check()
    idle_since = room_time._latest
    machine.run(HOUR)  # in another process
    room_time._latest = idle_since
    assert machine.error == 0
    send_mail.apply()
    assert machine.error == HOUR


def test_a_command_closes_no_day_on_a_jump(machine, monkeypatch):
    monkeypatch.setattr(room_time, "_latest", None)
    monkeypatch.setattr(room_time, "_watching", False)
    machine.step(MONTH)
    assert closed_days() == 0


@pytest.mark.parametrize("at_boot", [False, True])
def test_nothing_starts_ends_or_is_deleted_on_a_jump(machine, at_boot):
    player, tournament = make_player(), make_tournament(starts_at=NOON + timedelta(days=1))
    make_series()
    self_limits.start_break(actor=player, days=183)
    Address.objects.create(player=player, digest="d", seen_at=NOON)
    games = list(ScheduledGame.objects.values())
    machine.restart(after=0, step=400 * DAY) if at_boot else machine.step(400 * DAY)
    for task in (tasks.run_tick, tasks.run_schedule, forget_old_visits, forget_old_chat, forget_old_deliveries):
        task()
    assert Tournament.objects.get(pk=tournament.pk).status == Tournament.Status.REGISTERING
    assert (list(ScheduledGame.objects.values()), Address.objects.count()) == (games, 1)
    assert Player.objects.restricted().get().play_restriction()
    assert exclusions.Excluded().match(username=player.username)


def test_stamps_and_expiries_go_by_the_rooms_time(machine):
    invitation = invite(note="", key="one", actor=make_staff("manager"))
    machine.step(400 * DAY)
    assert Invitation.objects.usable().get() == invitation
    assert (make_player().date_joined, room_time.today(UTC)) == (NOON, NOON.date())


def test_after_days_away_the_floor_is_asked_the_date_and_a_manager_can_end_the_wait(machine, client):
    machine.restart(after=2 * DAY)
    client.force_login(make_staff("manager"))
    assert "clock-jump" not in client.get(reverse("floor")).text
    machine.restart(after=28 * DAY)
    client.force_login(make_staff("manager"))
    page = client.get(reverse("floor")).text
    assert all(part in page for part in ("Is it really 2 Feb 2031?", "last ran on 3 Jan 2031", "At 12:10"))
    assert closed_days() == 0
    client.post(reverse("room_action", args=["accept-time"]), {"subject": room_time.check().version})
    assert closed_days() == 30


def test_an_exclusion_begun_during_a_jump_back_has_its_whole_length(machine):
    machine.step(-400 * DAY)
    self_limits.start_break(actor=(player := make_player()), days=183)
    assert Player.objects.get(pk=player.pk).excluded_until == NOON + timedelta(days=183)


def test_a_manager_can_accept_the_jump_that_they_were_shown(machine, client):
    def accept(role, number):
        client.force_login(make_staff(role))
        client.post(reverse("room_action", args=["accept-time"]), {"subject": number})
        return closed_days()

    machine.step(DAY)
    earlier = room_time.check().version
    machine.step(2 * DAY)
    number = room_time.check().version
    assert accept("floor", number) == accept("manager", earlier) == 0
    page = client.get(reverse("floor")).text
    assert all(part in page for part in ("to 6 Jan 2031, 12:00", "is 3 Jan 2031, 12:00", f'data-subject="{number}"'))
    assert accept("manager", number) == 3
    assert LogEntry.objects.filter(action=Action.ROOM_CLOCK_JUMP_ACCEPTED).count() == 1
    assert "has jumped" not in client.get(reverse("floor")).text


def test_countdowns_follow_a_step_back(machine):
    table = make_table(pause_seconds=4, turn_seconds=20, time_bank_seconds=0)
    seat_players(table, [500] * 3)
    tournament = make_tournament()
    running = Tournament.objects.filter(pk=tournament.pk)
    running.update(status=Tournament.Status.RUNNING, running_since=room_time.time() - 100, stop_reason="left alone")

    def play(seconds):
        for _ in range(seconds * 2):
            machine.sleep(0.5)
            tasks.run_tick()
            heartbeats.record("web")
        return store.load(table.pk)

    assert not play(1).hand
    machine.step(-50)
    assert play(5).hand.log == ()
    machine.step(-50)
    assert play(19).hand.log == ()
    assert len(play(2).hand.log) == 1
    assert room_time.time() - running.get().running_since == pytest.approx(127, abs=1)
    assert Downtime.objects.get().lost_seconds == 0


def test_a_task_that_was_handed_the_time_before_a_step_back_expires_nothing(machine):
    table = make_table(pause_seconds=4)
    seat_players(table, [500] * 3)
    reading = tuple(outages.count([]))
    machine.step(-50)
    before = store.load(table.pk)
    tasks.process_due("tables", [table.pk], reading)
    assert store.load(table.pk).version == before.version


def test_a_turn_that_begins_after_a_step_back_outlasts_the_tick_that_was_under_way(machine):
    table = make_table(pause_seconds=0, time_bank_seconds=0)
    seat_players(table, [500] * 3)
    for _ in range(2):
        tasks.run_tick()
    tick = outages.count([])
    machine.step(-50)
    state = store.load(table.pk)
    player = state.seats[state.hand.to_act[0]].player_id
    services.call_dealer(table.pk, lambda dealer: dealer.answer(player, 1, state.hand.turn, engine.Call()))
    TABLES.run(tick)
    assert len(store.load(table.pk).hand.log) == 1

"""Random edits of a weekly series, from the planner and the lobby, against a model that is a list of dates."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from datetime import time as at
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from icalendar import Calendar

from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from tables.schedule import selectors
from tables.schedule.models import ScheduledGame
from tables.schedule.pages import ical
from tables.schedule.services import dates, reservations
from tables.schedule.services.edits import NeedsConsent
from tables.tournaments.models import Structure
from tables.tournaments.services import entering, managing
from tests.support.factories import make_player
from tests.support.schedules import change_series, make_series, run_schedule_at, told

ZONE = ZoneInfo("America/New_York")
DAYS = [date(2031, 3, 4) + timedelta(days=n) for n in range(6)]  # all with registration open; the clocks change
HOURS, TURNS = st.sampled_from([9, 15, 19]), st.sampled_from([20, 25, 30])
WEEKDAYS = st.lists(st.sampled_from([day.weekday() for day in DAYS]), min_size=1, max_size=3, unique=True)
WHICH = st.integers(0, 11)


@dataclass
class Listing:
    origin: date
    day: date
    hour: int
    turn: int
    state: str = "on"  # or skipped, or gone
    moved: bool = False
    skipped: bool = False
    own_turn: bool = False
    signed_up: bool = False
    pk: int = 0

    @property
    def start(self):
        return datetime.combine(self.day, at(self.hour), ZONE)

    @property
    def in_words(self):
        return f"{self.day:%A} {self.day.day} March at {self.hour:02}:00"


class Planner(RuleBasedStateMachine):
    def __init__(self, kind, now):
        super().__init__()
        self.kind, self.now, self.undo = kind, now, ExitStack()
        self.undo.enter_context(timezone.override(ZONE))
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)
        self.listings, self.before, self.events, self.heard, self.keys = [], {}, {}, 0, 0

    def teardown(self):
        self.undo.close()

    @initialize(weekdays=WEEKDAYS)
    def publish(self, weekdays):
        self.player, self.weekdays, self.hour, self.turn, self.last = make_player(), weekdays, 19, 20, DAYS[-1]
        setup = {} if self.kind == "cash" else {"structure": Structure.objects.create(name="A", rows=[[5, 5, 60, 0]])}
        self.series = make_series(setup, self.kind, weekdays=weekdays, first_date=DAYS[0], last_date=self.last)
        self.settle()

    # The model.

    def has(self, day):
        return day.weekday() in self.weekdays and day <= self.last

    def settle(self, brought_in=False):
        """Each date follows the series where it has no change of its own, and each day goes to one date."""
        taken = set()
        for each in sorted(
            self.listings, key=lambda x: (x.state != "on" or x.skipped, x.state == "gone", not x.moved, x.origin)
        ):
            if each.moved:
                belongs = each.day <= self.last or (each.state != "gone" and not brought_in)
            elif belongs := self.has(each.day):
                each.hour = self.hour
            each.turn = each.turn if each.own_turn else self.turn
            each.state = "gone" if not belongs or each.day in taken else "skipped" if each.skipped else "on"
            if each.state != "gone":
                taken.add(each.day)
        taken |= {each.origin for each in self.listings}
        self.listings += [Listing(day, day, self.hour, self.turn) for day in DAYS if self.has(day) and day not in taken]

    def pick(self, which, state):
        found = [each for each in self.listings if each.state == state]
        return found[which % len(found)]

    def has_one(self, state):
        return any(each.state == state for each in self.listings)

    def tournament_id(self, each):
        return ScheduledGame.objects.get(pk=each.pk).tournament_id

    # What people do.

    @rule(
        weekdays=st.none() | WEEKDAYS,
        hour=st.none() | HOURS,
        turn=st.none() | TURNS,
        last=st.none() | st.sampled_from(DAYS),
    )
    def edit_series(self, weekdays, hour, turn, last):
        brought_in = bool(last and last < self.last)
        self.weekdays, self.hour = weekdays or self.weekdays, hour or self.hour
        self.turn, self.last = turn or self.turn, last or self.last
        self.settle(brought_in)
        lost = [x for x in self.listings if x.signed_up and x.state != "on" and self.before[x.pk].state == "on"]
        edit = {
            "setup": {"turn_seconds": self.turn},
            "weekdays": self.weekdays,
            "starts": at(self.hour),
            "last_date": self.last,
        }
        if lost:
            with pytest.raises(NeedsConsent) as question:
                change_series(self.series, **edit, consent=[each.pk for each in lost[1:]])
            assert all(f"{each.day.day} March (1 sign-up)" in str(question.value) for each in lost)
        change_series(self.series, **edit, consent=[each.pk for each in lost])

    @precondition(lambda self: self.has_one("on"))
    @rule(which=WHICH, day=st.sampled_from(DAYS), hour=HOURS, in_lobby=st.booleans())
    def move(self, which, day, hour, in_lobby):
        each = self.pick(which, "on")
        if any(other is not each and (other.day, other.state) == (day, "on") for other in self.listings):
            with pytest.raises(Refused, match="already has a game"):
                dates.move(game_id=each.pk, day=day, starts=at(hour), actor=SYSTEM)
            return
        if (day, hour) == (each.day, each.hour):
            assert not dates.move(game_id=each.pk, day=day, starts=at(hour), actor=SYSTEM).changed
            return
        if not self.has(each.origin) and self.has(each.day) and each.day not in [x.origin for x in self.listings]:
            each.origin = each.day
        each.day, each.hour = day, hour
        each.moved = not self.has(each.origin) or (day, hour) != (each.origin, self.hour)
        self.settle()
        if in_lobby and self.kind == "tournament":
            managing.change(actor=SYSTEM, tournament_id=self.tournament_id(each), starts_at=each.start)
            assert each.start in [game.starts_at for game in selectors.with_dates(self.series)[1]]
            change_series(self.series)  # the days that it has left and taken are settled by the next plan
        else:
            assert dates.move(game_id=each.pk, day=day, starts=at(hour), actor=SYSTEM).changed

    @precondition(lambda self: self.has_one("on"))
    @rule(which=WHICH, in_lobby=st.booleans())
    def skip(self, which, in_lobby):
        (each := self.pick(which, "on")).skipped = True
        self.settle()
        if in_lobby and self.kind == "tournament":
            managing.cancel(actor=SYSTEM, tournament_id=self.tournament_id(each))
        else:
            dates.skip(game_id=each.pk, actor=SYSTEM)

    @precondition(lambda self: self.has_one("skipped"))
    @rule(which=WHICH)
    def restore(self, which):
        (each := self.pick(which, "skipped")).skipped = False
        self.settle()
        dates.restore(game_id=each.pk, actor=SYSTEM)

    @precondition(lambda self: self.kind == "tournament" and self.has_one("on"))
    @rule(which=WHICH, turn=TURNS)
    def edit_in_lobby(self, which, turn):
        each = self.pick(which, "on")
        each.own_turn, each.turn = each.own_turn or turn != each.turn, turn
        managing.change(actor=SYSTEM, tournament_id=self.tournament_id(each), turn_seconds=turn)

    @precondition(lambda self: any(each.state == "on" and not each.signed_up for each in self.listings))
    @rule()
    def sign_up(self):
        for each in self.listings:
            if each.state == "on" and not each.signed_up:
                each.signed_up, self.keys = True, self.keys + 1
                if self.kind == "cash":
                    reservations.reserve(game_id=each.pk, player_id=self.player.pk)
                else:
                    entering.register(
                        tournament_id=self.tournament_id(each), player_id=self.player.pk, key=str(self.keys)
                    )

    # What must hold.

    @invariant()
    def the_room_agrees(self):
        run_schedule_at(self.now)
        games = {game.pk: game for game in self.series.games.select_related("series", "tournament")}
        assert len(games) == len(self.listings)
        for each in self.listings:
            each.pk = each.pk or next(pk for pk, game in games.items() if game.date == each.origin)
            self.check_calendar(each, games[each.pk])
        self.check_notices()
        self.check_listings()
        self.before = {each.pk: replace(each) for each in self.listings}

    def check_calendar(self, each, game):
        (event,) = Calendar.from_ical(ical.calendar([game.tournament or game], "")).walk("VEVENT")
        assert event["status"] == ("CONFIRMED" if each.state == "on" else "CANCELLED")
        if each.state == "on":
            turn = game.tournament.turn_seconds if game.tournament else game.series.setup["turn_seconds"]
            assert (event.start, turn) == (each.start, each.turn)
        last = self.events.setdefault(each.pk, event)
        assert event["uid"] == last["uid"]
        assert event["sequence"] >= last["sequence"] + ((event.start, event["status"]) != (last.start, last["status"]))
        self.events[each.pk] = event

    def check_notices(self):
        expected = []
        for each in self.listings:
            if each.signed_up and (phrases := self.news(self.before[each.pk], each)):
                expected.append(phrases)
                each.signed_up = self.kind == "cash" or self.before[each.pk].state == "on"  # or they were refunded
        news = told(self.player)[self.heard :]
        assert len(news) == len(expected)
        for phrases in expected:
            assert any(all(phrase in text for phrase in phrases) for text in news), (phrases, news)
        self.heard += len(news)

    def news(self, was, each):
        if was.state != "on":
            return [f"on {each.in_words} is back on"] if each.state == "on" else []
        if each.state != "on":
            return [f"on {was.in_words} is {'called off' if self.kind == 'cash' else 'canceled'}"]
        moved = [f"has moved to {each.in_words}"] * (each.start != was.start)
        changed = [f"Turn time: {each.turn} s (was {was.turn} s)"] * (each.turn != was.turn)
        return [f"on {was.in_words}", *moved, *changed] if moved or changed else []

    def check_listings(self):
        shown = [listings for _, listings in selectors.week(DAYS[0])]
        assert [len(listings) for listings in shown] == [1] * sum(each.state != "gone" for each in self.listings)
        on = sorted(each.start for each in self.listings if each.state == "on")
        assert [each.starts_at for (each,) in shown if each.status in ("planned", "registering")] == on
        assert [series.next_start for series in selectors.published() if series.next_start] == on[:1]
        kept = [
            each for each in selectors.signed_up(self.player.pk, self.now) if each.status in ("planned", "registering")
        ]
        assert [each.starts_at for each in kept] == sorted(
            x.start for x in self.listings if x.signed_up and x.state == "on"
        )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["cash", "tournament"])
def test_random_edits(time, kind):
    quick = settings(
        max_examples=10,
        stateful_step_count=20,
        deadline=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Planner(kind, time.now), settings=quick)

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from casino.auditlog.models import LogEntry
from casino.core.errors import Invalid, NotAllowed, Refused
from casino.ledger import accounts
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM
from gameplay.runtime import store
from tables.models import Table
from tables.seats import seating
from tables.services import freeze_table
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import controlling, managing
from tables.tournaments.services.entering import register
from tests.support.factories import make_staff, make_tournament, register_players

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("levels", "message"),
    [
        ([(20, 40, 60), (10, 40, 60)], "Level 2: the ante falls from 20 to 10"),
        ([(20, 40, 60), (20, 30, 60)], "Level 2: the minimum bet falls"),
        ([(0, 40, 60)], "must be from 1 to"),
        ([(20, 40, 0)], "Level 1 needs a length"),
        ([(20, 40, 60, -1)], "The break after level 1"),
        ([], "1 to 100 levels"),
        ([(20, 40, 60)] * 101, "1 to 100 levels"),
        ([(20, 40)], "whole numbers"),
        ([(20.5, 40, 60)], "whole numbers"),
    ],
)
def test_a_bad_structure_is_refused(levels, message):
    with pytest.raises(Invalid, match=message):
        managing.save_structure(actor=SYSTEM, name="Bad", levels=levels)
    assert not Structure.objects.filter(name="Bad").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shares": [5000, 3000]}, "add up to 80% of the pool"),
        ({"shares": [4000, 6000]}, "Place 2 would win more than place 1"),
        ({"shares": [10_000, 0]}, "needs a share"),
        ({"shares": "all"}, "each place's share"),
        ({"starts_at": timezone.now() - timedelta(minutes=1)}, "in the past"),
        ({"starts_at": datetime(2099, 3, 8, 2, 30, tzinfo=ZoneInfo("America/New_York"))}, "no 02:30 on that day"),
        ({"starts_at": datetime(2099, 3, 8)}, "needs a time zone"),
        ({"min_entries": 2}, "greater than or equal to 3"),
        ({"min_entries": 4}, "cannot be below the minimum"),
        ({"buy_in": -1}, "greater than or equal to 0"),
        ({"buy_in": 0}, "A freeroll has no fee"),
        ({"starting_stack": 29}, "must cover an ante and a minimum bet: 30"),
        ({"re_entries": 1}, "at least one level of late registration"),
        ({"late_levels": 1, "rebuys": 1}, "how many chips a rebuy gives"),
        ({"late_levels": 1, "add_on_price": 5}, "how many chips the add-on gives"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(Invalid, match=message):
        make_tournament(**settings)
    assert not Tournament.objects.exists()


def test_editing_a_structure_leaves_published_tournaments_alone():
    tournament = make_tournament()
    managing.save_structure(actor=SYSTEM, structure_id=tournament.structure_id, name="New", levels=[(99, 99, 99)])
    assert managing.change(actor=SYSTEM, tournament_id=tournament.pk, name="Renamed").stakes.ante == 10


def test_entrants_are_told_a_new_start_in_their_own_time():
    start = datetime(timezone.now().year + 1, 1, 15, 20, tzinfo=ZoneInfo("UTC"))
    tournament = make_tournament(name="Cup", starts_at=start - timedelta(hours=1), max_entries=9)
    players = [register_players(tournament, 1, time_zone=zone)[0] for zone in ("America/Los_Angeles", "Europe/Paris")]
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, starts_at=start)
    day = f"{start:%A} 15 January"
    assert [player.notices.latest("pk").text for player in players] == [
        f"Cup on {day} at {hour - 1}:00 has moved to {day} at {hour}:00. You can unregister until it starts."
        for hour in (12, 21)
    ]
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, starts_at=start + timedelta(hours=1), guarantee=500)
    assert "at 13:00. Guarantee: 500 (was 0)." in players[0].notices.latest("pk").text
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, starts_at=None)
    assert "at 13:00 now starts when it is full." in players[0].notices.latest("pk").text


def test_the_start_can_move_but_not_what_entrants_have_paid_for(event):
    event = event(4)
    with pytest.raises(Invalid, match="once a player has registered"):
        event.order("change", buy_in=1)
    with pytest.raises(Invalid, match="4 players have already"):
        event.order("change", max_entries=3)
    event.order("change", starts_at=timezone.now() + timedelta(minutes=10))
    assert Notice.objects.filter(text__contains="has moved to").count() == 4
    assert event.wait(599).tournament.status == "registering"
    with pytest.raises(Refused, match="only before it starts"):
        event.wait(1).order("change", name="Late")


def test_every_action_needs_the_role_and_is_logged_once(event):
    event = event(4).start()
    floor, cashier, logged = make_staff("floor"), make_staff("cashier"), LogEntry.objects.filter(remark__text="Testing")
    actions = {
        controlling.pause: {},
        controlling.resume: {},
        controlling.remove: {"player_id": event.players[0].pk},
        managing.cancel: {},
    }
    for count, (service, arguments) in enumerate(actions.items(), 1):
        with pytest.raises(NotAllowed):
            service(actor=cashier, tournament_id=event.id, **arguments)
        for _ in range(2):
            service(actor=floor, tournament_id=event.id, why="Testing", **arguments)
        assert logged.filter(actor=floor).count() == count
    event.wait(0).check()


def test_a_pause_stops_the_clock_and_the_dealing(event):
    event = event().start().wait(99).order("pause")
    assert event.dealing
    assert event.play(event.tables[0]).wait(5000).dealing == []
    assert (event.tournament.level, event.tournament.seconds_left) == (1, 500)
    assert event.order("resume").tournament.clock_ends == event.now + 500
    assert event.wait(1).dealing


def test_the_clock_can_be_set(event):
    event = event(late_levels=1).start().order("adjust_clock", level=3, seconds_left=30)
    assert event.view(event.players[0])["table"]["ante"] == 50
    assert LogEntry.objects.latest("pk").before == {"level": 1, "seconds_left": 599}
    assert event.wait(30).tournament.level == 4
    assert not event.order("adjust_clock", level=1, seconds_left=30).tournament.registration_open
    for bad in ({"level": 0, "seconds_left": 30}, {"level": 1, "seconds_left": 0}):
        with pytest.raises(Refused, match="must be from"):
            event.order("adjust_clock", **bad)


def test_removal_before_the_start_refunds_and_keeps_out(event):
    event = event()
    assert event.order("remove", player_id=event.players[0].pk).wallets() == [110, 0, 0]
    with pytest.raises(Refused, match="has removed you"):
        event.buy(register, event.players[0])
    event.check()


def test_a_removed_player_takes_the_next_place_and_their_chips_leave_play(event):
    event = event(shares=[5000, 3000, 2000]).start()
    [table], (ann, bob, _) = event.tables, event.players
    event.order("remove", player_id=ann.pk)
    with pytest.raises(Refused, match="out of this tournament"):
        seating.come_back(table_id=table, player_id=ann.pk)
    event.play(table, all_in=[bob]).deal()
    assert (event.places(ann), event.wallets(ann), event.tournament.chips) == ([3], [60], 2010)
    event.check()


def test_removing_everyone_still_leaves_a_winner(event):
    event = event().start()
    for player in event.players:
        event.order("remove", player_id=player.pk)
    event.deal()
    assert (event.tournament.status, sorted(event.wallets())) == ("finished", [0, 0, 300])
    event.check()


def test_canceled_before_the_start(event):
    event = event(guarantee=1000).order("cancel")
    assert event.start().wallets() == [110] * 3
    assert (event.tables, accounts.fees(event.id).balance) == ([], 0)
    event.check()


def test_canceled_before_the_money_by_the_stacks_at_the_start_of_the_hand(event):
    event = event(4).start()
    [table], (ann, bob, _, _) = event.tables, event.players
    event.knock_out(ann, bob)
    assert [event.stack(each) for each in event.players] == [2020, 0, 990, 990]
    assert event.order("cancel").wallets() == [168 + 10, 0, 116 + 10, 116 + 10]
    assert (event.places(), accounts.fees(event.id).balance) == ([1, 4, 2, 2], 10)
    assert (store.load(table).hand, store.load(table).setup.status) == (None, "closed")
    assert event.view(ann)["tournament"]["status"] == "cancelled"
    event.check()


def test_canceled_in_the_money_while_a_showdown_is_on_the_table(event):
    event = event(shares=[5000, 3000, 2000]).start()
    ann, bob, _ = event.players
    assert event.showdown(ann, bob).order("cancel").wallets() == [90 + 40, 60, 90 + 20]
    event.check()


def test_canceled_with_registration_open_a_frozen_table_and_a_late_entry_unseated(event):
    event = event(late_levels=1, guarantee=600).start()
    freeze_table(table_id=event.tables[0], reason="A test")
    event.join()
    assert event.order("cancel").wallets() == [210, 210, 210, 110]
    assert Table.objects.get().status == "closed"
    event.check()


def test_a_finished_tournament_cannot_be_canceled_or_paused(event):
    event = event().start()
    event.knock_out(*event.players)
    for name in ("cancel", "pause"):
        with pytest.raises(Refused):
            event.order(name)


@pytest.mark.parametrize(
    ("change", "told"),
    [({"guarantee": 0}, 1), ({"shares": [5000, 5000]}, 1), ({"name": "New"}, 1), ({"max_entries": 77}, 0)],
)
def test_entrants_are_told_when_the_terms_change(db, change, told):
    tournament = make_tournament(guarantee=5000)
    [entrant] = register_players(tournament, 1)
    managing.change(actor=SYSTEM, tournament_id=tournament.pk, **change)
    assert entrant.notices.filter(text__contains="You can unregister").count() == told

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.backoffice.floor.selectors import floor_tables
from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Entry as Booked
from casino.lobby.selectors import lobby_tables
from casino.notifications.models import Notice
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.runtime import services, store
from gameplay.runtime.voiding import void_hand
from tables import services as tables
from tables.models import Drain, Sitting, Table
from tables.seats import seating
from tables.tournaments.directing import director
from tables.tournaments.models import Payout, Tournament
from tables.tournaments.services import controlling
from tables.tournaments.timers import TOURNAMENTS
from tests.support.factories import make_player, make_staff, make_tournament, register_players


def test_from_the_start_to_the_prizes(event):
    event = event(5).wait(59)
    assert event.tables == []
    ann, bob, cat, dan, eve = event.wait(1).wait(1).players
    [table] = event.dealing
    event.knock_out(ann, bob).knock_out(ann, cat).knock_out(ann, dan)
    assert len(store.load(table).hand.players) == 2
    event.check()
    event.knock_out(ann, eve)
    assert (event.tournament.status, event.places()) == ("finished", [1, 5, 4, 3, 2])
    assert Payout.objects.filter(paid_at=None).count() == 2
    event.check()
    assert event.wallets() == event.wallets() == [325, 0, 0, 0, 175]
    assert (accounts.prize_pool(event.id).balance, accounts.fees(event.id).balance) == (0, 50)
    assert Notice.objects.filter(player=eve, text__contains="finished 2nd").exists()
    assert event.view(ann)["you"] == {"place": 1}
    assert event.view(ann)["table"]["status"] == "closed"
    assert not Booked.objects.filter(kind="hand").exists()
    event.check()


@pytest.mark.parametrize(("buy_in", "overlay", "prize"), [(0, 1000, 1000), (100, 700, 1000), (400, 0, 1200)])
def test_the_house_makes_up_a_guarantee(event, buy_in, overlay, prize):
    event = event(buy_in=buy_in, fee=0, guarantee=1000).start()
    assert event.knock_out(*event.players).wallets() == [prize, 0, 0]
    assert accounts.overlay(event.id).balance == -overlay
    event.check()


def test_a_tables_first_hand_is_dealt_by_the_first_sweep_that_finds_it(event):
    waiting = event()
    waiting.now += 60
    tick = Tick(waiting.now)
    director.direct(waiting.tournament.pk, tick)
    services.process_due(waiting.tables, tick)
    assert waiting.dealing == waiting.tables != []


def test_those_out_in_one_hand_rank_by_their_stacks(event):
    event = event(4, shares=[5000, 3000, 2000]).start()
    event.play(event.tables[0]).deal()
    richest, *poor = sorted(event.players, key=event.stack, reverse=True)
    event.knock_out(poor[0], poor[1]).knock_out(poor[0], richest, poor[2])
    assert event.places(poor[0], richest, poor[2], poor[1]) == [1, 2, 3, 4]
    event.check()


def test_equal_stacks_share_their_prizes(event):
    event = event(buy_in=101, shares=[6000, 4000]).start()
    assert event.knock_out(*event.players).places() == [1, 2, 2]
    assert event.wallets() == [182, 61, 60]
    event.check()


def test_a_table_gives_up_a_player_only_between_its_hands(event):
    event = event(12, seats=6).start()
    short, full = event.tables
    seated = event.at(full)
    assert event.knock_out(*event.at(short)[:3]).sizes == [4, 6]
    assert event.dealing == [short, full]
    assert event.play(full).deal().sizes == [5, 5]
    [moved] = set(seated) - set(event.at(full))
    assert event.view(moved, full)["you"] == {"moved_to": short, "moved_to_number": 1}
    assert "cards" not in event.view(moved)["you"]
    assert (event.entry(moved).moves, event.dealing) == (1, [short, full])
    event.check()


def test_a_table_breaks_as_soon_as_the_others_have_room(event):
    event = event(5, seats=4, shares=[10_000]).start()
    pair, three = sorted(event.tables, key=lambda table: len(event.at(table)))
    winner, loser = event.at(pair)
    seating.sit_out(table_id=pair, player_id=loser.pk)
    seating.come_back(table_id=pair, player_id=loser.pk)
    event.showdown(winner, loser)
    seating.sit_out(table_id=pair, player_id=winner.pk)
    assert event.deal().tables == [three]
    assert (event.stack(winner), event.entry(winner).sitting.status) == (2000, "sitting_out")
    assert Table.objects.get(pk=pair).status == "closed"
    assert event.view(loser, pair)["you"] == {"place": 5}
    assert event.view(winner)["tournament"]["final_table"]
    event.check()


def test_on_the_bubble_play_is_hand_for_hand_and_a_round_ranks_by_stacks(event):
    event = event(6, seats=3, shares=[3000, 2500, 2000, 1500, 1000]).start()
    first, second = event.tables
    assert event.view(event.players[0])["tournament"]["hand_for_hand"]
    assert event.play(first).deal().dealing == [second]
    assert event.play(second).deal().dealing == [first, second]
    ann, bob, _ = sorted(event.at(first), key=event.stack, reverse=True)
    _, cat, dan = sorted(event.at(second), key=event.stack, reverse=True)
    assert event.knock_out(ann, bob).places(bob) == [None]
    assert event.knock_out(cat, dan).places(bob, dan) == [5, 5]
    assert event.wallets(bob, dan) == [30, 30]
    assert "hand_for_hand" not in event.view(ann)["tournament"]
    assert event.play(first).deal().dealing == [first, second]
    event.check()


def test_a_new_level_applies_from_the_next_hand_and_the_last_one_doubles(event):
    event = event(levels=[(10, 20, 60), (25, 50, 60)]).start().wait(59)
    [table] = event.tables
    assert store.load(table).hand.stakes.ante == 10
    assert store.load(event.play(table).deal().tables[0]).hand.stakes == engine.Stakes("california", 25, 50)
    assert event.wait(55).view(event.players[0])["table"]["ante"] == 50


def test_a_break_begins_when_the_last_hand_ends_and_all_tables_return_together(event):
    event = event(6, seats=3, levels=[(10, 20, 60, 300), (20, 40, 60)]).start().wait(59)
    first, second = event.tables
    assert event.play(first).deal().dealing == [second]
    assert event.wait(100).tournament.clock_ends is None
    event.play(second).wait(2)
    notice = event.view(event.players[0])["tournament"]
    assert (notice["on_break"], notice["ends"]) == (True, (event.now + 300) * 1000)
    assert event.wait(299).dealing == []
    assert event.wait(1).wait(1).dealing == [first, second]
    assert event.tournament.level == 2


def test_the_clock_gets_lost_time_back(event):
    event = event(levels=[(10, 20, 100), (20, 40, 100)]).start()
    ends = event.tournament.clock_ends
    event.lost = {"lost_seconds": 500, "lost_until": event.now + 500}
    assert (event.wait(500).tournament.level, event.tournament.clock_ends) == (1, ends + 500)
    assert event.wait(5).view(event.players[0])["tournament"]["ends"] == (ends + 500) * 1000
    assert event.wait(94).tournament.level == 2


def test_a_wait_for_a_rebuy_gets_lost_time_back(event):
    event = event(late_levels=1, rebuys=1, rebuy_chips=500).start()
    ann, bob, _ = event.players
    event.knock_out(ann, bob).lost = {"lost_seconds": 100, "lost_until": event.now + 100}
    assert event.wait(100).places(bob) == [None]
    assert event.view(bob)["you"]["rebuy_by"] > event.now * 1000
    assert event.wait(30).places(bob) == [3]


def test_a_tick_from_before_a_step_back_ends_no_wait_for_a_rebuy(event):
    event = event(late_levels=1, rebuys=1, rebuy_chips=500).start()
    ann, bob, _ = event.players
    tick = Tick(event.knock_out(ann, bob).now)
    event.now -= 50
    TOURNAMENTS.turn_back(50, event.now)
    TOURNAMENTS.run(tick)
    assert event.places(bob) == [None]


def test_an_absent_player_antes_and_acts_at_once_and_is_never_stood_up(event):
    event = event(levels=[(1, 2, 10_000)]).start()
    [table], (ann, bob, _) = event.tables, event.players
    seating.leave(table_id=table, player_id=ann.pk)
    for _ in range(4):
        assert event.wait(200).view(ann)["you"].keys() >= {"cards", "seat"}
        assert event.view(ann)["you"].keys().isdisjoint({"options", "stands_at"})
        event.play(table, all_in=[bob]).deal()
    assert event.stack(ann) == 996


def test_a_player_who_times_out_twice_is_absent_until_they_come_back(event):
    event = event(turn_seconds=1, time_bank_seconds=0, levels=[(1, 2, 10_000)]).start()
    for _ in range(6):
        event.wait(1)
    assert {each.status for each in Sitting.objects.current()} == {"sitting_out"}
    seating.come_back(table_id=event.tables[0], player_id=event.players[0].pk)
    assert "options" in event.wait(700).view(event.players[0])["you"]
    assert event.sizes == [3]


def test_a_table_of_absentees_plays_on_at_a_measured_pace_to_a_winner(event):
    event = event(pause_seconds=0, levels=[(300, 600, 4)]).start()
    [table] = event.tables
    for player in event.players:
        seating.sit_out(table_id=table, player_id=player.pk)
    assert store.load(event.wait(0).wait(1).tables[0]).hand_number == 1
    for _ in range(100):
        if event.wait(2).tournament.status == "finished":
            break
    assert sorted(event.wallets()) == [0, 0, 300]
    event.check()


@pytest.mark.parametrize("game", ["california", "declare"])
def test_bots_play_one_out(event, game, settings):
    settings.DEMO = True
    event = event(0, game=game, seats=3, levels=[(200, 400, 30)])
    event.players = register_players(event.tournament, 5, is_bot=True)
    event.start()
    for _ in range(1000):
        if event.wait(4).tournament.status == "finished":
            break
    assert sum(event.wallets()) == 500
    event.check()


def test_a_stale_or_doubled_step_changes_nothing(event):
    event = event(7, seats=4).start()
    before = list(Table.objects.values()), list(Tournament.objects.values()), list(Sitting.objects.values())
    for now in (event.now - 100, event.now, event.now):
        director.direct(event.id, Tick(now))
    assert (list(Table.objects.values()), list(Tournament.objects.values()), list(Sitting.objects.values())) == before


def test_a_step_that_dies_halfway_leaves_nothing_behind(event, monkeypatch):
    event = event(7, seats=4)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(director.payments, "award_places", lambda tournament: exit())
        event.start()
    assert (event.tournament.status, Table.objects.count()) == ("registering", 0)
    assert event.start().sizes == [3, 4]


def test_a_payment_that_dies_halfway_is_made_once(event, monkeypatch):
    event = event().start()
    event.knock_out(*event.players)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(director.payments, "notify", lambda *args, **options: exit())
        director.pay_due()
    assert accounts.wallet_balance(event.players[0].pk) == 0
    assert event.wallets() == [300, 0, 0]


def test_the_step_after_a_bust_has_as_many_queries_in_any_field(event):
    counts = []
    for size in (12, 60):
        field = event(size, seats=6, shares=[10_000]).start()
        field.showdown(*field.at(field.tables[0])[:2]).now += 4
        services.process_due(field.tables, Tick(field.now))
        with CaptureQueriesContext(connection) as step:
            director.direct(field.id, Tick(field.now))
        assert field.tournament.remaining == size - 1
        counts.append(len(step))
    assert counts[0] == counts[1]


def test_a_tournament_that_fails_a_check_stops_alone_and_tells_the_floor(event):
    floor, other = make_staff("floor"), make_tournament()
    event = event().start()
    register_players(other, 3)
    Tournament.objects.filter(pk=event.id).update(chips=2999, due_at=0)
    event.wait(0).play(event.tables[0]).deal()
    assert event.tournament.stop_reason == "Its tables hold 3,000 chips, and should hold 2,999."
    assert (event.dealing, event.tournament.clock_ends) == ([], None)
    assert event.view(event.players[0])["tournament"]["status"] == "paused"
    assert store.load(other.tables.get().pk).live_hand
    assert "has failed a check" in Notice.objects.get(player=floor).text
    assert "is stopped" in audit().problems[0]
    assert event.order("resume").tournament.stop_reason
    Tournament.objects.filter(pk=event.id).update(chips=3000)
    assert event.order("resume").wait(1).dealing
    event.check()


def test_a_table_whose_count_is_wrong_freezes_alone(event):
    event = event(6, seats=3).start()
    first, second = event.tables
    Sitting.objects.filter(player=event.at(first)[0]).update(stack=1001)
    with pytest.raises(services.DealerRefused, match="frozen"):
        event.play(first)
    assert Table.objects.get(pk=first).frozen_reason == "The stacks after hand 1 do not match the count."
    assert list(floor_tables().values_list("pk", flat=True)) == [first]
    Sitting.objects.filter(table=first).update(stack=1000)
    void_hand(table_id=first, number=store.load(first).hand_number, actor=make_staff())
    assert event.play(second).deal().dealing == [first, second]
    event.check()


def test_its_tables_are_out_of_reach_of_the_cash_game(event):
    event = event(wallet=1000).start()
    [table], ann, stranger = event.tables, event.players[0], make_player(chips=1000)
    assert not lobby_tables().exists()
    assert not floor_tables().exists()
    for attempt in (
        lambda: seating.sit(table_id=table, player_id=stranger.pk, seat=8, amount=0, key="k"),
        lambda: seating.top_up(table_id=table, player_id=ann.pk, amount=10, key="k"),
        lambda: seating.quote(table_id=table, player_id=ann.pk),
    ):
        with pytest.raises(Refused, match="tournament"):
            attempt()
    for change in (tables.change_table, tables.close_table, tables.reopen_table):
        with pytest.raises(Refused, match="tournament"):
            change(table_id=table, actor=SYSTEM)


@pytest.mark.parametrize(("minutes", "status"), [(30, "running"), (31, "cancelled"), (13 * 60, "cancelled")])
def test_a_start_missed_by_over_half_an_hour_is_called_off(event, minutes, status):
    event = event().wait(60 + minutes * 60)
    missed = status == "cancelled"
    assert (event.tournament.status, event.wallets()) == (status, [110 * missed] * 3)
    assert Notice.objects.filter(text__contains="could not start it on time").count() == 3 * missed
    event.check()


def test_a_drain_that_outlasts_the_start_by_half_an_hour_calls_it_off(event):
    event = event()
    Drain.objects.create()
    assert event.wait(60 + 30 * 60).tournament.status == "registering"
    assert (event.wait(1).tournament.called_off, event.wallets()) == ("late", [110] * 3)


def test_a_sit_and_go_is_never_late(event):
    assert event(starts_at=None, max_entries=3).wait(13 * 3600).tournament.status == "running"


def clock_of(event, player):
    state = store.load(event.table_of(player))
    seat = state.seats[state.seat_of(player.pk)]
    return seat.time_bank, seat.timeouts


@pytest.fixture
def timed_out(event):
    """Two are at each of two tables. One player has just run out of time, and their table's hand is over."""
    event = event(4, seats=3, shares=[10_000], turn_seconds=10, time_bank_seconds=30).start()
    first, second = event.tables
    state = store.load(first)
    [slow] = [each for each in event.players if each.pk == state.seats[state.hand.to_act[0]].player_id]
    event.order("pause").play(second).wait(40)
    assert clock_of(event, slow) == (0, 1)
    [other] = set(event.at(first)) - {slow}
    seating.sit_out(table_id=first, player_id=slow.pk)
    event.play(first, all_in=[other]).deal()
    return event, slow, other


@pytest.mark.parametrize(("comes_back", "timeouts"), [(False, 1), (True, 0)])
def test_the_time_bank_and_timeouts_go_with_a_player_to_the_final_table(timed_out, comes_back, timeouts):
    event, slow, other = timed_out
    before = event.table_of(slow)
    if comes_back:
        seating.come_back(table_id=before, player_id=slow.pk)
    event.order("remove", player_id=other.pk)
    assert event.tables == [event.table_of(slow)] != [before]
    assert clock_of(event, slow) == (0, timeouts)
    assert [clock_of(event, each) for each in set(event.players) - {slow, other}] == [(30, 0)] * 2
    assert event.order("resume").deal().dealing
    assert clock_of(event, slow) == (1, timeouts)
    event.check()


def test_a_broken_table_that_freezes_before_it_has_closed_closes_once_thawed(timed_out):
    event, slow, other = timed_out
    broken = event.table_of(slow)
    controlling.remove(actor=SYSTEM, tournament_id=event.id, player_id=other.pk)
    director.direct(event.id, Tick(event.now))
    tables.freeze_table(table_id=broken, reason="A test.")
    tables.thaw_table(actor=SYSTEM, table_id=broken)
    event.wait(0)
    assert Table.objects.get(pk=broken).status == "closed"

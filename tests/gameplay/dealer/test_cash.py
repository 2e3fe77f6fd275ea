import pytest

from casino.core.errors import DealerRefused
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Entry
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.dealer.cash import TooLate
from gameplay.dealer.deadlines import STAND_UP_SECONDS
from gameplay.engine import Call, Declare, Draw, Fold, Raise, Street
from tables.models import Table
from tables.seats import seating
from tables.services import change_table, close_table
from tests.support.factories import make_player
from tests.support.playing import play_from
from tests.support.queries import statements


def rejection(action):
    with pytest.raises(DealerRefused) as caught:
        action()
    return caught.value.code


def test_a_hand_needs_three_players(felt):
    table = felt([500, 500])
    assert table.deal().hand is None
    seating.sit(table_id=table.table.pk, player_id=make_player(chips=500).pk, seat=5, amount=500, key="k")
    assert list(table.deal().hand.players) == [2, 5, 1]


def test_the_button_moves_to_the_next_player_dealt_in(felt):
    table = felt([500] * 4)
    table.ask(seating.sit_out, 2)
    buttons = []
    for _ in range(4):
        buttons.append(table.deal().hand.button)
        table.play_out()
    assert buttons == [1, 3, 4, 1]


def test_a_finished_hand_is_one_entry_with_each_ante_and_the_rake(felt):
    table = felt(rake_basis_points=1000, rake_cap=50)
    table.deal()
    table.play(2, Raise(40))
    table.play(3, Call())
    table.play(1, Fold())
    table.play(2, Draw())
    table.play(3, Draw())
    table.play(2, Raise(500))
    state = table.play(3, Fold())

    entry = Entry.objects.get(kind="hand")
    seats = {player.pk: seat for seat, player in table.players.items()}
    lines = {(seats.get(line.account.player_id), line.purpose): line.amount for line in entry.lines.all()}
    assert lines == {
        **{(seat, "ante"): -10 for seat in (1, 2, 3)},
        (2, "play"): 59,
        (3, "play"): -40,
        (None, "rake"): 11,
    }
    stacks = {1: 990, 2: 1049, 3: 950}
    assert {number: seat.stack for number, seat in state.seats.items()} == stacks
    assert dict(table.table.sittings.values_list("seat", "stack")) == stacks
    assert audit().problems == []


def test_an_action_in_mid_hand_is_one_statement(felt):
    table = felt()
    state = table.deal()
    player_id = table.players[2].pk
    with statements() as sent:
        play_from(state, lambda dealer: dealer.answer(player_id, 1, 0, Call()))
    assert [sql.split()[0] for sql in sent] == ["UPDATE"]


def test_a_hands_last_action_is_dealt_once(felt):
    table, dealers = felt(), []
    table.deal()

    def fold(dealer):
        dealers.append(dealer)
        dealer.answer(table.players[3].pk, 1, 1, Fold())

    assert play_from(table.play(2, Fold()), fold).hand.over
    assert (len(dealers), table.table.hands.count()) == (1, 1)


def test_a_stale_copy_neither_overwrites_nor_refuses(felt):
    table = felt()
    stale = table.deal()
    table.play(2, Raise(50))
    assert rejection(lambda: table.play(2, Fold(), turn=0, cached=stale)) == "repeated"
    assert table.play(3, Call(), cached=stale).hand.pot == 130


def test_a_command_answers_only_the_decision_that_it_names(felt):
    table = felt()
    table.deal()
    before = table.play(2, Call())
    assert rejection(lambda: table.play(3, Call(), turn=0)) == "stale"
    assert rejection(lambda: table.play(3, Call(), turn=5)) == "stale"
    assert rejection(lambda: table.play(3, Call(), hand=2)) == "stale"
    assert rejection(lambda: table.play(1, Call())) == "illegal"
    assert rejection(lambda: table.play(3, Raise(1))) == "illegal"
    assert table.state == before


def test_declarations_come_in_any_order_and_once(felt):
    table = felt(game="declare")
    table.deal()
    stale = table.play_out(until=Street.DECLARE)
    turn = stale.hand.turn
    table.play(1, Declare("low"), turn=turn, cached=stale)
    assert rejection(lambda: table.play(1, Declare("both"), turn=turn)) == "repeated"
    table.play(3, Declare("high"), turn=turn, cached=stale)
    assert table.play(2, Declare("high"), turn=turn, cached=stale).hand.over
    assert rejection(lambda: table.play(2, Declare("low"), turn=turn)) == "repeated"


def test_the_time_bank_runs_after_the_turn_time_and_refills_slowly(felt):
    table = felt(turn_seconds=20, time_bank_seconds=30)
    table.deal()
    assert table.wait(32).hand.to_act == (2,)
    assert table.play(2, Call()).seats[2].time_bank == 18
    table.play_out()
    assert [seat.time_bank for _, seat in sorted(table.deal().seats.items())] == [30, 19, 30]


def test_out_of_time_checks_if_free_and_otherwise_folds(felt):
    table = felt(turn_seconds=20, time_bank_seconds=30)
    table.deal()
    assert table.wait(49.9).hand.log == ()
    assert table.wait(0.1).hand.log[-1].kind == "check"
    table.play(3, Raise(10))
    assert table.wait(50).hand.log[-1] == engine.Action(1, "fold")


def test_each_declarer_has_a_time_bank_of_their_own(felt):
    table = felt(game="declare", turn_seconds=20, time_bank_seconds=30)
    table.deal()
    table.wait(45)
    table.play_out(until=Street.DECLARE)
    assert table.wait(25).hand.to_act == (3, 1)
    assert table.wait(25).hand.over


def test_two_timeouts_running_sit_a_player_out_and_later_stand_them_up(felt):
    table = felt([1000] * 4, turn_seconds=20, time_bank_seconds=0)
    table.deal()
    table.wait(20)
    table.play_out(until=Street.DRAW)
    assert table.state.seats[2].status == "playing"
    assert table.wait(20).seats[2].status == "sitting_out"
    for seat in (3, 4, 1):
        state = table.play(seat, Draw())
    assert state.hand.to_act == (3,), "nobody waits for them again"
    stack = table.play_out().seats[2].stack
    assert 2 not in table.deal().hand.players
    table.ask(seating.sit_out, 1)
    table.play_out()
    assert 2 in table.deal().seats
    assert 2 not in table.wait(STAND_UP_SECONDS - 2 * table.table.pause_seconds).seats
    assert wallet_balance(table.players[2].pk) == stack
    assert audit().problems == []


def test_acting_or_coming_back_clears_the_count_of_timeouts(felt):
    table = felt(turn_seconds=20, time_bank_seconds=0)
    table.deal()
    table.wait(20)
    table.play_out(until=Street.SECOND_BET)
    assert table.wait(20).seats[2].status == "playing"
    table.play(3, Raise(10))
    table.play(1, Call())
    assert table.wait(20).seats[2].status == "sitting_out"
    seat = table.ask(seating.come_back, 2).seats[2]
    assert (seat.status, seat.timeouts, seat.sat_out_at) == ("playing", 0, None)


def test_a_leaver_acts_when_their_turn_comes_and_is_paid_after_the_hand(felt):
    table = felt()
    table.deal()
    assert not table.ask(seating.leave, 1).hand.players[1].folded
    table.play(2, Raise(30))
    assert table.play(3, Call()).hand.log[-1] == engine.Action(1, "fold")
    assert wallet_balance(table.players[1].pk) == 0
    table.play_out()
    assert 1 not in table.deal().seats
    assert wallet_balance(table.players[1].pk) == 990
    assert audit().problems == []


def test_an_all_in_leaver_is_never_folded(felt):
    table = felt([1000, 100, 1000])
    table.deal()
    table.play(2, Raise(90))
    table.ask(seating.leave, 2)
    table.play(3, Raise(300))
    assert 2 in table.play_out().hand.shown


def test_a_player_in_no_hand_leaves_at_once(felt):
    table = felt([700, 800])
    assert list(table.ask(seating.leave, 1).seats) == [2]
    assert wallet_balance(table.players[1].pk) == 700


def test_a_top_up_during_a_hand_plays_from_the_next(felt):
    table = felt([200, 200, 200], wallet=500)
    table.deal()
    table.ask(seating.top_up, 2, amount=300, key="a")
    view = table.view(2)
    assert (view["seats"][2]["stack"], view["you"]["adding"], view["you"]["options"]["max_raise"]) == (190, 300, 190)
    assert audit().problems == []
    table.play(2, Fold())
    table.play_out()
    assert table.deal().hand.players[2].starting_stack == 490
    assert audit().problems == []


def test_a_player_with_no_chips_sits_out_until_they_top_up(felt):
    table = felt([100] * 8, wallet=500, seats=8)
    table.deal()
    table.play(2, Raise(90))
    state = table.play_out()
    broke = min(state.seats, key=lambda number: state.seats[number].stack)
    assert (state.seats[broke].stack, state.seats[broke].status) == (0, "sitting_out")
    assert table.ask(seating.top_up, broke, amount=100, key="a").seats[broke].status == "playing"


def test_new_stakes_apply_from_the_next_hand(felt):
    table = felt()
    table.deal()
    change_table(actor=SYSTEM, table_id=table.table.pk, ante=25, min_bet=50, game="declare")
    assert table.view(2)["you"]["options"]["min_raise"] == 10
    assert table.play_out().hand.log[-1].kind == "check"
    for seat in table.players:
        table.ask(seating.come_back, seat, shown=Table.objects.get().terms)
    assert table.deal().hand.stakes == engine.Stakes("declare", 25, 50)


def test_a_move_that_comes_too_late_is_told_what_the_dealer_did(felt):
    table = felt(time_bank_seconds=0)
    table.deal()
    table.play(2, Raise(40))
    table.wait(table.table.turn_seconds)
    assert table.view(3)["you"]["missed"] == [{"hand": 1, "turn": 1, "kind": "fold"}]

    def late_call():
        with pytest.raises(TooLate) as caught:
            table.play(3, Call(), hand=1, turn=1)
        return caught.value.code, caught.value.missed.kind

    assert late_call() == ("repeated", "fold")
    table.play_out()
    table.ask(seating.come_back, 3)  # the seats are read again
    table.deal()
    assert late_call() == ("stale", "fold")
    table.play(3, Call())
    assert "missed" not in table.view(3)["you"]


def test_a_closing_table_finishes_its_hand_and_returns_every_stack(felt):
    table = felt()
    table.deal()
    close_table(actor=SYSTEM, table_id=table.table.pk)
    stacks = {number: seat.stack for number, seat in table.play_out().seats.items()}
    assert table.deal().seats == {}
    assert {number: wallet_balance(player.pk) for number, player in table.players.items()} == stacks
    assert Table.objects.get().status == "closed"


def test_a_stale_task_does_nothing(felt):
    table = felt()
    dealt = table.deal()
    assert table.wait(1) == dealt

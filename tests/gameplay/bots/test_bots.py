import json
from collections import Counter
from random import Random
from statistics import mean, stdev

import msgspec
import pytest
from hypothesis import given

from gameplay import engine
from gameplay.bots import decide
from gameplay.dealer.state import Seat, Setup, TableState
from gameplay.dealer.visibility import view_for
from gameplay.engine import VARIANTS, Call, Declare, Draw, Fold, Raise, Stakes, Street
from tests.gameplay.engine.hands import after, cards, checked_down, dealt, played_hands, random_move, seeded_shuffle

ANTE, STACK = 10, 1000
FILLER = "Ts Td Tc 9s 9d"


def seen(hand, seat):
    """The view as it comes off the socket."""
    setup = Setup("Table", "", 8, 0, 0, 1, STACK, 0, 0, 20, 30, 3, "open")
    setup = msgspec.structs.replace(setup, **msgspec.structs.asdict(hand.stakes))
    seats = {
        number: Seat(number, number, number, "Bot", True, player.starting_stack, "playing", None, 30)
        for number, player in hand.players.items()
    }
    state = TableState(
        table_id=1, version=1, setup=setup, rake_account_id=1, seats=seats, hand=hand, button=hand.button
    )
    return json.loads(msgspec.json.encode(view_for(state, seat)))


def bot(hand, seat, rng):
    return decide(seen(hand, seat), rng)


def caller(hand, seat, rng):
    """Draws and declares as well as a bot, so that only the betting differs."""
    return bot(hand, seat, rng) if hand.street in (Street.DRAW, Street.DECLARE) else Call()


def random_player(hand, seat, rng):
    return random_move(hand.players[seat].cards, engine.options(hand, seat), rng)


def play(game, players, count):
    """Finished hands, with the button moving and stacks made up each time."""
    rng, seats = Random(1), list(range(len(players)))
    shuffle = seeded_shuffle(rng)
    for _ in range(count):
        seats.append(seats.pop(0))
        hand = engine.deal(Stakes(game, ANTE, ANTE), dict.fromkeys(seats, STACK), shuffle)
        while not hand.over:
            seat = hand.to_act[0]
            hand = engine.act(hand, seat, players[seat](hand, seat, rng), shuffle)
        yield hand


def choices(hand):
    return Counter(type(bot(hand, hand.to_act[0], Random(seed))) for seed in range(100))


@pytest.mark.parametrize(
    ("held", "game", "discards"),
    [
        ("As 2d 4c 6h 8s", "california", ""),
        ("As 2d 4c 6h 9h", "california", "9h"),
        ("As 2d 4c 6h 9h", "declare", ""),
        ("2h 5h 9h Jh Kh", "california", ""),
        ("As 2d 3c Jk Kh", "california", "Kh"),
        ("As 2d 5c Qh Kd", "declare", "Qh Kd"),
        ("Ks Kd 9c 4h 2s", "california", "9c 4h 2s"),
        ("Ks Kd 4c 4h 2s", "california", "2s"),
        ("Qs Qd Qc 4h 2s", "declare", "4h 2s"),
        ("As Jk Qc 9h 7s", "california", "Qc 9h 7s"),
        ("2h 9h Jh Kh 7c", "california", "7c"),
        ("8c 9h Th Js 2d", "california", "2d"),
        ("As Kd Jc 9h 7s", "california", "Kd Jc 9h 7s"),
        ("Jk Kd Qc 8h 7s", "california", "Kd Qc"),
        ("Kd Qc 9h 7s 2c", "california", "9h 7s 2c"),
    ],
)
def test_known_draws(held, game, discards):
    hand = checked_down(dealt(held, FILLER, game=game), until=[Street.DRAW])
    assert bot(hand, 1, Random(1)) == Draw(cards(discards))


@pytest.mark.parametrize(
    ("held", "they_draw", "choice"),
    [
        ("Ah 2h 3h 4h 5h", 1, "both"),
        ("As 2d 3c 4h 7s", 1, "low"),
        ("Ks Kd Kc 4h 4s", 1, "high"),
        ("Qs Qd 7c 4h 2s", 0, "high"),  # a pat hand is most likely a low
        ("Qs Jd 7c 4h 2s", 3, "low"),  # and a three-card draw a high
    ],
)
def test_known_declarations(held, they_draw, choice):
    hand = checked_down(dealt(held, FILLER, game="declare"), until=[Street.DRAW])
    hand = checked_down(after(hand, Draw(), Draw(cards(FILLER)[:they_draw])))
    assert bot(hand, 1, Random(1)) == Declare(choice)


def after_the_draw(held, they_draw=3):
    hand = checked_down(dealt(FILLER, held, stacks=[STACK, STACK]), until=[Street.DRAW])
    return after(hand, Draw(cards(FILLER)[:they_draw]), Draw())


def test_a_strong_hand_mostly_bets_and_a_weak_one_sometimes_bluffs():
    assert choices(after(after_the_draw("Ah 2h 3h 4h 5h"), Call()))[Raise] > 75
    weak = choices(after(after_the_draw("Qs Jd 7c 4h 2s"), Call()))
    assert 3 < weak[Raise] < 25
    assert not weak[Fold]


def test_a_middling_hand_calls_a_small_bet_and_folds_to_a_huge_one():
    hand = after_the_draw("Ks Kd 7c 4h 2s")
    assert choices(after(hand, Raise(10)))[Call] > 90
    assert choices(after(hand, Raise(500)))[Fold] > 90


@given(played_hands())
def test_every_move_is_legal(states):
    for hand in states:
        for seat in hand.to_act:
            moved = engine.act(hand, seat, bot(hand, seat, Random(hand.turn)), list)
            assert moved.log[-1].seat == seat


@pytest.mark.parametrize("game", VARIANTS)
def test_a_table_of_bots_is_lively_and_seldom_stacks_off(game):
    hands = list(play(game, [bot] * 5, 300))
    assert mean(bool(hand.shown) for hand in hands) > 0.55
    assert mean(any(action.kind == "bet" for action in hand.log) for hand in hands) > 0.7
    assert mean(any(not player.stack for player in hand.players.values()) for hand in hands) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("game", VARIANTS)
@pytest.mark.parametrize("opponent", [caller, random_player])
def test_a_bot_wins_by_a_clear_margin(game, opponent):
    profits = [engine.settle(hand).stacks[0] - STACK for hand in play(game, [bot, *[opponent] * 3], 3000)]
    standard_error = stdev(profits) / len(profits) ** 0.5
    assert mean(profits) - 3 * standard_error > ANTE / 4

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameplay import engine, phh
from gameplay.engine import Draw, Stakes
from tests.gameplay.engine.hands import after, played_hands

RECORDS = {
    f"{file.stem}-{heading}": table
    for file in sorted((Path(__file__).parents[2] / "hands").glob("*.phhs"))
    for heading, table in tomllib.loads(file.read_text()).items()
}
TABLE = {"variant": "N5DHL", "antes": [10, 10], "min_bet": 10, "starting_stacks": [100, 100]}
OPEN = ["d dh p1 As2d3c4hKs", "d dh p2 QsQcJcJhTs", "p1 cc", "p2 cc"]
HIDDEN = ["d dh p1 As2d3c4hKs", "d dh p2 ??????????", "p1 cc", "p2 cc"]
TO_SHOWDOWN = [*HIDDEN, "p1 sd Ks", "d dh p1 6s", "p2 sd ????????", "d dh p2 ????????", "p1 cc", "p2 cc"]


def replayed(actions, table=TABLE):
    return phh.replay(phh.read({**table, "actions": actions}))


def table_of(hand):
    names = dict.fromkeys(hand.players, "")
    return tomllib.loads(phh.write(hand, engine.settle(hand), names=names, table="", number=1))


def seen_by(player, actions):
    def hide(action):
        found = re.fullmatch(rf"(d dh (?!p{player})p\d |(?!p{player})p\d sd )(\w+)", action)
        return found[1] + "?" * len(found[2]) if found else action

    return [hide(action) for action in actions]


def test_all_the_records_are_found():
    assert len(RECORDS) == 508


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_gives_its_stated_result_from_its_actions_alone(name):
    table = dict(RECORDS[name])
    illegal, stacks, rake = (table.pop(key, None) for key in ("_illegal_action", "finishing_stacks", "_rake"))
    played = phh.replay(phh.read(table))
    if illegal:
        assert played.refusal.position == illegal
    else:
        assert (list(played.result.stacks.values()), played.result.rake) == (stacks, rake)


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        (["d dh p1 AsAs3c4hKs"], "only one As"),
        ([OPEN[0], "d dh p2 AsQcJcJhTs"], "only one As"),
        ([OPEN[1]], "p1 is to be dealt five cards"),
        (["d dh p1 As2d3c4h"], "p1 is to be dealt five cards"),
        ([OPEN[0], "p1 cc"], "p2 is to be dealt five cards"),
        ([*OPEN, "d dh p1 6s"], "No cards are due. p1 is to draw"),
        ([*OPEN, "p1 sd Ks", "d dh p2 6s"], "p1 is to be dealt 1 card."),
        ([*OPEN, "p1 sd Ks", "d dh p1 6s7s"], "p1 is to be dealt 1 card."),
        ([*OPEN, "p1 sd Ks", "p2 sd", "p1 cc"], "p1 is to be dealt 1 card."),
        ([*OPEN, "p1 sd Ks", "p2 sd Ts", "d dh p2 6s"], "p1 is to be dealt 1 card."),
        ([*OPEN, "p1 sd Ks", "p2 sd Ts", "d dh p1 Ts"], "in the muck"),
        ([*OPEN, "p1 sd Ks", "p1 sd 4h"], "not your turn"),
        ([*HIDDEN, "p1 sd Ks", "p2 sd Ks"], "p2 does not hold Ks"),
        ([*HIDDEN, "p1 sd", "p2 sd ????????", "d dh p2 AdAhAcJk"], "No ace or joker is left"),
        ([*TO_SHOWDOWN[:7], "d dh p2 Ad??????", "p1 cc", "p2 cc", "p2 sm AdQcJcJhTs"], "that they kept"),
        ([*OPEN, "p1 sd Ks", "d dh p1 Ks"], "cannot draw it back"),
        ([*OPEN, "p1 sd Ks", "d dh p1 Qs"], "already in p2's hand"),
        ([*OPEN, "p1 sd Ks4h", "d dh p1 6s6s"], "only one 6s"),
        ([*OPEN, "p1 sd Ks", "d dh p1 6s", "p2 sd Ts", "d dh p2 Ks"], "in the muck"),
        ([*OPEN, "p1 sd ??"], "only cards that you hold"),
        ([*OPEN, "p1 sm As2d3c4hKs"], "at a showdown"),
        ([*OPEN[:2], "p1 f", "p2 sm -"], "at a showdown"),
        ([*TO_SHOWDOWN, "p1 sm As2d3c4h5s"], "p1 does not hold 5s"),
        ([*TO_SHOWDOWN, "p2 sm AsQcJcJhTs"], "p2 does not hold As"),
        ([*TO_SHOWDOWN, "p2 sm AdQcJcJhKs"], "p2 does not hold Ks"),
        ([*TO_SHOWDOWN, "p2 sm AdAdJcJhTs"], "only one Ad"),
        ([*TO_SHOWDOWN, "p2 sm QsQcJcJhTs"], "must show an ace or the joker"),
        ([*TO_SHOWDOWN, "p2 sm Ad"], "five cards"),
        ([*TO_SHOWDOWN, "p2 sm"], "cannot be mucked"),
        ([*TO_SHOWDOWN, "p1 dc low"], "The hand is over"),
        (["d dh p1 As2d3c4h10s"], "'10' is not a card"),
        (["d db As2d3c"], "no action of these games"),
        ([*OPEN[:2], "p3 f"], "no p3"),
        ([*OPEN[:2], "Ann f"], "not a player"),
        ([*OPEN[:2], "p1 cbr 10.5"], "whole number"),
        ([*OPEN[:2], "p1 cbr " + "9" * 5000], "whole number"),
    ],
)
def test_an_impossible_action_is_refused_where_it_stands(actions, reason):
    refusal = replayed(actions).refusal
    assert refusal.position == len(actions)
    assert reason in refusal.reason


@pytest.mark.parametrize(
    ("actions", "waiting_for"),
    [
        ([], "p1 is to be dealt five cards."),
        (OPEN[:3], "p2 is to act."),
        ([*OPEN, "p1 sd Ks4h"], "p1 is to be dealt 2 cards."),
        ([*OPEN, "p1 sd Ks4h", "p2 sd Ts"], "p1 is to be dealt 2 cards."),
        (TO_SHOWDOWN, "p2 is to show."),
    ],
)
def test_a_record_that_stops_early_says_what_comes_next(actions, waiting_for):
    played = replayed(actions)
    assert (played.result, played.refusal, played.waiting_for) == (None, None, waiting_for)


def test_hidden_cards_are_learned_at_the_showdown():
    assert replayed([*TO_SHOWDOWN, "p1 sm -", "p2 sm JkQcJcJhTs"]).result.won == {1: 10, 2: 10}


def test_comments_and_spaces_are_passed_over_but_keep_their_positions():
    played = replayed(["# shuffle up", "", *OPEN[:2], "  p1\tcbr  20.0 # a feeler", "p2 cc#calls", "p2 sd"])
    assert (played.hand.pot, played.refusal.position) == (60, 7)


@given(played_hands(), st.integers(1, 8))
def test_a_hand_replays_as_any_player_saw_it(states, viewer):
    table = table_of(states[-1])
    played = replayed(seen_by(viewer, table["actions"]), table)
    assert list(played.result.stacks.values()) == table["finishing_stacks"]


@pytest.fixture
def twice_reshuffled():
    """Eight all-in players draw 3, 3, 3, 3, 4, 4, 4 and 4: the stub runs out for p5, and again for p8."""
    deck = [card for card in engine.DECK if card[0] != "A"]
    for position, ace in zip((24, 29, 34, 39), ("Ac", "Ad", "Ah", "As"), strict=True):
        deck.insert(position, ace)
    states = [engine.deal(Stakes("california", 10, 10), dict.fromkeys(range(1, 9), 10), lambda _: deck)]
    for seat in range(1, 9):
        states.append(after(states[-1], Draw(states[-1].players[seat].cards[: 3 if seat < 5 else 4])))
    assert [len(hand.stub) for hand in states] == [13, 10, 7, 4, 1, 9, 5, 1, 9]
    return states


@pytest.mark.parametrize("viewer", [None, *range(1, 9)])
def test_the_muck_may_be_shuffled_twice(twice_reshuffled, viewer):
    table = table_of(twice_reshuffled[-1])
    played = replayed(seen_by(viewer, table["actions"]) if viewer else table["actions"], table)
    assert list(played.result.stacks.values()) == table["finishing_stacks"]


@pytest.mark.parametrize("seat", [5, 8])
def test_the_stubs_last_card_must_be_dealt_but_may_be_listed_anywhere(twice_reshuffled, seat):
    table, before = table_of(twice_reshuffled[-1]), twice_reshuffled[seat - 1]
    earlier = table["actions"][: 8 + 2 * seat - 1]
    assert not replayed([*earlier, f"d dh p{seat} {''.join(before.muck[:3] + before.stub)}"], table).refusal
    assert "in the muck" in replayed([*earlier, f"d dh p{seat} {''.join(before.muck[:4])}"], table).refusal.reason


@given(st.sampled_from(sorted(RECORDS)), st.data())
def test_a_garbled_record_is_still_told_and_never_mints_a_chip(name, data):
    table = RECORDS[name]
    actions = (
        seen_by(data.draw(st.integers(1, 8)), table["actions"]) if data.draw(st.booleans()) else table["actions"][:]
    )
    words = st.sampled_from([*" ".join(actions).split(), "??", "????", "sm", "-"]) | st.text(max_size=3)
    position = data.draw(st.integers(0, len(actions) - 1))
    garbled = actions[position].split()
    garbled[data.draw(st.integers(0, len(garbled) - 1))] = data.draw(words)
    actions[position] = " ".join(garbled)
    played = replayed(actions, table)
    story = "\n".join(phh.tell(played))
    if played.result:
        assert sum(played.result.stacks.values()) + played.result.rake == sum(table["starting_stacks"])
    else:
        assert ("is refused" if played.refusal else "Unfinished") in story

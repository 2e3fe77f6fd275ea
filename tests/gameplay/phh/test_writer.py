import tomllib
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gameplay import engine, phh
from gameplay.engine import Call, Declare, Draw, Fold, Raise, Stakes
from gameplay.phh.files import first_table
from tests.gameplay.engine.hands import after, cards, played_hands
from tests.support.fuzzing import garbled


def finished():
    deck = cards("As 2d 3c 4h Ks  Qs Qc Jc Jh Ts  9s 9d 8c 4s 2h  Jk")
    hand = engine.deal(Stakes("declare", 10, 20, 500, 30), {5: 100, 8: 6, 2: 90}, lambda _: deck)
    return after(
        hand, Raise(20), Call(), Draw(("Ks",)), Draw(), Draw(), Call(), Fold(), Declare("both"), Declare("high")
    )


def written(hand, name="Ann", table="Table 1"):
    return phh.write(hand, engine.settle(hand), names=dict.fromkeys(hand.players, name), table=table, number=7)


def test_a_record_has_every_card_with_the_players_in_order_of_play():
    assert tomllib.loads(written(finished())) == {
        "variant": "N5DHLD",
        "ante_trimming_status": True,
        "antes": [10, 10, 10],
        "blinds_or_straddles": [0, 0, 0],
        "min_bet": 20,
        "starting_stacks": [100, 6, 90],
        "actions": [
            *("d dh p1 As2d3c4hKs", "d dh p2 QsQcJcJhTs", "d dh p3 9s9d8c4s2h", "p1 cbr 20", "p3 cc"),
            *("p1 sd Ks", "d dh p1 Jk", "p2 sd", "p3 sd", "p1 cc", "p3 f", "p1 dc both", "p2 dc high"),
            *("p1 sm As2d3c4hJk", "p2 sm QsQcJcJhTs"),
        ],
        "table": "Table 1",
        "hand": 7,
        "seats": [5, 8, 2],
        "players": ["Ann", "Ann", "Ann"],
        "finishing_stacks": [134, 0, 60],
        "_rake_basis_points": 500,
        "_rake_cap": 30,
        "_rake": 2,
    }


@given(st.text())
@example('"]\n_rake = 99 # \\')
@example("".join(map(chr, range(0xA0))) + "\u2028🂡")
def test_any_name_stays_text(name):
    record = tomllib.loads(written(finished(), name=name, table=name))
    assert (record["players"], record["table"], record["_rake"]) == ([name] * 3, name, 2)


def replayed(text):
    return phh.replay(phh.read(phh.tables_in(text)["1"]))


@given(played_hands())
def test_a_written_hand_replays_to_the_same_outcome(states):
    result, played = engine.settle(states[-1]), replayed(written(states[-1]))
    assert (list(played.result.stacks.values()), played.result.rake) == (list(result.stacks.values()), result.rake)
    assert played.disagreements == []


@pytest.mark.parametrize(
    ("was", "becomes", "reason"),
    [
        ("[134, 0, 60]", "[133, 1, 60]", "finishing_stacks"),
        ("_rake = 2", "_rake = 0", "_rake = 0"),
        ("cbr 20", "cbr 19", "Action 4 is refused"),
        (',"p2 dc high","p1 sm As2d3c4hJk","p2 sm QsQcJcJhTs"', "", "finishing_stacks"),
    ],
)
def test_an_altered_record_disagrees(was, becomes, reason):
    assert reason in replayed(written(finished()).replace(was, becomes)).disagreements[0]


@given(garbled(written(finished())))
def test_any_text_is_told_or_refused_with_a_reason(text):
    with suppress(phh.BadRecord):
        for table in phh.tables_in(text).values():
            assert "".join(phh.tell(phh.replay(phh.read(table)))).encode()


def test_the_calls_that_the_manual_has_shown_since_0_1_0():
    hand = finished()
    result = engine.settle(hand)
    text = phh.write(hand, result, names={5: "Ann", 8: "Bo", 2: "Cy"}, table="Table 1", number=7)
    *_, last = phh.Steps(text)
    assert last.log == hand.log

    [table] = phh.tables_in(text).values()
    played = phh.replay(phh.read(table))
    assert isinstance(played, phh.Replay)
    assert (played.result.rake, played.refusal, played.disagreements) == (2, None, [])
    assert "Ann (p1) has 134 (+34)" in "\n".join(phh.tell(played))
    with pytest.raises(phh.BadRecord):
        phh.tables_in("not a record")


@given(played_hands())
def test_the_quick_reading_of_a_stored_record_is_tomls(steps):
    text = written(steps[-1], name='a = "b"\n\u2028\x7f')
    assert first_table(text) == first_table(f"# Laid out another way\n{text}") == tomllib.loads(text)


@pytest.mark.parametrize("added", ["_rake = 0\n", "_rake_cap\n", "= 1 2\n", "han d = 1\n"])
def test_a_stored_record_that_was_added_to_cannot_be_read(added):
    with pytest.raises(phh.BadRecord):
        phh.Steps(written(finished()) + added)

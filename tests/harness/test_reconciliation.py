"""The check behind the chaos benchmark finds each kind of lost or doubled action."""

import pytest

from harness import reconciliation
from harness.reconciliation import SeenAction, StoredPlay

HAND = (7, 1)
RECORD = """
seats = [2, 4, 1]
actions = [
  "d dh p1 As2d3c4h5s", "d dh p2 KhKd9c8h7s", "d dh p3 QhQd6c6h2s", "p1 cbr 20", "p2 cc", "p3 f",
  "p1 sd 5s", "d dh p1 Jk", "p2 sd 9c7s", "d dh p2 2c2h", "p1 cbr 10", "p2 cc", "p2 dc both", "p1 dc high",
  "p1 sm As2d3c4hJk", "p2 sm KhKd8h2c2h",
]
"""
PLAY = [  # the seat, its turn and command, and the kind and amount that were broadcast
    (2, 0, {"type": "raise", "to": 20}, "bet", 20),
    (4, 1, {"type": "call"}, "call", 20),
    (1, 2, {"type": "fold"}, "fold", 0),
    (2, 3, {"type": "draw", "cards": ["5s"]}, "draw", 1),
    (4, 4, {"type": "draw", "cards": ["7s", "9c"]}, "draw", 2),
    (2, 5, {"type": "raise", "to": 10}, "bet", 10),
    (4, 6, {"type": "call"}, "call", 10),
    (4, 7, {"type": "declare", "choice": "both"}, "declare", 0),
    (2, 7, {"type": "declare", "choice": "high"}, "declare", 0),
]
STORED = reconciliation.stored_actions(RECORD)


@pytest.fixture
def seen():
    seen = reconciliation.ClientLog(purchases={"c1": 50, "unanswered": 9}, receipts={"c1"})
    for place, (seat, turn, command, kind, amount) in enumerate(PLAY):
        seen.sent[HAND].add((turn, SeenAction.sent(seat, command)))
        seen.broadcast[HAND].add((place, SeenAction.broadcast({"seat": seat, "kind": kind, "amount": amount})))
    seen.acknowledged[HAND] = set(seen.sent[HAND])
    return seen


def findings(seen, stored=STORED, purchases=(("c1", 50),), last=1):
    verdict = reconciliation.reconcile(seen, StoredPlay({HAND: stored}, list(purchases)), {7: last})
    return {name: count for name, count in verdict.items() if count and not name.startswith(("acknowledged", "hands"))}


def test_a_faithful_record_passes(seen):
    assert findings(seen) == findings(seen, purchases=[("c1", 50), ("unanswered", 9)]) == {}


@pytest.mark.parametrize("place", range(len(PLAY)))
def test_any_lost_action_is_found(seen, place):
    assert findings(seen, STORED[:place] + STORED[place + 1 :])["lost_actions"] >= 1


@pytest.mark.parametrize("place", range(len(PLAY)))
def test_any_doubled_action_is_found(seen, place):
    assert findings(seen, STORED[: place + 1] + STORED[place:])["doubled_actions"] >= 1


@pytest.mark.parametrize("forgotten", ["acknowledged", "broadcast"])
def test_an_acknowledgement_or_a_broadcast_is_enough_to_miss_an_action(seen, forgotten):
    getattr(seen, forgotten).clear()
    assert findings(seen, STORED[:-1]) == {"lost_actions": 1}


def test_an_action_that_nobody_sent_is_a_timeout_unless_its_player_was_leaving(seen):
    for actions in (seen.sent, seen.acknowledged):
        actions[HAND].remove((2, SeenAction(1, "f")))
    assert findings(seen) == {"timeouts": 1}
    seen.visitors.add((7, 1))
    assert findings(seen) == {}


def test_a_hand_without_a_record_is_found(seen):
    assert findings(seen, last=2) == {"missing_hands": 1}


def test_lost_doubled_and_refused_purchases_are_found(seen):
    assert findings(seen, purchases=[]) == {"lost_purchases": 1}
    assert findings(seen, purchases=[("c1", 50)] * 2) == {"doubled_purchases": 1}
    assert findings(seen, purchases=[("c1", 50), ("refused", 5)]) == {"doubled_purchases": 1}


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        ([("drawn", 30), ("paid", -10)], {}),
        ([("drawn", 30)], {}),
        ([("paid", -10)], {"lost_credit": 1}),
        ([("drawn", 30), ("drawn", 30)], {"doubled_credit": 1}),
        ([("drawn", 30), ("paid", 10)], {"doubled_credit": 1}),
    ],
)
def test_a_markers_lines_must_be_what_was_asked_for(lines, found):
    seen = reconciliation.ClientLog(credit={"drawn": 30, "paid": -10}, credit_receipts={"drawn"})
    verdict = reconciliation.reconcile(seen, StoredPlay({}, [], lines), {})
    assert {name: count for name, count in verdict.items() if count} == {"acknowledged_credit": 1} | found


def test_a_restore_excuses_only_what_came_after_its_backup(seen):
    seen.acknowledged[7, 2] = seen.acknowledged[7, 3] = seen.acknowledged[HAND]
    seen.purchases["later"], seen.receipts = 5, {"c1", "later"}
    seen.rewind(StoredPlay({HAND: STORED}, [("c1", 50)]), called_off={(7, 2)})
    assert findings(seen, last=2) == {}
    assert [*findings(seen, STORED[:-1], purchases=[], last=3)] == ["lost_actions", "missing_hands", "lost_purchases"]

"""Comparing what the clients saw with what the database holds."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.clients import Json

HandId = tuple[int, int]  # the table, and the hand's number
VERBS = {"fold": "f", "check": "cc", "call": "cc", "bet": "cbr", "raise": "cbr", "draw": "sd", "declare": "dc"}


class SeenAction(NamedTuple):
    """In a hand record's words."""

    seat: int
    verb: str
    detail: str = ""

    @classmethod
    def sent(cls, seat: int, command: Json) -> "SeenAction":
        detail = command.get("to") or command.get("choice") or "".join(sorted(command.get("cards", ())))
        return cls(seat, VERBS[command["type"]], str(detail))

    @classmethod
    def broadcast(cls, entry: Json) -> "SeenAction":
        verb = VERBS[entry["kind"]]
        return cls(entry["seat"], verb, str(entry["amount"]) if verb in ("cbr", "sd") else "")

    @property
    def in_public(self) -> "SeenAction":
        return self._replace(detail={"cbr": self.detail, "sd": str(len(self.detail) // 2)}.get(self.verb, ""))


Decisions = defaultdict[HandId, set[tuple[int, SeenAction]]]


@dataclass
class ClientLog:
    """Everything that the clients sent and heard."""

    sent: Decisions = field(default_factory=lambda: defaultdict(set))  # with the turn that each answers
    acknowledged: Decisions = field(default_factory=lambda: defaultdict(set))
    broadcast: Decisions = field(default_factory=lambda: defaultdict(set))  # with its place in the log
    purchases: dict[str, int] = field(default_factory=dict)  # the buy-ins and top-ups sent and not refused, by id
    receipts: set[str] = field(default_factory=set)  # those acknowledged
    visitors: set[tuple[int, int]] = field(default_factory=set)  # tables and seats whose players leave mid-hand
    credit: dict[str, int] = field(default_factory=dict)  # chips drawn on markers, or paid if negative, by key
    credit_receipts: set[str] = field(default_factory=set)
    put_off: list[str] = field(default_factory=list)  # what the room said when it asked for another try
    broken: list[str] = field(default_factory=list)  # answers that a sound room never gives
    missed: list[str] = field(default_factory=list)  # when players heard that the clock had moved for them
    called_off: set[HandId] = field(default_factory=set)  # by a restore

    def rewind(self, restored: "StoredPlay", called_off: set[HandId]) -> None:
        """Forgets what happened after a backup. Its numbers will be given out again."""
        self.called_off |= called_off
        for decisions in (self.sent, self.acknowledged, self.broadcast):
            for hand in decisions.keys() - restored.hands.keys():
                del decisions[hand]
        self.receipts &= dict(restored.purchases).keys()
        self.credit_receipts &= dict(restored.credit).keys()


class StoredPlay(NamedTuple):
    hands: dict[HandId, list[SeenAction]]
    purchases: list[tuple[str, int]]  # the id and chips of each buy-in and top-up in the ledger
    credit: Sequence[tuple[str, int]] = ()  # the same for each line of a marker


def stored_actions(record: str) -> list[SeenAction]:
    hand = tomllib.loads(record)
    actions = []
    for player, verb, *words in map(str.split, hand["actions"]):
        if verb in VERBS.values():
            detail = "".join(words)
            if verb == "sd":
                detail = "".join(sorted(detail[start : start + 2] for start in range(0, len(detail), 2)))
            actions.append(SeenAction(hand["seats"][int(player[1:]) - 1], verb, detail))
    return actions


def reconcile(client_log: ClientLog, stored_play: StoredPlay, last_hands: Mapping[int, int]) -> dict[str, int]:
    """Reconciles each table up to its hand in `last_hands`."""
    counts = Counter[str]()
    for table, last in last_hands.items():
        for number in range(1, last + 1):
            if (table, number) in client_log.called_off:
                continue
            counts["hands" if (table, number) in stored_play.hands else "missing_hands"] += 1
            counts += _reconcile_hand(client_log, (table, number), stored_play.hands.get((table, number), []))
    names = ["acknowledged_actions", "lost_actions", "doubled_actions", "timeouts", "hands", "missing_hands"]
    return (
        {name: counts[name] for name in names}
        | _reconcile_chips("purchases", client_log.purchases, client_log.receipts, stored_play.purchases)
        | _reconcile_chips("credit", client_log.credit, client_log.credit_receipts, stored_play.credit)
    )


def _reconcile_chips(
    name: str, sent: dict[str, int], receipts: set[str], stored: Sequence[tuple[str, int]]
) -> dict[str, int]:
    booked = Counter(stored)
    return {
        f"acknowledged_{name}": len(receipts),
        f"lost_{name}": sum((key, sent[key]) not in booked for key in receipts),
        f"doubled_{name}": (booked - Counter(sent.items())).total(),
    }


def _reconcile_hand(client_log: ClientLog, hand: HandId, stored: list[SeenAction]) -> Counter[str]:
    declaring = next((place for place, action in enumerate(stored) if action.verb == "dc"), len(stored))
    answers = [(min(place, declaring), action) for place, action in enumerate(stored)]  # declarations share a turn
    shown = {(place, action.in_public) for place, action in enumerate(stored)}
    lost = {(turn, action.seat) for turn, action in client_log.acknowledged[hand] - set(answers)}
    lost |= {(place, action.seat) for place, action in client_log.broadcast[hand] - shown}
    counts = Counter(acknowledged_actions=len(client_log.acknowledged[hand]), lost_actions=len(lost))
    unplayed, previous = set(client_log.sent[hand]), dict[int, SeenAction]()
    for turn, action in answers:
        if (turn, action) in unplayed:
            unplayed.remove((turn, action))
        elif previous.get(action.seat) == action:
            counts["doubled_actions"] += 1
        elif (hand[0], action.seat) not in client_log.visitors:
            counts["timeouts"] += 1
        previous[action.seat] = action
    return counts

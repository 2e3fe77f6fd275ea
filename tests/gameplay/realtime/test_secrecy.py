"""Records every byte that each player and a watcher is sent, and judges it by the hands' stored records."""

import json
import random
import re
import tomllib
from base64 import b64decode

import pytest

from casino.ops.audit.room import audit
from gameplay import fairness
from harness.clients import Seeder
from tests.gameplay.fairness.by_the_book import Book
from tests.support.factories import make_player, make_table, make_tournament, register_players, seat_players
from tests.support.live_room import wait_for
from tests.support.table_client import merged, passive, play_hand, random_command

CARD = re.compile(r"[2-9TJQKA][cdhs]|Jk")
LOOKS_LIKE_A_CARD = re.compile(rf"(?<![A-Za-z0-9])(?:{CARD.pattern})+(?![A-Za-z0-9])")
BASE64 = re.compile(r'(?<=")(?:[A-Za-z0-9+/]{8}){3,}(?=")')  # hashes, seeds and salts
RANKS = "23456789TJQKA"

# Everything that may be told of another player before a showdown. A new field must be judged and added here.
PUBLIC_SEAT = {"name", "bot", "status", "stack", "time_bank", "hand", "bet", "drew", "declared", "won"}
PUBLIC_HAND = {
    "number",
    "game",
    "terms",
    "street",
    "button",
    "pot",
    "pots",
    "capped",
    "turn",
    "to_act",
    "turn_ends",
    "log",
    "result",
}


class Truth:
    """One hand, read from its record and its deck's key with none of the code under test."""

    def __init__(self, played):
        record = tomllib.loads(played.record)
        seats = {f"p{n}": seat for n, seat in enumerate(record["seats"], 1)}
        self.dealt, self.drawn, self.held, self.declared = {}, {}, {}, {}
        for action in record["actions"]:
            who, verb, *rest = action.split()
            cards = set(CARD.findall(rest[-1])) if rest else set()
            if verb == "dh":
                seat = seats[rest[0]]
                (self.drawn if seat in self.dealt else self.dealt)[seat] = cards
                self.held[seat] = self.held.get(seat, set()) | cards
            elif verb == "sd":
                self.held[seats[who]] -= cards
            elif verb == "f":
                del self.held[seats[who]]
            elif verb == "dc":
                self.declared[seats[who]] = rest[0]
        self.shown = self.held if len(self.held) > 1 else {}
        deck = fairness.decode(played.deck)
        self.book = Book(deck.key, deck.revealed, deck.withheld)
        self.draws = {seat: len(self.drawn.get(seat, ())) for seat in record["seats"]}

    def may_know(self, seat, over):
        """The bytes that a viewer may be sent. Until the hand is over, no seed is among them, and no salt."""
        public = {self.book.commitment, self.book.seal}
        if not over or seat not in self.dealt:
            return public
        own = self.book.positions_of(seat, self.draws)
        assert {self.book.cards[position] for position in own} <= self.dealt[seat] | self.drawn.get(seat, set())
        return public | {*self.book.seeds.values(), *self.book.withheld.values(), *self.book.opening(own)}


def unjudged(view, seat, truths, text):
    """Yields the hashes, seeds and salts in a message that its viewer may not have."""
    hand, decks = view.get("hand", {}), view.get("decks", {})
    allowed = {b64decode(value) for deck in decks.values() for value in deck.values()}
    for number, deck in decks.items():
        yield from deck.keys() - {"commitment", "seal"}
        if truth := truths.get(int(number)):
            yield from set(map(b64decode, deck.values())) - truth.may_know(None, over=False)
    if hand:
        allowed |= truths[hand["number"]].may_know(seat, hand["street"] == "over")
    yield from set(map(b64decode, BASE64.findall(text))) - allowed


def strength(card):
    return (card == "Jk", RANKS.index(card[0]), card[1])


def leaks(heard, seat, truths):
    """Yields whatever the viewer in `seat` was sent and may not know."""
    view = {}
    for text in heard:
        message = json.loads(text)
        view = message.get("view") or merged(view, message.get("patch", {}))
        hand = view.get("hand")
        if hand and hand["number"] not in truths:
            return  # it was never finished
        known, shown = set(), {}
        if hand:
            truth = truths[hand["number"]]
            shown = truth.shown if hand["street"] == "over" else {}
            drew = "drew" in view["seats"].get(str(seat), {})
            known = truth.dealt.get(seat, set()).union(truth.drawn.get(seat, ()) if drew else (), *shown.values())
            yield from hand.keys() - PUBLIC_HAND
            yield from (entry for entry in hand["log"].values() if entry["kind"] == "declare" and entry["amount"])
            yield from (entry for entry in hand["log"].values() if entry.keys() != {"seat", "kind", "amount"})
            if "result" in hand and not shown:
                yield from (each for pot in hand["result"]["pots"] for each in pot["awards"] if each["hand"])
            if (mine := view.get("you", {}).get("declaration")) and mine != truth.declared.get(seat):
                yield mine
        yield from unjudged(view, seat, truths, text)
        yield from set(CARD.findall("".join(LOOKS_LIKE_A_CARD.findall(BASE64.sub("", text))))) - known
        for number, other in view["seats"].items():
            if int(number) not in shown:
                yield from other.keys() - PUBLIC_SEAT
            elif other["cards"] != sorted(other["cards"], key=strength, reverse=True):
                yield other["cards"]  # any other order could tell which of them were drawn
        if not shown:  # outside the viewer's own part, nothing may even name a half
            public = json.dumps({key: part for key, part in view.items() if key != "you"})
            yield from re.findall(r'"(?:high|low|both)"', public)
        if seat is None and "you" in view:
            yield view["you"]


@pytest.mark.parametrize(
    ("hands", "terms"),
    [
        (12, {}),
        pytest.param(70, {}, marks=pytest.mark.slow),
        pytest.param(40, {"limit": "pot_limit"}, marks=pytest.mark.slow),
        pytest.param(40, {"limit": "fixed_limit", "drops": [[3, 2]], "drop_before_draw": 1}, marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("game", ["california", "declare"])
def test_nobody_is_sent_a_card_or_declaration_that_they_may_not_see(connect, game, hands, terms):
    rng = random.Random(hands)
    table = make_table(game=game, seats=8, pause_seconds=0, turn_seconds=300, max_buy_in=10**6, ante=1, **terms)
    players = [connect(table, player) for player in seat_players(table, [10**6] * 8)]
    watcher = connect(table, make_player())

    seeders = {seat: Seeder() for seat in range(1, 8)}  # seat 8 sends none

    def choose(view):
        if rng.random() < 0.05:  # snapshots and refusals are sent too
            client = rng.choice([*players[1:], watcher])
            if client.view.get("you", {}).get("seat") != view["you"]["seat"]:
                client.send("sync")
                client.send("draw", hand=view["hand"]["number"], turn=view["hand"]["turn"], cards=["As"] * 2)
        command = random_command(view, rng)
        if seeder := seeders.get(view["you"]["seat"]):
            command |= seeder.due(view)
        return command | {"to": view["you"]["options"]["min_raise"]} if "to" in command else command

    for _ in range(hands):
        play_hand(players, choose)
    truths = {played.number: Truth(played) for played in table.hands.all()}
    assert len(truths) == hands
    assert any(truth.shown for truth in truths.values())
    assert any(len(truth.book.seeds) == 7 for truth in truths.values())

    for seat, client in [*enumerate(players, 1), (None, watcher)]:
        client.catch_up(players[0].n)
        assert list(leaks(client.heard, seat, truths)) == []
    assert list(leaks(players[0].heard, 2, truths)), "the judge must notice one player's cards sent to another"
    found = [each for each in leaks(players[0].heard, 2, truths) if isinstance(each, bytes)]
    assert found, "and one player's salts too"
    assert audit().problems == []


def test_nor_at_a_knockout_for_a_bounty(connect):
    tournament = make_tournament(bounty=25, starting_stack=30, turn_seconds=300, pause_seconds=1)
    entrants = register_players(tournament, 3)
    table = wait_for(tournament.tables.first).table
    players = {each.seat: connect(table, each.player) for each in table.sittings.filter(player__in=entrants)}
    watcher = connect(table, make_player())

    def shove(view):
        options = view["you"]["options"]
        return {"type": "raise", "to": options["max_raise"]} if "max_raise" in options else passive(view)

    while not play_hand([watcher, *players.values()], shove)["hand"]["result"]["bounties"]:
        pass
    truths = {played.number: Truth(played) for played in table.hands.all()}
    for seat, client in [*players.items(), (None, watcher)]:
        client.catch_up(watcher.n)
        assert list(leaks(client.heard, seat, truths)) == []

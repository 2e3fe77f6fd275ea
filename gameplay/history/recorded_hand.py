"""A finished hand, read back from its record. `visibility` decides what a viewer sees, as when it was live."""

from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import tzinfo
from functools import cached_property
from itertools import pairwise
from typing import Any

import msgspec
from msgspec.structs import replace

from casino.players.models import Player
from gameplay import engine, fairness, phh
from gameplay.dealer import visibility
from gameplay.dealer.state import OPEN, PLAYING, Seat, TableState
from gameplay.dealer.visibility import View, merge_patch
from gameplay.engine import Hand
from gameplay.models import PlayedHand
from gameplay.runtime import refresh


class RecordedHand:
    def __init__(self, played: PlayedHand) -> None:
        self.played = played
        self.steps = phh.Steps(played.record)
        self.player_ids = dict(zip(self.steps.seats, map(int, self.steps.record.players or ()), strict=True))
        self.deck = fairness.decode(played.deck) if played.deck else None

    def seat_of(self, player_id: int) -> int | None:
        return next((seat for seat, held_by in self.player_ids.items() if held_by == player_id), None)

    def replay_for(self, player_id: int) -> dict[str, Any]:
        return self._replay(lambda state: visibility.view_for(state, player_id))

    def open_replay(self) -> dict[str, Any]:
        """Every card. Only `services` may hand this out, since it logs the look."""
        return self._replay(visibility.open_view)

    def record_for(self, player_id: int, people: Mapping[int, Player], zone: tzinfo) -> str:
        hand = self._hands[-1]
        return phh.write(
            visibility.hand_for(hand, self.seat_of(player_id)),
            engine.settle(hand),
            names={seat: people[pk].username for seat, pk in self.player_ids.items()},
            table=self.played.table.name,
            number=self.played.number,
            shown=visibility.shown_cards(hand),
            at=self.played.ended_at.astimezone(zone),
        )

    @cached_property
    def _hands(self) -> list[Hand]:
        return list(self.steps)

    def _replay(self, see: Callable[[TableState], View]) -> dict[str, Any]:
        """The first view, a patch for each move and one for the result, and the reshuffles."""
        first = before = None
        patches = []
        for seen in map(see, self._states()):
            seen["hand"].pop("turn_ends", None)
            if before:
                patches.append(merge_patch(before, seen))
            first, before = first or seen, seen
        replay: dict[str, Any] = msgspec.to_builtins({"view": first, "patches": patches})
        return replay | {"reshuffles": self._reshuffles()}

    def _reshuffles(self) -> dict[int, dict[str, int]]:
        """The sizes of the stub and the muck before each move that needed one. Anyone at the table could count them."""
        return {
            move: {"stub": len(before.stub), "muck": len(before.muck)}
            for move, (before, after) in enumerate(pairwise(self._hands))
            if after.log[-1].kind == "draw" and after.log[-1].amount > len(before.stub)
        }

    def _states(self) -> Iterator[TableState]:
        table, people = self.played.table, people_in([self])
        stakes = msgspec.structs.asdict(self.steps.record.stakes)
        setup = replace(refresh.setup_of(table), **stakes, seats=max(table.seats, *self.player_ids), status=OPEN)
        *running, over = self._hands
        last_move = replace(over, street=running[-1].street)  # made, with the cards still down and the pot not yet won
        for hand in (*running, last_move, over):
            stacks = engine.settle(hand).stacks if hand.over else dict.fromkeys(hand.players, 0)
            seats = {
                seat: Seat(0, pk, 0, people[pk].username, people[pk].is_bot, stacks[seat], PLAYING, None, 0)
                for seat, pk in self.player_ids.items()
            }
            decks = fairness.DeckQueue(dealt=self.deck)
            yield TableState(table.pk, 0, setup, 0, seats, hand, self.played.number, hand.button, decks=decks)


def people_in(hands: Collection[RecordedHand]) -> dict[int, Player]:
    ids = {pk for recorded in hands for pk in recorded.player_ids.values()}
    return Player.objects.only("username", "is_bot").in_bulk(ids)

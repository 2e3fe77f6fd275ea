"""Who pays whom. Pure, and in whole chips.

A chip is worth a whole number of cents, so every amount is exact in money too, and no fraction of a cent arises.
"""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

ROOM = 0  # as a party, in place of a player's id


class Transfer(NamedTuple):
    payer: int
    payee: int
    chips: int


def position(
    *,
    wallet: int,
    marker: int,
    marker_now: int,
    settled_since: int = 0,
    collected_since: int = 0,
    traded_since: int = 0,
) -> int:
    """What the room owes a player for play up to a cut-off. It is negative if they owe the room.

    Payments of an earlier settlement count in full. Other money counts only toward zero, since the rest is for later
    play: all trade at the cage against a claim, and only what was collected or written off against a debt.
    Chips can pay a marker too, so nobody is asked for more than they owe now.
    """
    due = wallet - marker + settled_since
    if due < 0:
        return min(max(due, due + collected_since, -marker_now), 0)
    return max(min(due, due + traded_since), 0)


def through_the_room(positions: Mapping[int, int]) -> list[Transfer]:
    """Each player pays the room, or is paid by it. Those who pay come first, the largest amounts first."""
    transfers = [
        Transfer(ROOM, player, chips) if chips > 0 else Transfer(player, ROOM, -chips)
        for player, chips in positions.items()
        if chips
    ]
    return sorted(transfers, key=lambda each: (each.payer == ROOM, -each.chips, each))


def between_players(positions: Mapping[int, int]) -> list[Transfer]:
    """Few payments, with the room as a party for whatever the players' positions leave over.

    Equal amounts are paired first. Then the largest debt goes to the largest claim. Each payment clears a party and
    the last clears two, so there are fewer payments than parties. Nobody both pays and is paid.
    """
    parties = sorted({**positions, ROOM: -sum(positions.values())}.items())
    debtors = defaultdict(list)
    for party, chips in parties:
        if chips < 0:
            debtors[-chips].append(party)
    transfers, claims = [], []
    for party, chips in parties:
        if debtors.get(chips):
            transfers.append(Transfer(debtors[chips].pop(), party, chips))
        elif chips > 0:
            claims.append((-chips, party))  # negated, so that a heap gives the largest
    debts = [(-chips, party) for chips, equals in debtors.items() for party in equals]
    heapq.heapify(claims)
    heapq.heapify(debts)
    while debts:
        (debt, payer), (claim, payee) = heapq.heappop(debts), heapq.heappop(claims)
        transfers.append(Transfer(payer, payee, chips := -max(debt, claim)))
        for heap, rest, party in ((debts, debt + chips, payer), (claims, claim + chips, payee)):
            if rest:
                heapq.heappush(heap, (rest, party))
    return sorted(transfers, key=lambda each: (-each.chips, each))

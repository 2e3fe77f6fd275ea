"""Hand records for a player to keep, with every card that they may not see hidden."""

from collections.abc import AsyncIterator, Sequence

from asgiref.sync import sync_to_async
from django.db import connection

from .past import Past, people_in
from .selectors import hands_by_id

MOST_HANDS = 10_000  # well within what `replay` reads at once
BATCH = 50


async def records(player_id: int, hand_ids: Sequence[int]) -> AsyncIterator[str]:
    """A .phhs file, a few hands at a time."""
    for start in range(0, len(hand_ids), BATCH):
        yield await sync_to_async(_batch)(player_id, hand_ids[start : start + BATCH], start + 1)


def _batch(player_id: int, hand_ids: Sequence[int], first: int) -> str:
    played = hands_by_id(hand_ids)
    hands = [Past(played[pk]) for pk in hand_ids]
    people = people_in(hands)
    if not connection.in_atomic_block:
        connection.close()  # a slow reader must not keep one from the pool
    return "".join(f"[{heading}]\n{past.record_for(player_id, people)}\n" for heading, past in enumerate(hands, first))

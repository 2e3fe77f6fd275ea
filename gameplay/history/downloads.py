"""Hand records for a player to keep, with every card that they may not see hidden."""

from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from functools import partial

from django.utils import timezone

from casino.clock import room_time
from casino.core.http.downloads import ExportWorkers, File
from gameplay.models import PlayedHand

from .recorded_hand import RecordedHand, people_in
from .selectors import hands_by_id

TOML = "application/toml; charset=utf-8"
MAX_HANDS = 10_000  # well within what `replay` reads at once
BATCH = 50

send = ExportWorkers(most=2).send


def file_of(player_id: int, hand_ids: Sequence[int]) -> File:
    """Named for when it was made. Times are in the current zone."""
    write = partial(_records, player_id, hand_ids, timezone.get_current_timezone())
    return File(f"hands-{_stamp(room_time.now())}.phhs", TOML, write)


def name_of(played: PlayedHand) -> str:
    return f"table-{played.table_id}-hand-{played.number}-{_stamp(played.ended_at)}.phh"


def _stamp(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d-%H%M}"


def _records(player_id: int, hand_ids: Sequence[int], zone: tzinfo) -> Iterator[bytes]:
    for start in range(0, len(hand_ids), BATCH):
        played = hands_by_id(batch := hand_ids[start : start + BATCH])
        hands = [RecordedHand(played[pk]) for pk in batch]
        people = people_in(hands)
        for heading, recorded in enumerate(hands, start + 1):
            yield f"[{heading}]\n{recorded.record_for(player_id, people, zone)}\n".encode()

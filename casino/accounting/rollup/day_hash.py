"""One reading of a closed day's entries, for its hash and each account's movements.

The hash is exactly as the docs specify it, so that anyone can check it.
"""

from collections import defaultdict
from datetime import UTC
from hashlib import sha256

import msgspec

from casino.accounting import entries
from casino.ledger.models import ClosedDay

NO_DAY = "0" * 64  # in place of the hash before the first


def hash_and_movements(day: ClosedDay, previous: str) -> tuple[str, dict[tuple[str, str], int]]:
    """Movements are in chips, by account code and kind of entry."""
    encoder, movements = msgspec.json.Encoder(), defaultdict[tuple[str, str], int](int)
    running = sha256(encoder.encode_lines([[previous, day.date.isoformat()]]))
    for batch in entries.batches(day.first_number, day.last_number):
        running.update(encoder.encode_lines(map(_hashed, batch)))
        for entry in batch:
            for line in entry.lines:
                movements[line.account, entry.kind] += line.amount
    return running.hexdigest(), movements


def _hashed(entry: entries.PostedEntry) -> list[object]:
    posted_at = entry.posted_at.astimezone(UTC).isoformat("T", "microseconds").replace("+00:00", "Z")
    lines = [(line.account, line.player, line.purpose, line.amount) for line in entry.lines]
    return [entry.number, entry.key, entry.kind, posted_at, entry.actor, entry.memo, lines]

"""The hash of a closed day, exactly as docs/books.md specifies it for outsiders."""

from datetime import UTC
from hashlib import sha256

import msgspec

from casino.accounting import entries
from casino.ledger.models import ClosedDay

NO_DAY = "0" * 64


def digest(day: ClosedDay, previous: str) -> str:
    encoder = msgspec.json.Encoder()
    running = sha256(encoder.encode_lines([[previous, day.date.isoformat()]]))
    for batch in entries.batches(day.first_number, day.last_number):
        running.update(encoder.encode_lines(map(_sealed, batch)))
    return running.hexdigest()


def _sealed(entry: entries.Posted) -> list[object]:
    posted_at = f"{entry.posted_at.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f}Z"
    lines = [(line.account, line.player, line.purpose, line.amount) for line in entry.lines]
    return [entry.number, entry.key, entry.kind, posted_at, entry.actor, entry.memo, lines]

"""The API's reads that take more than a filter."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from hashlib import sha256
from typing import Any

import msgspec
from django.db.models import QuerySet

from casino.ledger.lines import PostedLine
from casino.ledger.models import ClosedDay, JournalPosition, Line
from casino.room.models import Room
from tables.seats.settlement import hand_key

from .. import cents, entries
from ..rollup import balances


def last_line(statement: QuerySet[Line], at: datetime) -> int:
    """The id of the last of one account's lines that was posted by then."""
    return (statement & balances.posted_by(at)).order_by("pk").values_list("pk", flat=True).last() or 0


def of_day(positions: QuerySet[JournalPosition], day: date) -> QuerySet[JournalPosition]:
    """Filters by the day's entry numbers, which have an index."""
    closed = ClosedDay.objects.filter(date__lte=day).order_by("date").last()
    if closed and closed.date == day:
        return positions.filter(number__range=(closed.first_number, closed.last_number))
    first = closed.last_number + 1 if closed else 1
    is_open = JournalPosition.objects.filter(number=first, day=day).exists()
    return positions.filter(number__gte=first) if is_open else positions.none()


def fingerprint(number: int) -> str:
    """Tells this entry from one that took its number in another room, or after a restore."""
    found = JournalPosition.objects.filter(number=number).values_list("entry__key", "entry__posted_at").first()
    return sha256(msgspec.json.encode(found)).hexdigest()[:8]


def journal(first: int, last: int, room: Room) -> list[dict[str, Any]]:
    """As `outputs.EntrySerializer` describes them. A serializer would be far too slow for the feed."""
    money = cache(lambda chips: str(room.money(chips)))
    running = cents.Running(room.chip_value)

    def priced(entry: entries.PostedEntry, line: PostedLine) -> tuple[str, str]:
        if line.account_kind not in cents.SIGNS:
            return money(line.amount), money(line.balance)
        return str(entry.worth(line, room.chip_value)), str(running.balance(line.account_kind, line.balance, entry.id))

    return [
        {
            "number": entry.number,
            "key": entry.key,
            "kind": entry.kind,
            "posted_at": f"{entry.posted_at.isoformat(timespec='microseconds')[:26]}Z",  # as a day's hash has it
            "day": entry.day,
            "actor": entry.actor,
            "memo": entry.memo,
            "lines": [
                {
                    "account": line.account,
                    "account_kind": line.account_kind,
                    "player": line.player,
                    "purpose": line.purpose,
                    "amount": line.amount,
                    "money": amount,
                    "balance": line.balance,
                    "balance_money": balance,
                }
                for line in entry.lines
                for amount, balance in [priced(entry, line)]
            ],
        }
        for entry in entries.read(first, last)
    ]


def hand_results(hands: Sequence[Any], room: Room) -> list[dict[str, Any]]:
    """As `outputs.HandSerializer` describes them. They come from the ledger, which has never seen a card."""

    def valued(**amounts: int) -> dict[str, Any]:
        return amounts | {f"{name}_money": room.money(chips) for name, chips in amounts.items()}

    keyed = {hand_key(hand.table_id, hand.number): hand for hand in hands}
    antes: dict[str, dict[int, int]] = defaultdict(dict)
    net: Counter[tuple[str, int]] = Counter()
    lines = Line.objects.filter(entry__key__in=keyed).order_by("pk")
    for key, player, purpose, amount in lines.values_list("entry__key", "account__player", "purpose", "amount"):
        net[key, player] += amount
        if purpose == Line.Purpose.ANTE:
            antes[key][player] = -amount
    return [
        {
            "table": hand.table_id,
            "number": hand.number,
            "ended_at": hand.ended_at,
            "entry_key": key,
            **valued(pot=hand.pot, antes=sum(antes[key].values()), rake=hand.rake),
            "players": [{"player": pk, **valued(ante=ante, net=net[key, pk])} for pk, ante in antes[key].items()],
        }
        for key, hand in keyed.items()
    ]

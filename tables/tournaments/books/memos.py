"""Entries are hashed, so their memos refer to a table or a tournament by id. Pages show its name."""

import re
from collections.abc import Sequence
from typing import Protocol

from casino.ledger.models import Entry
from casino.room import privacy
from tables.models import Table
from tables.tournaments.models import Tournament

Kind = Entry.Kind
OF_TABLES: set[str] = {Kind.BUY_IN, Kind.TOP_UP, Kind.CASH_OUT}
OF_TOURNAMENTS: set[str] = {Kind.ENTRY, Kind.REBUY, Kind.ADD_ON, Kind.OVERLAY, Kind.PRIZE, Kind.REFUND}
ID = re.compile(r" id ([0-9]{1,15})$")
PLAYER = re.compile(r"\[#([0-9]{1,15})\]")  # 0.1.0 wrote a tournament's name, with this in place of each username


class Posted(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def memo(self) -> str: ...


def memo_for(tournament: Tournament) -> str:
    return f"Tournament id {tournament.pk}"


def with_names(entries: Sequence[Posted]) -> list[str]:
    """Each entry's memo, with today's names in place of ids."""
    tables = _tables({entry.memo for entry in entries if entry.kind in OF_TABLES})
    tournaments = _tournaments({entry.memo for entry in entries if entry.kind in OF_TOURNAMENTS})
    names = dict.fromkeys(OF_TABLES, tables) | dict.fromkeys(OF_TOURNAMENTS, tournaments)
    return [names.get(entry.kind, {}).get(entry.memo, entry.memo) for entry in entries]


def _tables(memos: set[str]) -> dict[str, str]:
    return {Table.memo_for(pk): name for pk, name in Table.objects.filter(pk__in=_ids(memos)).values_list("pk", "name")}


def _tournaments(memos: set[str]) -> dict[str, str]:
    old = {memo: privacy.named(PLAYER.sub(lambda found: privacy.mention(int(found[1])), memo)) for memo in memos}
    return old | {memo_for(each): each.name for each in Tournament.objects.filter(pk__in=_ids(memos)).only("name")}


def _ids(memos: set[str]) -> list[str]:
    return [found[1] for memo in memos if (found := ID.search(memo))]

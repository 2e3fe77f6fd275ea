"""A tournament's entries are hashed, so their memos refer to it by id. Its name was typed, and stays with it."""

import re
from collections.abc import Sequence
from typing import Protocol

from casino.ledger.models import Entry
from casino.room import privacy

from .models import Tournament

KINDS = {Entry.Kind.ENTRY, Entry.Kind.REBUY, Entry.Kind.ADD_ON, Entry.Kind.OVERLAY, Entry.Kind.PRIZE, Entry.Kind.REFUND}
MEMO = re.compile(r"\[tournament #([0-9]{1,15})\]")
PLAYER = re.compile(r"\[#([0-9]{1,15})\]")  # 0.1.0 wrote the name itself, with this in place of each username


class Posted(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def memo(self) -> str: ...


def memo_for(tournament: Tournament) -> str:
    return f"[tournament #{tournament.pk}]"


def with_names(entries: Sequence[Posted]) -> list[str]:
    """Each entry's memo, with today's names in place of ids."""
    theirs = {entry.memo for entry in entries if entry.kind in KINDS}
    ids = [found[1] for memo in theirs if (found := MEMO.fullmatch(memo))]
    names = {memo: privacy.named(PLAYER.sub(lambda found: privacy.mention(int(found[1])), memo)) for memo in theirs}
    names |= {memo_for(each): each.name for each in Tournament.objects.filter(pk__in=ids).only("name")}
    return [names[entry.memo] if entry.kind in KINDS else entry.memo for entry in entries]

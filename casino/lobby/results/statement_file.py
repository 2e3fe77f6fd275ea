"""A player's statement for a period, as a file: their results, and then every movement of their wallet."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo
from itertools import chain

from django.utils import timezone
from django.utils.text import slugify

from casino.core.http.downloads import File
from casino.core.spreadsheets import BOM, CSV, to_csv_pieces
from casino.core.workbooks import XLSX, Heading, Sheet, to_xlsx
from casino.ledger.models import Account
from casino.players.models import Player
from tables.tournaments.books.memos import with_names

from .money import Money

BATCH = 500  # movements


def file_of(player: Player, money: Money, extension: str) -> File:
    statement = Statement(player.username, money, timezone.get_current_timezone())
    name = money.period.file_name(f"statement-{slugify(player.username, allow_unicode=True)}", extension)
    return File(name, XLSX, statement.xlsx) if extension == "xlsx" else File(name, CSV, statement.csv)


@dataclass
class Statement:
    username: str
    money: Money
    zone: tzinfo

    def xlsx(self) -> Iterator[bytes]:
        period = self.money.period
        return to_xlsx(self._sheets(), f"{period.room_name}: {self.username}, {period.since} to {period.until}")

    def csv(self) -> Iterator[bytes]:
        yield BOM
        for sheet in self._sheets():
            yield from to_csv_pieces(chain([[heading.label for heading in sheet.headings]], sheet.rows, [[]]))

    def _sheets(self) -> list[Sheet]:
        period = self.money.period
        about: list[list[object]] = [
            ["Player", self.username],
            ["First gaming day", period.since],
            ["Last gaming day", period.until, *([] if period.closed else ["Still open"])],
            ["Time zone", str(self.zone)],
        ]
        amounts = ["Chips", period.room.currency]
        movements = ["Gaming day", "When", "Movement", "Details", *amounts, "Wallet"]
        return [
            Sheet("Results", [Heading(each) for each in ["Results", *amounts]], self._results()),
            Sheet("Wallet", [Heading(each) for each in movements], self._movements()),
            Sheet("About", [Heading(each) for each in ["Room", period.room_name, ""]], about),
        ]

    def _results(self) -> Iterator[list[object]]:
        money = self.money
        for label, chips in [
            ("Chips at the start", money.opening),
            *money.cage,
            ("Result of play", money.total),
            *((f"Of which {label.lower()}", chips) for label, chips in money.play),
            ("Chips at the end", money.closing),
            *((f"Of which {label.lower()}", chips) for label, chips in money.places),
            *([("Owed on a marker", money.owed)] if money.owed else []),
            *([("Reversed, and allowed for above", money.reversed)] if money.reversed else []),
        ]:
            yield [label, chips, money.period.room.money(chips)]

    def _movements(self) -> Iterator[list[object]]:
        period, after = self.money.period, 0
        wallet = Account.objects.filter(player=self.money.player_id, kind=Account.Kind.WALLET).first()
        lines = period.journal.lines().filter(account=wallet).select_related("entry__position").order_by("pk")
        while batch := list(lines.filter(pk__gt=after)[:BATCH]):
            for line, memo in zip(batch, with_names([line.entry for line in batch]), strict=True):
                entry, amounts = line.entry, [line.amount, period.room.money(line.amount), line.balance]
                at = entry.posted_at.astimezone(self.zone).replace(microsecond=0)
                yield [entry.position.day, at, entry.get_kind_display(), memo, *amounts]
            after = batch[-1].pk

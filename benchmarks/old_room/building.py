"""Building the old room. Import it once the room exists."""

from datetime import date, timedelta

from django.db import connection, transaction
from django.utils import timezone

from casino.accounting.models import RollupPosition
from casino.accounting.rollup import closing, update
from casino.backoffice.floor import flags
from casino.backoffice.overview import counting
from casino.core.console.progress import progress
from casino.ledger import journal
from casino.ledger.models import Entry
from casino.ops.audit.models import LedgerCheck
from casino.players.models import Player
from casino.room.models import Room
from gameplay.models import PlayedHand
from tables.tournaments.models import Tournament, TournamentTable

from . import Size
from .books import Books
from .play import GAMES, Play
from .rows import Rows, loading, run

PERMANENT_TABLES = 20  # and each day has one of its own
RECENT = timedelta(days=flags.WINDOW_DAYS)  # these days' hands go through the rollup, since flags rest on them


def build(size: Size) -> None:
    """The last day is left open. The others are closed by the room's own code."""
    room = Room.current()
    today = room.gaming_day(timezone.now())
    with loading() as rows:
        ends = _live(rows, size, room, [today - timedelta(days=ago) for ago in reversed(range(size.days))])
    RollupPosition(number=ends.get(today - RECENT, 0)).save()
    for day, last in progress(ends.items(), "Closing days"):
        with transaction.atomic():
            update.roll_up(last)
            if day < today:
                closing.record(journal.close_day(day, last, room))
    LedgerCheck.objects.create(checked_number=ends[today])
    flags.flag_lopsided_flows()
    counting.catch_up()
    if connection.vendor == "postgresql":
        run("VACUUM ANALYZE")


def _live(rows: Rows, size: Size, room: Room, dates: list[date]) -> dict[date, int]:
    """Returns the number of each day's last entry."""
    players = [
        rows.add(Player, username=f"player{n}", name=f"Player {n}", email=f"player{n}@example.com", password="!")
        for n in range(size.players)
    ]
    books = Books(rows, rows.add(Player, username="cashier", role="cashier", password="!"))
    play, ends = Play(books, players), {}
    permanent = [(play.table(f"Room {n}", GAMES[n % 2]), GAMES[n % 2]) for n in range(PERMANENT_TABLES)]
    for number, day in enumerate(progress(dates, "Playing days"), 1):
        due = Size(*(total * number // size.days for total in size))
        books.open_day(day, room)
        play.newcomers, tables = due.players, [*permanent, (play.table(f"Special {day}", GAMES[0]), GAMES[0])]
        while rows.counts[Tournament] < due.tournaments:
            play.tournament()
        while rows.counts[Entry] < due.entries or rows.counts[PlayedHand] < due.hands:
            play.evening(*play.rng.choice(tables))
        play.close_day(with_stats=day <= dates[-1] - RECENT)
        ends[day] = rows.counts[Entry]
    books.write_accounts()
    rows.flush()
    TournamentTable.objects.bulk_create(
        (TournamentTable(table_id=table, tournament_id=pk, number=n) for table, pk, n in play.tournament_tables), 1000
    )
    return ends

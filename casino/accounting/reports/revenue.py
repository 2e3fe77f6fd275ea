"""What the house made: rake and tournament fees, less overlays."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import ClassVar

from django.db.models import Max, QuerySet, Sum
from django.urls import reverse

from casino.ledger import accounts
from casino.ledger.models import Account
from tables.models import GAME_NAMES

from ..models import DayRevenue
from ..rollup import day_figures
from .base import Column, Report, Row, Values, past

RAKE, FEES, OVERLAY = DayRevenue.KINDS
GAME = Column("game", "Game", "text")
NET = Column("net", "Net")
COLUMNS: dict[str, Column] = {
    RAKE: Column("rake", "Rake"),
    FEES: Column("fees", "Tournament fees"),
    OVERLAY: Column("overlays", "Overlays"),
}


class Revenue(Report):
    kinds: ClassVar[list[Account.Kind]]
    nothing = "The house made nothing here in this period."

    def totals(self) -> Values:
        return self._figures(Counter({str(kind): self.period.journal.net(kind) for kind in self.kinds}))

    def _figures(self, chips: Counter[str]) -> Values:
        return {COLUMNS[kind].key: chips[kind] for kind in self.kinds} | {"net": chips.total()}

    def _closed(self) -> QuerySet[DayRevenue]:
        return DayRevenue.objects.filter(day__date__range=self.period.closed_dates, kind__in=self.kinds)

    @cached_property
    def _today(self) -> list[DayRevenue]:
        period = self.period
        return [] if period.closed else day_figures.revenue(period.today, self.kinds)


class BySource(Revenue):
    """A row for each table or tournament, under the name that it had on its last day in the period."""

    account_kind: ClassVar[Account.Kind]  # whose entries are behind a row

    def rows(self, after: int, limit: int) -> list[Row]:
        closed = self._closed().filter(source__gt=after)
        sources = list(closed.order_by("source").values_list("source", flat=True).distinct()[:limit])
        groups = closed.filter(source__in=sources).values_list("source", "kind", "name", "game")
        earned = list(groups.annotate(Sum("chips"), last=Max("day")).order_by("last"))
        earned += [(row.source, row.kind, row.name, row.game, row.chips, None) for row in self._today]
        chips: dict[int, Counter[str]] = defaultdict(Counter)
        names, games = {}, defaultdict(set)
        for source, kind, name, game, amount, _ in earned:
            chips[source][kind] += amount
            names[source] = name
            games[source].add(GAME_NAMES.get(game, game))
        rows = []
        for source in sorted(source for source in chips if source > after)[:limit]:
            values = {self.columns[0].key: source, "name": names[source], "game": ", ".join(sorted(games[source]))}
            account = accounts.code(self.account_kind, source)
            rows.append(Row(source, values | self._figures(chips[source]), self.entries(account=account)))
        return rows

    def most_rows(self) -> int:
        return self._closed().count() + len(self._today)


class ByTable(BySource):
    slug = "revenue-by-table"
    title = "Revenue by table"
    about = "The rake that each table took."
    kinds, account_kind = [RAKE], RAKE
    columns = [Column("table", "No.", "id", on_page=False), Column("name", "Table", "text"), GAME, COLUMNS[RAKE]]


class ByTournament(BySource):
    slug = "revenue-by-tournament"
    title = "Revenue by tournament"
    about = "Each tournament's fees, less refunds and what its guarantee cost."
    kinds, account_kind = [FEES, OVERLAY], Account.Kind.PRIZE_POOL
    columns = [
        Column("tournament", "No.", "id", on_page=False),
        Column("name", "Tournament", "text"),
        GAME,
        COLUMNS[FEES],
        COLUMNS[OVERLAY],
        NET,
    ]


class ByGame(Revenue):
    slug = "revenue-by-game"
    title = "Revenue by game"
    about = "Rake and tournament fees, less overlays, for each game."
    kinds = [RAKE, FEES, OVERLAY]
    columns = [GAME, *COLUMNS.values(), NET]

    def rows(self, after: int, limit: int) -> list[Row]:
        earned = list(self._closed().values_list("game", "kind").annotate(Sum("chips")))
        chips: dict[str, Counter[str]] = {game: Counter() for game in GAME_NAMES}
        for game, kind, amount in earned + [(row.game, row.kind, row.chips) for row in self._today]:
            chips.setdefault(game, Counter())[kind] += amount
        tables = reverse("report", args=[ByTable.slug], query={"since": self.period.since, "until": self.period.until})
        rows = [
            Row(cursor, {"game": GAME_NAMES.get(game, game)} | self._figures(chips[game]), tables)
            for cursor, game in enumerate(chips, 1)
        ]
        return past(rows, after, limit)

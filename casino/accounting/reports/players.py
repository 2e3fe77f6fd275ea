"""Each player's chips, wherever they lie, from the start of a period to its end."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum

from casino.clock import room_time
from casino.ledger.models import Account, Entry, Line
from tables.models import Sitting

from ..models import DayMovement
from ..rollup import balances
from ..rollup.flows import ReversedLine
from .base import Column, Report, Row, Values, names_field, player_field, sums
from .ledger import REVERSALS, reversals

SLACK = timedelta(hours=1)  # between a sitting's times and those of its entries
MOST_PLAYERS = 2000  # looked at in one step
Kind = Entry.Kind
THEIRS = (Account.Kind.WALLET, Account.Kind.STACK, Account.Kind.HOLD)
# The other kinds only move chips between a wallet and its hold.
TERMS: dict[str, list[str]] = {
    "bought": [Kind.SALE],
    "cashed_out": [Kind.REDEMPTION],
    "cash_games": [Kind.HAND, Kind.BUY_IN, Kind.TOP_UP, Kind.CASH_OUT],
    "entries": [Kind.ENTRY, Kind.REBUY, Kind.ADD_ON, Kind.REFUND],
    "prizes": [Kind.PRIZE, Kind.BOUNTY, Kind.SEASON_PRIZE],
    "promotions": [Kind.PROMOTION],
    "compensation": [Kind.COMPENSATION],
    "corrections": [Kind.ADJUSTMENT],
    "imported": [Kind.OPENING],
    "on_credit": [Kind.MARKER, Kind.REPAYMENT, Kind.SET_OFF],
    "settled": [Kind.SETTLEMENT],
}


class RollForward(Report):
    slug = "player-roll-forward"
    title = "Player roll-forward"
    about = "Each player's chips, in their wallet, on tables and on hold, from opening to closing, net of reversals."
    nothing = "No player had chips in this period."
    filters = {"player": player_field(), "names": names_field()}
    columns = [
        Column("player", "Player", "id", person=True),
        Column("opening", "Opening"),
        Column("bought", "Bought"),
        Column("cashed_out", "Cashed out"),
        Column("cash_games", "Cash games"),
        Column("entries", "Tournament entries"),
        Column("prizes", "Prizes"),
        Column("promotions", "Promotions"),
        Column("compensation", "Compensation", needs=Account.Kind.COMPENSATION),
        Column("corrections", "Corrections"),
        Column("imported", "Imported"),
        Column("on_credit", "Drawn less repaid", needs=Account.Kind.MARKER),
        Column("settled", "Settled up", needs=Account.Kind.MARKER),
        Column("closing", "Closing"),
        Column("markers", "Owed on markers", needs=Account.Kind.MARKER),
        *REVERSALS,
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        """One for each player who began the period with chips, had an entry in it, or ended it in debt."""
        rows: list[Row] = []
        batch = limit + limit // 4  # for those who turn out to have no row
        while len(rows) < limit and (players := list(self._players().filter(player__gt=after)[:batch])):
            moved, owed = self.moved(players), self._owed(players)
            rows += [self._row(pk, moved[pk], owed.get(pk, 0)) for pk in players if pk in moved or owed.get(pk)]
            after, batch = players[-1], min(2 * batch, MOST_PLAYERS)
        return rows[:limit]

    def totals(self) -> Values:
        if "player" in self.chosen:
            return sums(self.rows(0, 1), self.columns)
        journal = self.period.journal
        terms = {key: self.period.flows.net(*THEIRS, entry_kinds=kinds) for key, kinds in TERMS.items()}
        closing = {"closing": journal.closing(*THEIRS), "markers": -journal.closing(Account.Kind.MARKER)}
        undone = reversals(line for lines in self._reversed.values() for line in lines)
        return {"opening": journal.opening(*THEIRS), **terms, **closing, **undone}

    @cached_property
    def _reversed(self) -> dict[int | None, list[ReversedLine]]:
        """What reversals did to each player's chips."""
        lines = defaultdict(list)
        for line in self.period.flows.reversals:
            if line.account_kind in THEIRS:
                lines[line.player].append(line)
        return lines

    def most_rows(self) -> int:
        return 1 if "player" in self.chosen else Account.objects.filter(kind=Account.Kind.WALLET).count()

    def _players(self) -> QuerySet[Account, int]:
        """Everyone whose wallet had been used by the period's end."""
        used = Line.objects.filter(account=OuterRef("pk"), pk__lte=self.period.journal.after.last_line).order_by("pk")
        wallets = Account.objects.alias(line=Subquery(used.values("pk")[:1])).filter(kind=Account.Kind.WALLET)
        if player := self.chosen.get("player"):
            wallets = wallets.filter(player=player)
        return wallets.filter(line__isnull=False).order_by("player").values_list("player", flat=True)

    def moved(self, players: list[int]) -> dict[int, Counter[str]]:
        """Each player's change in chips by kind of entry, with their opening balance under "before".

        Hands are most of the lines, so they are not read. Their effect follows from the stacks' balances.
        """
        journal = self.period.journal
        held = Account.objects.filter(player__in=players).exclude(kind__in=[Account.Kind.STACK, Account.Kind.MARKER])
        accounts = Account.objects.filter(pk__in=[*held.values_list("pk", flat=True), *self._stacks(players)])
        moved: dict[int, Counter[str]] = defaultdict(Counter)
        owners = {}
        for account_id, player, kind, opening, closing in accounts.values_list(
            "pk", "player", "kind", balances.at(journal.before), balances.at(journal.after)
        ):
            if opening:
                moved[player]["before"] += opening
            if kind != Account.Kind.STACK:
                owners[account_id] = player
            elif closing != opening:
                moved[player][Kind.HAND] += closing - opening
        for account_id, kind, chips in self._movements(list(owners)):
            moved[owners[account_id]][kind] += chips
        for player in players:
            for line in self._reversed.get(player, []):
                moved[player].update({line.posted_as: -line.amount, line.counts_as: line.amount})
        return moved

    def _owed(self, players: list[int]) -> dict[int, int]:
        if Account.Kind.MARKER in self.period.unused:
            return {}
        markers = Account.objects.filter(player__in=players, kind=Account.Kind.MARKER)
        return dict(markers.values_list("player", -balances.at(self.period.journal.after)))

    def _stacks(self, players: list[int]) -> set[int]:
        """The stacks that may have held chips as the period began or ended. A regular has hundreds of others."""
        at_an_end = Q()
        for moment in (self.period.starts_at, self.period.ends_at or room_time.now()):
            at_an_end |= Q(started_at__lt=moment + SLACK) & (Q(ended_at=None) | Q(ended_at__gt=moment - SLACK))
        sittings = Sitting.objects.filter(at_an_end, player__in=players, account__isnull=False)
        return set(sittings.values_list("account", flat=True))

    def _movements(self, account_ids: list[int]) -> Iterator[tuple[int, str, int]]:
        closed = DayMovement.objects.filter(account__in=account_ids, day__date__range=self.period.closed_dates)
        yield from closed.values_list("account", "entry_kind").annotate(Sum("amount"))
        if not self.period.closed:
            kind = Subquery(Entry.objects.filter(key=OuterRef("entry")).values("kind"))
            yield from self.period.today.lines().filter(account__in=account_ids).values_list("account", kind, "amount")

    def _row(self, player: int, moved: Counter[str], owed: int) -> Row:
        undone = self._reversed.get(player, [])
        terms = {key: sum(moved[kind] for kind in kinds) for key, kinds in TERMS.items()}
        values = {"player": player, "opening": moved["before"], **terms, "closing": moved.total(), "markers": owed}
        return Row(player, values | reversals(undone), self.entries(player=player))

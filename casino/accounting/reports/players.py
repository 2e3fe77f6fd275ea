"""Each player's chips, wherever they lie, from the start of a period to its end."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from casino.ledger.models import Account, DayMovement, Entry, Line

from .. import balances
from .base import Column, Report, Row, Values, names_field, player_field, sums

Kind = Entry.Kind
THEIRS = (Account.Kind.WALLET, Account.Kind.STACK, Account.Kind.HOLD)
# The other kinds only move chips from one of a player's accounts to another.
TERMS: dict[str, list[str]] = {
    "bought": [Kind.SALE],
    "cashed_out": [Kind.REDEMPTION],
    "cash_games": [Kind.HAND],
    "entries": [Kind.ENTRY, Kind.REBUY, Kind.ADD_ON, Kind.REFUND],
    "prizes": [Kind.PRIZE],
    "promotions": [Kind.PROMOTION],
    "corrections": [Kind.ADJUSTMENT, Kind.REVERSAL],
    "imported": [Kind.OPENING],
}


class RollForward(Report):
    slug = "player-roll-forward"
    title = "Player roll-forward"
    about = "Each player's chips, in their wallet, on tables and on hold, from opening to closing."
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
        Column("corrections", "Corrections"),
        Column("imported", "Imported"),
        Column("closing", "Closing"),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        players = list(self._players(after)[:limit])
        accounts = Account.objects.filter(player__in=players).annotate(opening=balances.at(self.period.stretch.before))
        moved: dict[int | None, Counter[str]] = defaultdict(Counter)
        owners = {}
        for account_id, player, opening in accounts.values_list("pk", "player", "opening"):
            owners[account_id] = player
            moved[player]["before"] += opening
        for account_id, kind, chips in self._movements(list(owners)):
            moved[owners[account_id]][kind] += chips
        return [self._row(player, moved[player]) for player in players]

    def totals(self) -> Values:
        if "player" in self.chosen:
            return sums(self.rows(0, 1), self.columns)
        stretch = self.period.stretch
        terms = {key: stretch.net(*THEIRS, entry_kinds=kinds) for key, kinds in TERMS.items()}
        return {"opening": stretch.opening(*THEIRS), **terms, "closing": stretch.closing(*THEIRS)}

    def _players(self, after: int) -> QuerySet[Account, int]:
        """Those who began the period with chips, or had an entry in it."""
        stretch = self.period.stretch
        accounts = Account.objects.filter(player__gt=after).alias(opening=balances.at(stretch.before))
        if player := self.chosen.get("player"):
            accounts = accounts.filter(player=player)
        active = Exists(stretch.lines().filter(account=OuterRef("pk")).order_by("pk")[:1])
        return accounts.filter(~Q(opening=0) | active).order_by("player").values_list("player", flat=True).distinct()

    def _movements(self, account_ids: list[int]) -> Iterator[tuple[int, str, int]]:
        closed = DayMovement.objects.filter(account__in=account_ids, day__date__range=self.period.closed_dates)
        yield from closed.values_list("account", "entry_kind").annotate(Sum("amount"))
        if not self.period.closed:
            yield from self._today.filter(account__in=account_ids).values_list("account", "entry__kind", "amount")

    @cached_property
    def _today(self) -> QuerySet[Line]:
        return self.period.today.lines()

    def _row(self, player: int, moved: Counter[str]) -> Row:
        terms = {key: sum(moved[kind] for kind in kinds) for key, kinds in TERMS.items()}
        values = {"player": player, "opening": moved["before"], **terms, "closing": moved.total()}
        return Row(player, values, self.entries(player=player))

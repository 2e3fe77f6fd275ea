"""What each player owes on markers at a period's end, by how long they have owed it."""

from functools import cached_property

from django.db.models import Case, Q, QuerySet, Sum, Value, When

from casino.cashier.models import Receipt
from casino.ledger.models import Account, ClosedDay, Entry, Line

from ..rollup import balances
from ..rollup.subtotals import JournalRange
from .base import Column, Report, Row, Values, names_field, past, player_field, sums
from .periods import DAY

# Each age but the last, with its most days.
AGES = {
    Column("days_0_to_7", "0 to 7 days"): 7,
    Column("days_8_to_30", "8 to 30 days"): 30,
    Column("days_31_to_60", "31 to 60 days"): 60,
    Column("days_61_to_90", "61 to 90 days"): 90,
}
OLDEST = Column("over_90_days", "Over 90 days")


class Receivables(Report):
    slug = "receivables"
    title = "Receivables by age"
    about = "What each player owes on markers at the period's end, by its age. A payment pays the oldest debt first."
    nothing = "Nobody owed the room anything at the end of this period."
    filters = {"player": player_field(), "names": names_field()}
    columns = [Column("player", "Player", "id", person=True), Column("owed", "Owed"), *AGES, OLDEST]

    def rows(self, after: int, limit: int) -> list[Row]:
        return past(self._rows, after, limit)

    def totals(self) -> Values:
        return sums(self._rows, self.columns)

    def most_rows(self) -> int:
        return 1 if "player" in self.chosen else Account.objects.filter(kind=Account.Kind.MARKER).count()

    @cached_property
    def _rows(self) -> list[Row]:
        markers = Account.objects.filter(kind=Account.Kind.MARKER).order_by("player")
        if player := self.chosen.get("player"):
            markers = markers.filter(player=player)
        owing = markers.values_list("pk", "player", -balances.at(self.period.journal.after))
        debts, drawn = [(account_id, player, owed) for account_id, player, owed in owing if owed], self._drawn(markers)
        link = self.entries(account_kind=Account.Kind.MARKER, since="")  # a debt may be older than the period
        rows = []
        for account_id, player, owed in debts:
            values, left = {"player": player, "owed": owed}, owed
            for age in AGES:  # what is still owed is what was drawn last
                values[age.key] = min(left, drawn.get((account_id, age.key), 0))
                left -= values[age.key]
            rows.append(Row(player, values | {OLDEST.key: left}, f"{link}&player={player}"))
        return rows

    def _drawn(self, markers: QuerySet[Account]) -> dict[tuple[int, str], int]:
        """New debt, by account and age. A reversed draw never was, and a reversed payment brings back old debt."""
        period, until = self.period, self.period.until
        earlier = ClosedDay.objects.filter(date__lt=until - max(AGES.values()) * DAY).order_by("date").last()
        recent = JournalRange(earlier.last_number + 1 if earlier else 1, period.last)
        recent.after = period.journal.after
        lines = Line.objects.filter(account__in=markers, amount__lt=0, pk__range=recent.line_ids)
        lines = lines.filter(entry__position__number__range=(recent.first, recent.last))
        reversals = Receipt.objects.filter(kind=Entry.Kind.REVERSAL, entry__position__number__lte=period.last)
        undone = Q(entry__kind=Entry.Kind.REVERSAL) | Q(entry__in=reversals.values("reverses__entry__key"))
        ages = [When(entry__position__day__gte=until - days * DAY, then=Value(age.key)) for age, days in AGES.items()]
        by_age = lines.exclude(undone).values_list("account", Case(*ages)).annotate(Sum("amount"))
        return {(account_id, age): -chips for account_id, age, chips in by_age}

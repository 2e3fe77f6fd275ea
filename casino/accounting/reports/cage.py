"""The reports of the cage: its money, and everything that was out of the ordinary."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from django.db.models import F, QuerySet, Sum
from django.urls import reverse

from casino.cashier.models import Count, Receipt, Tender
from casino.cashier.money import ZERO
from casino.ledger.models import Entry
from casino.room import room_time
from casino.room.models import LogEntry

from .. import facts
from ..models import Taking, Void
from .base import Column, Report, Row, Values, choice_field, names_field, past, player_field

# The open day's rows, and voided hands, come after the others.
LATER = 10**15
CORRECTIONS = (Entry.Kind.ADJUSTMENT, Entry.Kind.REVERSAL, Entry.Kind.OVER_SHORT)
VOID = "void"
RULES = Column("two_person", "Two-person rules on", "flag", on_page=False)  # not whether two people acted


class Cash(Report):
    slug = "cash"
    title = "Cash by shift and tender"
    about = "Money in and out. A shift counts whole on the day that it closes, and is not shown until then."
    nothing = "No shift closed, and no money moved outside one, in this period."
    filters = {"tender": choice_field(Tender.choices, "Every tender")}
    columns = [
        Column("day", "Day", "date"),
        Column("shift", "Shift", "id"),
        Column("cashier", "Cashier", "id", person=True),
        Column("tender", "Tender", "text"),
        Column("receipts", "Receipts", "count"),
        Column("taken", "Taken", "money"),
        Column("paid", "Paid", "money"),
        Column("net", "Net", "money"),
        Column("over_short", "Over or short", "money"),
        RULES,
        Column("first_counter", "Counted by", "id", person=True),
        Column("second_counter", "Second count", "id", person=True),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        closed = self._closed().filter(pk__gt=after).select_related("shift").order_by("pk")
        rows = [self._row(taking.pk, taking) for taking in closed[:limit]]
        if len(rows) < limit:
            rows += sorted(self._row(_place(taking), taking) for taking in self._today)
        rows = past(rows, after, limit)
        counters = _counters(row.values.get("shift") for row in rows)
        for row in rows:
            row.values.update(zip(("first_counter", "second_counter"), counters[row.values.get("shift")], strict=False))
        return rows

    def totals(self) -> Values:
        keys = ("receipts", "taken", "paid", "over_short")
        closed = self._closed().aggregate(*(Sum(key) for key in keys))
        totals = {
            key: sum(
                (getattr(row, key) for row in self._today), closed[f"{key}__sum"] or (0 if key == keys[0] else ZERO)
            )
            for key in keys
        }
        return totals | {"net": totals["taken"] - totals["paid"]}

    def _closed(self) -> QuerySet[Taking]:
        return Taking.objects.filter(day__date__range=self.period.closed_dates, **self.chosen)

    @cached_property
    def _today(self) -> list[Taking]:
        if self.period.closed:
            return []
        takings = facts.takings(self.period.today, self.period.opened_at, room_time.now())
        return [taking for taking in takings if self.chosen.get("tender", taking.tender) == taking.tender]

    def _row(self, cursor: int, taking: Taking) -> Row:
        day, shift = taking.day_id or self.period.open_day, taking.shift
        values = {key: getattr(taking, key) for key in ("tender", "receipts", "taken", "paid", "over_short")}
        values |= {"day": day, "net": taking.taken - taking.paid}
        if not shift:
            return Row(cursor, values, self.entries(day, account_kind="cage"))
        values |= {"shift": shift.pk, "cashier": shift.cashier_id, "two_person": shift.two_person}
        return Row(cursor, values, shift.get_absolute_url())


def _counters(shift_ids: Iterable[int | None]) -> dict[int | None, list[int]]:
    """Whose counts closed each shift, in order. Empty for any other key."""
    counts = Count.objects.filter(shift__in=set(filter(None, shift_ids)), round=F("shift__round")).order_by("pk")
    counters: dict[int | None, list[int]] = defaultdict(list)
    for shift_id, counter_id in counts.values_list("shift", "counter"):
        counters[shift_id].append(counter_id)
    return counters


def _place(taking: Taking) -> int:
    return LATER + (taking.shift_id or 0) * len(Tender) + Tender.values.index(taking.tender)


class Exceptions(Report):
    slug = "exceptions"
    title = "Exceptions"
    about = "Adjustments, reversals and drawers that were over or short, and then voided hands."
    nothing = "Nothing was out of the ordinary in this period."
    filters = {
        "kind": choice_field(
            [*((kind.value, kind.label) for kind in CORRECTIONS), (VOID, "Voided hand")], "Every kind"
        ),
        "player": player_field(),
        "names": names_field(),
    }
    columns = [
        Column("day", "Day", "date", on_page=False),
        Column("at", "When", "time"),
        Column("kind", "Kind", "text"),
        Column("subject", "Concerns", "text"),
        Column("entry", "Entry", "id", on_page=False),
        Column("player", "Player", "id", person=True),
        Column("chips", "Chips"),
        Column("by", "By", "id", person=True),
        Column("api_key", "API key", "id", sparse=True),
        Column("approver", "Approved by", "id", person=True),
        RULES,
        Column("reason", "Reason", "text"),
        Column("counted_with", "Counted with", "id", person=True, sparse=True),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        receipts = self._receipts().filter(number__gt=after).select_related("reason_remark").order_by("number")
        placed = receipts.annotate(folio=F("entry__folio__number"), day=F("entry__folio__day"))
        found = list(placed[:limit])
        counters = _counters(receipt.shift_id for receipt in found)
        rows = [_correction(receipt, receipt.folio, receipt.day, counters[receipt.shift_id]) for receipt in found]
        if len(rows) < limit and self.chosen.get("kind", VOID) == VOID and "player" not in self.chosen:
            voids = self._voids().filter(pk__gt=after - LATER).annotate(day=F("void__day")).order_by("pk")
            rows += [_void(logged, logged.day or self.period.open_day) for logged in voids[: limit - len(rows)]]
        return rows

    def totals(self) -> Values:
        """What they gave to players, or took from them. A drawer's over or short is in the cash report."""
        return self._receipts().exclude(player=None).aggregate(chips=Sum("chips", default=0))

    def _receipts(self) -> QuerySet[Receipt]:
        wanted = {name: value for name, value in self.chosen.items() if name != "names"}
        return facts.receipts_in(self.period.first, self.period.last).filter(kind__in=CORRECTIONS, **wanted)

    def _voids(self) -> QuerySet[LogEntry]:
        period = self.period
        ids = list(Void.objects.filter(day__date__range=period.closed_dates).values_list("pk", flat=True))
        if not period.closed:
            ids += facts.voids(period.opened_at, room_time.now()).values_list("pk", flat=True)
        return LogEntry.objects.filter(pk__in=ids).select_related("remark")


def _correction(receipt: Receipt, folio: int, day: date, counters: list[int]) -> Row:
    subject, counted_with = str(receipt), None
    if receipt.reverses_id:
        subject += f", reversing {receipt.reverses_id}"
    elif receipt.kind == Entry.Kind.OVER_SHORT:
        subject = f"Shift {receipt.shift_id}, {abs(receipt.money):,} {'over' if receipt.money > 0 else 'short'}"
        counted_with = next((each for each in counters if each != receipt.cashier_id), None)
    values = {key: getattr(receipt, key) for key in ("at", "kind", "two_person", "reason")}
    values |= {"day": day, "subject": subject, "entry": folio, "player": receipt.player_id}
    values |= {"by": receipt.cashier_id, "api_key": receipt.api_key_id, "approver": receipt.approver_id}
    values |= {"chips": receipt.chips if receipt.player_id else None, "counted_with": counted_with}
    return Row(receipt.number, values, reverse("entry", args=[folio]))


def _void(logged: LogEntry, day: date) -> Row:
    table_id, number = logged.target_id, logged.before.get("hand", 0)
    values = {"day": day, "at": logged.at, "kind": VOID, "subject": f"Table {table_id}, hand {number}", "player": None}
    values |= {"by": logged.actor_id, "two_person": logged.two_person, "reason": logged.why}
    return Row(LATER + logged.pk, values, reverse("hand", args=[table_id, number]))

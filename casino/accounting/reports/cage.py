"""The cash report and the exceptions report."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from django.db.models import F, Q, QuerySet, Sum, prefetch_related_objects
from django.urls import reverse

from casino.auditlog.models import LogEntry
from casino.cashier.models import Count, Fill, Receipt, Shift, Tender
from casino.cashier.money import ZERO
from casino.clock import room_time
from casino.core import formats
from casino.ledger.journal import of_its_entry
from casino.ledger.models import Entry

from ..models import LoggedException, TenderTotal
from ..rollup import day_figures
from .base import Column, Report, Row, Values, choice_field, names_field, past, player_field
from .periods import Period

# The open day's rows, and exceptions that have no entry, come after the others.
LATER = 10**15
CORRECTIONS = (
    Entry.Kind.ADJUSTMENT,
    Entry.Kind.REVERSAL,
    Entry.Kind.OVER_SHORT,
    Entry.Kind.WRITE_OFF,
    Entry.Kind.COMPENSATION,
)
Line = TenderTotal.Line
HIDDEN = "In open shifts, hidden until counted"
RULES = Column("two_person", "Two-person rules on", "flag", on_page=False)  # not whether two people acted


class Cash(Report):
    slug = "cash"
    title = "Cash by shift and tender"
    about = (
        "Money in and out on each gaming day, net of reversals. The cash in shifts that were open at a day's end is "
        "one line. Until it is counted, this report leaves it out for anyone who may count it."
    )
    nothing = "No money moved, and no shift closed, in this period."
    filters = {"tender": choice_field(Tender.choices, "Every tender")}
    columns = [
        Column("day", "Day", "date"),
        Column("shift", "Shift", "id", on_page=False),
        Column("cashier", "Cashier", "id", person=True, follows="two_person"),
        Column("tender", "Tender", "text"),
        Column("receipts", "Receipts", "count"),
        Column("taken", "Taken", "money"),
        Column("paid", "Paid", "money"),
        Column("net", "Net", "money", follows="tender"),
        Column("over_short", "Over or short", "money"),
        RULES,
        Column("first_counter", "Counted by", "id", person=True, sparse=True),
        Column("second_counter", "Second count", "id", person=True, sparse=True),
        Column("line", "Kind of line", "text", on_page=False),
        Column("label", "Line", "text", follows="day"),
        Column("taken_reversed", "Takings reversed", "money", sparse=True, follows="over_short"),
        Column("paid_reversed", "Payments reversed", "money", sparse=True, follows="over_short"),
        Column("earlier", "Net on earlier days", "money", sparse=True, follows="over_short"),
    ]
    SUMS = ("receipts", "taken", "paid", "over_short", "taken_reversed", "paid_reversed")

    def rows(self, after: int, limit: int) -> list[Row]:
        closed = self._closed().filter(pk__gt=after).select_related("shift").order_by("pk")
        rows = [self._row(total.pk, total) for total in closed[:limit]]
        if len(rows) < limit:
            rows += [self._row(LATER + total.place, total) for total in self._today]
        rows = past(rows, after, limit)
        counted = [row.values for row in rows if row.values["line"] == Line.SHIFT]
        counters = _counters(values["shift"] for values in counted)
        for values in counted:
            values.update(zip(("first_counter", "second_counter"), counters[values["shift"]], strict=False))
        return rows

    def totals(self) -> Values:
        shown = self._closed().exclude(line=Line.OPEN_SHIFTS, tender=Tender.CASH, day__in=self._uncounted)
        closed = shown.aggregate(*(Sum(key) for key in self.SUMS))
        today = [row for row in self._today if not self._is_hidden(row)]
        totals: Values = {key: 0 if key == "receipts" else ZERO for key in self.SUMS}
        for key in totals:
            totals[key] += (closed[f"{key}__sum"] or 0) + sum(getattr(row, key) for row in today)
        return totals | {"net": totals["taken"] - totals["paid"]}

    def most_rows(self) -> int:
        return self._closed().count() + len(self._today)

    def _closed(self) -> QuerySet[TenderTotal]:
        return TenderTotal.objects.filter(day__date__range=self.period.closed_dates, **self.chosen)

    @cached_property
    def _today(self) -> list[TenderTotal]:
        if self.period.closed:
            return []
        totals = day_figures.tender_totals(self.period.today, self.period.opened_at, None)
        prefetch_related_objects(totals, "shift")
        return [total for total in totals if self.chosen.get("tender", total.tender) == total.tender]

    @cached_property
    def _uncounted(self) -> set[date]:
        """The days whose cash in open shifts is hidden, since this reader could yet count one of those drawers."""
        if not self.blind:
            return set()
        cash = Receipt.objects.filter(shift__in=Shift.objects.filter(closed_at=None), tender=Tender.CASH)
        return {*cash.values_list(of_its_entry("day"), flat=True).distinct(), self.period.open_day} - {None}

    def _is_hidden(self, total: TenderTotal) -> bool:
        day = total.day_id or self.period.open_day
        return (total.line, total.tender) == (Line.OPEN_SHIFTS, Tender.CASH) and day in self._uncounted

    def _row(self, cursor: int, total: TenderTotal) -> Row:
        day, shift = total.day_id or self.period.open_day, total.shift
        values = {"day": day, "tender": total.tender, "line": str(total.line), "label": Line(total.line).label}
        if self._is_hidden(total):
            return Row(cursor, values | {"label": HIDDEN}, reverse("shifts"))
        values |= {key: getattr(total, key) for key in TenderTotal.FIGURES} | {"net": total.taken - total.paid}
        if not shift:
            return Row(cursor, values, self.entries(day, account_kind="cage"))
        values |= {"shift": shift.pk, "cashier": shift.cashier_id}
        if total.line == Line.SHIFT:
            values |= {"label": str(shift), "two_person": shift.two_person}
        else:
            values["label"] = f"{shift}, open at day's end" if total.day_id else f"{shift}, still open"
        return Row(cursor, values, shift.get_absolute_url())


def _counters(shift_ids: Iterable[int | None]) -> dict[int | None, list[int]]:
    """The ids of those whose counts closed each shift, in order. Any other key gives an empty list."""
    counts = Count.objects.filter(shift__in=set(filter(None, shift_ids)), round=F("shift__round")).order_by("pk")
    counters: dict[int | None, list[int]] = defaultdict(list)
    for shift_id, counter_id in counts.values_list("shift", "counter"):
        counters[shift_id].append(counter_id)
    return counters


class Exceptions(Report):
    slug = "exceptions"
    title = "Exceptions"
    about = (
        "Adjustments, compensation, reversals, write-offs, overs and shorts, "
        "then voided hands, corrected floats and cash returned."
    )
    nothing = "Nothing was out of the ordinary in this period."
    filters = {
        "kind": choice_field(
            [*((kind.value, kind.label) for kind in CORRECTIONS), *day_figures.LOGGED_LABELS.items()], "Every kind"
        ),
        "player": player_field(),
        "names": names_field(),
    }
    columns = [
        Column("day", "Day", "date"),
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
        Column("reverses", "Reverses", "text", sparse=True, follows="kind"),
        Column("over_short", "Over or short", "money", sparse=True, follows="chips"),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        receipts = self._receipts().filter(number__gt=after).select_related("reason_remark", "reverses")
        placed = receipts.annotate(entry_number=F("entry__position__number"), day=F("entry__position__day"))
        found = list(placed.order_by("number")[:limit])
        counters = _counters(each.shift_id for each in found)
        rows = [_correction(each, self.period, each.entry_number, each.day, counters[each.shift_id]) for each in found]
        if len(rows) < limit and "player" not in self.chosen:
            dated = self._logged().filter(pk__gt=after - LATER).annotate(day=F("exception__day")).order_by("pk")
            rows += [_without_entry(each, each.day or self.period.open_day) for each in dated[: limit - len(rows)]]
        return rows

    def totals(self) -> Values:
        """The chips given to or taken from players, and the money that drawers were over or short."""
        drawers = Q(kind=Entry.Kind.OVER_SHORT)
        sums = self._receipts().aggregate(
            given=Sum("chips", filter=~drawers, default=0), over=Sum("money", filter=drawers)
        )
        return {"chips": sums["given"], "over_short": sums["over"] or ZERO}

    def most_rows(self) -> int:
        return self._receipts().count() + self._logged().count()

    def _receipts(self) -> QuerySet[Receipt]:
        wanted = {name: value for name, value in self.chosen.items() if name != "names"}
        return day_figures.receipts_in(self.period.first, self.period.last).filter(kind__in=CORRECTIONS, **wanted)

    def _logged(self) -> QuerySet[LogEntry]:
        period = self.period
        ids = list(LoggedException.objects.filter(day__date__range=period.closed_dates).values_list("pk", flat=True))
        if not period.closed:
            ids += day_figures.logged_exceptions(period.opened_at, room_time.now()).values_list("pk", flat=True)
        found = LogEntry.objects.filter(pk__in=ids)
        if kind := self.chosen.get("kind"):
            found = found.exclude(voided_hand=None) if kind == day_figures.VOID else found.filter(fill__kind=kind)
        return found.select_related("remark", "voided_hand", "fill__approval", "fill__shift")


def _correction(receipt: Receipt, period: Period, entry_number: int, day: date, counters: list[int]) -> Row:
    subject, counted_with = str(receipt), None
    if receipt.kind == Entry.Kind.OVER_SHORT:
        counted = receipt.reverses or receipt
        subject = (
            f"Shift {counted.shift_id}, {formats.number(abs(counted.money))} {'over' if counted.money > 0 else 'short'}"
        )
        subject += ", undone" if receipt.reverses_id else ""
        counted_with = next((each for each in counters if each != receipt.cashier_id), None)
    elif receipt.reverses_id:
        subject += f", reversing {receipt.reverses_id}"
    values = {key: getattr(receipt, key) for key in ("at", "kind", "two_person", "reason")}
    values |= {"day": day, "subject": subject, "entry": entry_number, "player": receipt.player_id}
    values |= {"by": receipt.cashier_id, "api_key": receipt.api_key_id, "approver": receipt.approver_id}
    values |= {"chips": receipt.chips if receipt.player_id else None, "counted_with": counted_with}
    values["reverses"] = receipt.reverses.kind if receipt.reverses else None
    values["over_short"] = receipt.money if receipt.kind == Entry.Kind.OVER_SHORT else None
    dates = {"since": str(period.since), "until": str(period.until)}
    return Row(receipt.number, values, reverse("entry", args=[entry_number], query=dates))


def _without_entry(logged: LogEntry, day: date) -> Row:
    values: Values = {"day": day, "at": logged.at, "player": None}
    values |= {"by": logged.actor_id, "two_person": logged.two_person, "reason": logged.why}
    if hasattr(logged, "voided_hand"):
        hand = logged.voided_hand
        values |= {"kind": day_figures.VOID, "subject": str(hand)}
        return Row(LATER + logged.pk, values, reverse("hand", args=[hand.table_id, hand.number]))
    fill = logged.fill
    earlier = f"{formats.number(fill.float_before)} to " if fill.kind == Fill.Kind.FLOAT else ""
    values |= {"kind": fill.kind, "subject": f"Shift {fill.shift_id}, {earlier}{formats.number(fill.amount)}"}
    values["approver"] = fill.approval.decider_id if hasattr(fill, "approval") else None
    return Row(LATER + logged.pk, values, fill.shift.get_absolute_url())

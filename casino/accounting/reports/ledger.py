"""The reports that prove the books: by account, and by day."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cached_property

from casino.cashier.money import ZERO
from casino.core import formats
from casino.ledger.models import Account, Entry

from ..chart_of_accounts import headings
from ..rollup import flows, subtotals
from ..rollup.flows import Flows, ReversedLine, Sides
from .base import Column, Report, Row, Values, past, sums

Kind = Account.Kind
OWED = {"wallets": Kind.WALLET, "tables": Kind.STACK, "prize_pools": Kind.PRIZE_POOL, "cash_outs": Kind.HOLD}
OWED |= {"bounties": Kind.BOUNTIES, "season_funds": Kind.SEASON_FUND}
TERMS: dict[str, str] = {
    Kind.RAKE: "rake",
    Kind.FEES: "fees",
    Kind.PROMOTIONS: "promotions",
    Kind.OVERLAY: "overlays",
    Kind.COMPENSATION: "compensation",
    Kind.ADJUSTMENTS: "adjustments",
    Kind.OPENING: "imported",
    Kind.MARKER: "on_credit",
    Kind.BAD_DEBTS: "written_off",
}
AT_THE_CAGE = {
    "sold": [Entry.Kind.SALE],
    "cashed_out": [Entry.Kind.REDEMPTION],
    "settled": [Entry.Kind.COLLECTION, Entry.Kind.SETTLEMENT],
}
# These name the reversals that a report's other columns have allowed for. They are no part of its sum.
REVERSALS = [
    Column("sales_reversed", "Sales reversed", sparse=True),
    Column("cash_outs_reversed", "Cash-outs reversed", sparse=True),
    Column("others_reversed", "Others reversed", sparse=True),
]


class TrialBalance(Report):
    slug = "trial-balance"
    title = "Trial balance"
    unit = "money"
    about = "Every kind of account, with its debits and credits net of reversals. A credit balance is positive."
    columns = [
        Column("account", "Kind", "text", on_page=False),
        Column("label", "Account", "text"),
        Column("opening", "Opening"),
        Column("debits", "Debits"),
        Column("credits", "Credits"),
        Column("closing", "Closing", on_page=False),
        Column("debit_balance", "Debit balance"),
        Column("credit_balance", "Credit balance"),
        Column("reversed", "Reversed", sparse=True),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        return past(self._rows, after, limit)

    def totals(self) -> Values:
        chips = sums(self._rows, self.columns)
        return chips | {f"{key}_money": sum(self.worth(row.values, key) for row in self._rows) for key in chips}

    def verdict(self) -> tuple[bool, str]:
        out = self.totals()["closing"]
        return (
            not out,
            f"Debits and credits differ by {formats.number(abs(out))} chips." if out else "Debits equal credits.",
        )

    @cached_property
    def _rows(self) -> list[Row]:
        moved, rows = self.period.flows, []
        for cursor, (kind, heading) in enumerate(headings(self.period.unused).items(), 1):
            chips = _account(moved.journal.opening(kind), moved.sides(kind))
            money = _account(moved.opening_money(kind), moved.sides_money(kind))
            values = {"account": str(kind), "label": heading.label, **chips}
            values |= {f"{key}_money": amount + ZERO for key, amount in money.items()}
            rows.append(Row(cursor, values, self.entries(account_kind=kind)))
        return rows


def _account(opening: int | Decimal, sides: Sides) -> Values:
    closing = opening + sides.credits - sides.debits
    balances = {"closing": closing, "debit_balance": max(0, -closing), "credit_balance": max(0, closing)}
    return {"opening": opening, **vars(sides), **balances}


class LiabilityProof(Report):
    """Compares what the house's accounts say is owed with what the players' accounts hold."""

    slug = "liability-proof"
    title = "Liability proof"
    about = "Day by day: what the room owed, what changed that, net of reversals, and where those chips are."
    nothing = "The books had not begun."
    columns = [
        Column("day", "Day", "date"),
        Column("opening", "Opening"),
        Column("sold", "Sold"),
        Column("cashed_out", "Cashed out"),
        Column("rake", "Rake"),
        Column("fees", "Fees"),
        Column("promotions", "Promotions"),
        Column("overlays", "Overlays"),
        Column("compensation", "Compensation", needs=Kind.COMPENSATION),
        Column("adjustments", "Adjustments"),
        Column("imported", "Imported"),
        Column("on_credit", "Change in markers", needs=Kind.MARKER),
        Column("settled", "Settled in money", needs=Kind.MARKER),
        Column("written_off", "Written off", needs=Kind.MARKER),
        Column("closing", "Closing"),
        Column("wallets", "Wallets"),
        Column("tables", "On tables"),
        Column("prize_pools", "Prize pools"),
        Column("bounties", "Bounties", needs=Kind.BOUNTIES),
        Column("season_funds", "Season funds", needs=Kind.SEASON_FUND),
        Column("cash_outs", "Pending cash-outs"),
        Column("difference", "Difference"),
        Column("markers", "Owed on markers", needs=Kind.MARKER),
        *REVERSALS,
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        period = self.period
        if after >= period.until.toordinal():
            return []
        since = max(period.since, date.fromordinal(after + 1))
        days = subtotals.of_days(period.closed_days().filter(date__gte=since)[:limit])
        if not period.closed and len(days) < limit:
            days[period.open_day] = period.today
        moved = flows.of_each(days, period.room.chip_value)
        return [Row(day.toordinal(), {"day": day} | _proof(moved[day]), self.entries(day)) for day in days]

    def totals(self) -> Values:
        return _proof(self.period.flows)

    def verdict(self) -> tuple[bool, str]:
        totals = self.totals()
        if out := totals["difference"]:
            return False, f"What the room owes and what players hold differ by {formats.number(abs(out))} chips."
        return True, f"Proved: the room owes {formats.number(totals['closing'])} chips, and each is accounted for."


def reversals(lines: Iterable[ReversedLine]) -> Values:
    """The columns of `REVERSALS`, for lines that hold one side of each reversal."""
    keys: dict[str, str] = {Entry.Kind.SALE: "sales_reversed", Entry.Kind.REDEMPTION: "cash_outs_reversed"}
    chips = dict.fromkeys((column.key for column in REVERSALS), 0)
    for line in lines:
        chips[keys.get(line.counts_as, "others_reversed")] += abs(line.amount)
    return chips


def _proof(moved: Flows) -> Values:
    """A term is positive if it raises the liability."""
    journal = moved.journal
    terms = {key: -moved.net(Kind.CAGE, entry_kinds=kinds) for key, kinds in AT_THE_CAGE.items()}
    terms |= {key: -moved.net(kind) for kind, key in TERMS.items()}
    owed, held = journal.opening(*OWED.values()), {key: journal.closing(kind) for key, kind in OWED.items()}
    due = owed + sum(terms.values())
    proof = {"opening": owed, **terms, "closing": due, **held, "difference": sum(held.values()) - due}
    undone = reversals(line for line in moved.reversals if line.amount > 0 and line.posted_as == Entry.Kind.REVERSAL)
    return proof | {"markers": -journal.closing(Kind.MARKER)} | undone

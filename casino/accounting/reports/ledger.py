"""The reports that prove the books: by account, and by day."""

from datetime import date
from functools import cached_property

from casino.ledger.models import Account, Entry

from ..chart_of_accounts import headings
from ..rollup import subtotals
from ..rollup.subtotals import JournalRange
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
SETTLING = (Entry.Kind.COLLECTION, Entry.Kind.SETTLEMENT)  # money that is neither a sale nor a redemption


class TrialBalance(Report):
    slug = "trial-balance"
    title = "Trial balance"
    about = "Every kind of account, with its debits and credits. A credit balance is positive."
    columns = [
        Column("account", "Kind", "text", on_page=False),
        Column("label", "Account", "text"),
        Column("opening", "Opening"),
        Column("debits", "Debits"),
        Column("credits", "Credits"),
        Column("closing", "Closing", on_page=False),
        Column("debit_balance", "Debit balance"),
        Column("credit_balance", "Credit balance"),
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        return past(self._rows, after, limit)

    def totals(self) -> Values:
        return sums(self._rows, self.columns)

    def verdict(self, totals: Values) -> tuple[bool, str]:
        out = totals["closing"]
        return not out, f"Debits and credits differ by {abs(out):,} chips." if out else "Debits equal credits."

    @cached_property
    def _rows(self) -> list[Row]:
        journal, rows = self.period.journal, []
        for cursor, (kind, heading) in enumerate(headings(self.period.unused).items(), 1):
            closing = journal.closing(kind)
            debits = sum(taken for (each, _), (taken, _) in journal.totals.items() if each == kind)
            values = {"account": str(kind), "label": heading.label, "opening": journal.opening(kind)}
            values |= {"debits": debits, "credits": debits + journal.net(kind), "closing": closing}
            values |= {"debit_balance": max(-closing, 0), "credit_balance": max(closing, 0)}
            rows.append(Row(cursor, values, self.entries(account_kind=kind)))
        return rows


class LiabilityProof(Report):
    """Compares what the house's accounts say is owed with what the players' accounts hold."""

    slug = "liability-proof"
    title = "Liability proof"
    about = "Day by day: what the room owed, what changed that, and where those chips are."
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
    ]

    def rows(self, after: int, limit: int) -> list[Row]:
        period = self.period
        if after >= period.until.toordinal():
            return []
        since = max(period.since, date.fromordinal(after + 1))
        days = subtotals.of_days(period.closed_days().filter(date__gte=since)[:limit])
        if not period.closed and len(days) < limit:
            days[period.open_day] = period.today
        return [
            Row(day.toordinal(), {"day": day} | _proof(journal), self.entries(day)) for day, journal in days.items()
        ]

    def totals(self) -> Values:
        return _proof(self.period.journal)

    def verdict(self, totals: Values) -> tuple[bool, str]:
        if out := totals["difference"]:
            return False, f"What the room owes and what players hold differ by {abs(out):,} chips."
        return True, f"Proved: the room owes {totals['closing']:,} chips, and each is accounted for."


def _proof(journal: JournalRange) -> Values:
    """A term is positive if it raises the liability. A reversed sale counts as chips cashed out."""
    terms = dict.fromkeys(["sold", "cashed_out", "settled", *TERMS.values()], 0)
    for (account_kind, entry_kind), (debits, credits) in journal.totals.items():
        if account_kind == Kind.CAGE and entry_kind in SETTLING:
            terms["settled"] += debits - credits
        elif account_kind == Kind.CAGE and entry_kind != Entry.Kind.OVER_SHORT:
            terms["sold"] += debits
            terms["cashed_out"] -= credits
        elif account_kind in TERMS:
            terms[TERMS[account_kind]] += debits - credits
    owed, held = journal.opening(*OWED.values()), {key: journal.closing(kind) for key, kind in OWED.items()}
    due = owed + sum(terms.values())
    proof = {"opening": owed, **terms, "closing": due, **held, "difference": sum(held.values()) - due}
    return proof | {"markers": -journal.closing(Kind.MARKER)}

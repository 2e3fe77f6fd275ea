"""What each kind of account is called in reports and exports."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier.models import Tender
from casino.ledger.models import Account
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can

from .models import ChartOfAccounts

Kind = Account.Kind
Settings = dict[str, str]


class Heading(NamedTuple):
    label: str
    beancount: str
    name: str  # in QuickBooks, until the room sets its own
    code: str  # in Xero, likewise


HEADINGS: dict[str, Heading] = {
    Kind.CAGE: Heading("Cage", "Assets:Cage", "Cage Clearing", "1090"),
    Kind.WALLET: Heading("Wallets", "Liabilities:Wallets", "Chip Liability:Wallets", "2110"),
    Kind.STACK: Heading("Chips on tables", "Liabilities:Tables", "Chip Liability:Tables", "2120"),
    Kind.PRIZE_POOL: Heading("Prize pools", "Liabilities:PrizePools", "Chip Liability:Prize Pools", "2130"),
    Kind.HOLD: Heading("Pending cash-outs", "Liabilities:CashOuts", "Chip Liability:Pending Cash-outs", "2140"),
    Kind.OPENING: Heading("Opening balances", "Equity:Opening", "Opening Balance Equity", "3090"),
    Kind.RAKE: Heading("Rake", "Income:Rake", "Rake Income", "4110"),
    Kind.FEES: Heading("Tournament fees", "Income:TournamentFees", "Tournament Fee Income", "4120"),
    Kind.PROMOTIONS: Heading("Promotions", "Expenses:Promotions", "Promotions", "6110"),
    Kind.OVERLAY: Heading("Overlays", "Expenses:Overlays", "Tournament Overlays", "6120"),
    Kind.ADJUSTMENTS: Heading("Adjustments", "Expenses:Adjustments", "Chip Adjustments", "6130"),
    Kind.OVER_SHORT: Heading("Cash over and short", "Expenses:OverShort", "Cash Over and Short", "6140"),
    Kind.MARKER: Heading("Markers", "Assets:Markers", "Markers Receivable", "1210"),
    Kind.BAD_DEBTS: Heading("Markers written off", "Expenses:BadDebts", "Bad Debts", "6150"),
    Kind.BOUNTIES: Heading("Bounties", "Liabilities:Bounties", "Chip Liability:Bounties", "2150"),
    Kind.SEASON_FUND: Heading("Season funds", "Liabilities:SeasonFunds", "Chip Liability:Season Funds", "2160"),
    Kind.COMPENSATION: Heading("Compensation", "Expenses:Compensation", "Player Compensation", "6160"),
}
# A tender goes to the cage's account unless the room gives it a clearing account of its own.
CLEARING: dict[str, str] = {tender: f"cage_{tender}" for tender in Tender.values}
LABELS: dict[str, str] = {
    Kind.CAGE: HEADINGS[Kind.CAGE].label,
    **{CLEARING[tender]: f"Cage, {label.lower()}" for tender, label in Tender.choices},
    **{kind: heading.label for kind, heading in HEADINGS.items()},
}
DATE_FORMATS = {"MM/DD/YYYY": "%m/%d/%Y", "DD/MM/YYYY": "%d/%m/%Y", "YYYY-MM-DD": "%Y-%m-%d"}
DEFAULTS: Settings = {
    "date_format": "MM/DD/YYYY",
    "tax_rate": "Tax Exempt",
    **{f"{kind}_name": heading.name for kind, heading in HEADINGS.items()},
    **{f"{kind}_code": heading.code for kind, heading in HEADINGS.items()},
    **{f"{key}_{part}": "" for key in CLEARING.values() for part in ("name", "code")},
}


def headings(unused: Collection[str]) -> dict[str, Heading]:
    return {kind: heading for kind, heading in HEADINGS.items() if kind not in unused}


def current() -> Settings:
    return DEFAULTS | (ChartOfAccounts.objects.values_list("settings", flat=True).first() or {})


@transaction.atomic
def change(*, actor: Actor, **settings: str) -> bool:
    require(actor, Can.MANAGE_SETTINGS)
    before = current()
    if (after := before | settings) != before:
        ChartOfAccounts.objects.update_or_create(pk=1, defaults={"settings": after})
        log.record(actor=actor, action=Action.ROOM_EXPORT_ACCOUNTS_CHANGED, before=before, after=after)
    return after != before

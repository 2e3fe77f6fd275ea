"""What a player won and lost in a period. It is their row of the roll-forward, so it agrees with the books."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from casino.accounting.reports import periods
from casino.accounting.reports.players import TERMS, THEIRS, RollForward
from casino.accounting.rollup import balances
from casino.ledger.models import Account, Entry

Kind = Entry.Kind
# The kinds of entry behind each figure.
PLAY: dict[str, list[str]] = {
    "Cash games": TERMS["cash_games"],
    "Tournament entries": TERMS["entries"],
    "Tournament prizes": [Kind.PRIZE],
    "Bounties": [Kind.BOUNTY],
    "Season prizes": [Kind.SEASON_PRIZE],
}
NOT_PLAY = TERMS.keys() - {"cash_games", "entries", "prizes"}
CAGE = {column.label: TERMS[column.key] for column in RollForward.columns if column.key in NOT_PLAY}


class Figure(NamedTuple):
    label: str
    chips: int


@dataclass
class Money:
    player_id: int
    period: periods.Period

    @cached_property
    def moved(self) -> Counter[str]:
        return RollForward(self.period).moved([self.player_id])[self.player_id]

    @property
    def cash(self) -> int:
        return self._sum(TERMS["cash_games"])

    @property
    def tournaments(self) -> int:
        """Prizes, with a season's, less entries and their fees."""
        return self.total - self.cash - self.bounties

    @property
    def bounties(self) -> int:
        return self.moved[Kind.BOUNTY]

    @property
    def total(self) -> int:
        return sum(each.chips for each in self.play)

    @property
    def total_worth(self) -> Decimal:
        return self.period.room.money(self.total)

    @property
    def reversed(self) -> int:
        """The chips that reversals moved, either way. Each figure is net of them."""
        theirs = (line for line in self.period.flows.reversals if line.player == self.player_id)
        return sum(abs(line.amount) for line in theirs if line.account_kind in THEIRS)

    @property
    def play(self) -> list[Figure]:
        return self._figures(PLAY)

    @property
    def cage(self) -> list[Figure]:
        """Every other change in their chips."""
        return self._figures(CAGE)

    @property
    def opening(self) -> int:
        return self.moved["before"]

    @property
    def closing(self) -> int:
        return self.moved.total()

    @property
    def places(self) -> list[Figure]:
        """Where the closing chips are. The wallet's figure is the statement's."""
        wallet, hold = self._balances[Account.Kind.WALLET], self._balances[Account.Kind.HOLD]
        others = [Figure("On tables", self.closing - wallet - hold), Figure("Waiting to be cashed out", hold)]
        return [Figure("In the wallet", wallet), *(each for each in others if each.chips)]

    @property
    def owed(self) -> int:
        return -self._balances[Account.Kind.MARKER]

    @cached_property
    def _balances(self) -> Counter[str]:
        accounts = Account.objects.filter(player=self.player_id).exclude(kind=Account.Kind.STACK)
        return Counter(dict(accounts.values_list("kind", balances.at(self.period.journal.after))))

    def _sum(self, kinds: list[str]) -> int:
        return sum(self.moved[kind] for kind in kinds)

    def _figures(self, terms: dict[str, list[str]]) -> list[Figure]:
        return [Figure(label, chips) for label, kinds in terms.items() if (chips := self._sum(kinds))]


def of(player_id: int, since: date | None = None, until: date | None = None) -> Money:
    """An end that is still to come means the open day, so that a whole year can be asked for before it is over."""
    if until and (since or until) <= until and until > periods.period().open_day:
        until = None
    return Money(player_id, periods.period(since, until))

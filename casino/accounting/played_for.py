"""The stakes by which revenue is broken down."""

from typing import NamedTuple

from gameplay.engine import Stakes, wording


class PlayedFor(NamedTuple):
    """What tells one table's or tournament's stakes from another's. Tables sort first, and the smaller stakes first."""

    is_tournament: bool = False
    entry_cost: int = 0
    limit: str = ""  # empty in days closed by 0.1.0
    small_bet: int = 0  # at fixed limit only
    big_bet: int = 0
    ante: int = 0

    @classmethod
    def at_table(cls, stakes: Stakes) -> "PlayedFor":
        small, big = (stakes.min_bet, stakes.big_bet) if stakes.betting.fixed_wagers else (0, 0)
        return cls(limit=stakes.limit, small_bet=small, big_bet=big, ante=stakes.ante)

    def in_words(self, number: wording.Number = wording.grouped) -> str:
        if self.is_tournament:
            return f"Tournament, {number(self.entry_cost)} to enter" if self.entry_cost else "Freeroll"
        if not self.limit:
            return "Not recorded"
        return wording.stakes(Stakes("", self.ante, self.small_bet, limit=self.limit, big_bet=self.big_bet), number)

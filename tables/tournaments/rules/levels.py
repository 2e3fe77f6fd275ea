"""An ante structure's levels, and how long a tournament takes under them."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from gameplay.engine import FIXED_LIMIT, Limit
from gameplay.engine.wording import Number, grouped

MAX_LEVELS = 100
MAX_ANTE = 1_000_000_000
MAX_SECONDS = 4 * 60 * 60

# Fitted to the bots' play by `python -m benchmarks.structures`.
HAND_SECONDS = 18
SHUFFLING = 0.03

FIXED_ANTES, FIXED_BETS = 0.3, 0.15  # a step at fixed limit, in antes and big bets


class Level(NamedTuple):
    ante: int
    min_bet: int  # at fixed limit, the small bet
    seconds: int
    break_seconds: int = 0  # after it
    big_bet: int = 0  # for fixed limit, where 0 is two small bets

    @property
    def row(self) -> list[int]:
        """As it is stored."""
        return list(self if self.big_bet else self[:-1])

    @property
    def bets(self) -> tuple[int, ...]:
        return (self.min_bet, self.big_bet) if self.big_bet else (self.min_bet,)

    @property
    def bets_name(self) -> str:
        return "Limits" if self.big_bet else "Minimum bet"

    def at(self, limit: Limit) -> "Level":
        """As it is played: with a big bet at fixed limit, and with none at the others."""
        return self._replace(big_bet=(self.big_bet or min(2 * self.min_bet, MAX_ANTE)) if limit.fixed_wagers else 0)


def problems(levels: Sequence[Level], write: Number = grouped) -> list[str]:
    """What is wrong with these levels. Empty if they are a valid structure."""
    if not 1 <= len(levels) <= MAX_LEVELS:
        return [f"A structure has 1 to {MAX_LEVELS} levels."]
    found = []
    for number, (before, level) in enumerate(zip([levels[0], *levels], levels, strict=False), 1):
        if not (1 <= level.ante <= MAX_ANTE and 1 <= level.min_bet <= MAX_ANTE):
            found.append(f"Level {number}: the ante and the minimum bet must be from 1 to {write(MAX_ANTE)}.")
        elif level.ante < before.ante:
            found.append(f"Level {number}: the ante falls from {write(before.ante)} to {write(level.ante)}.")
        elif level.min_bet < before.min_bet:
            found.append(
                f"Level {number}: the minimum bet falls from {write(before.min_bet)} to {write(level.min_bet)}."
            )
        elif level.big_bet and not level.min_bet <= level.big_bet <= MAX_ANTE:
            found.append(f"Level {number}: the big bet must be from the small bet to {write(MAX_ANTE)}.")
        elif (big := level.at(FIXED_LIMIT).big_bet) < (was := before.at(FIXED_LIMIT).big_bet):
            found.append(f"Level {number}: the big bet falls from {write(was)} to {write(big)}.")
        if not 1 <= level.seconds <= MAX_SECONDS:
            found.append(f"Level {number} needs a length, of {MAX_SECONDS // 3600} hours at most.")
        if not 0 <= level.break_seconds <= MAX_SECONDS:
            found.append(f"The break after level {number} can last {MAX_SECONDS // 3600} hours at most.")
    return found


def level_at(levels: Sequence[Level], number: int) -> Level:
    """Levels count from 1. Past the last, each doubles the stakes, so that every tournament ends."""
    if number <= len(levels):
        return levels[number - 1]
    last, factor = levels[-1], 2 ** min(number - len(levels), MAX_ANTE.bit_length())
    ante, min_bet, big_bet = (min(chips * factor, MAX_ANTE) for chips in (last.ante, last.min_bet, last.big_bet))
    return Level(ante, min_bet, last.seconds, big_bet=big_bet)


def estimate_seconds(levels: Sequence[Level], *, starting_stack: int, entries: int) -> int:
    """The usual time to a winner, breaks included.

    Split pots make stacks wander in steps of about an ante, so the end comes when the squares of those steps,
    taken as shares of all the chips, add up to a constant. At fixed limit the big bet sets the step.
    """
    chips, elapsed, to_go = starting_stack * max(entries, 2), 0.0, SHUFFLING
    for number in count(1):
        level = level_at(levels, number)
        step = FIXED_ANTES * level.ante + FIXED_BETS * level.big_bet if level.big_bet else level.ante
        pace = (step / chips) ** 2 / HAND_SECONDS
        if to_go <= pace * level.seconds:
            break
        to_go -= pace * level.seconds
        elapsed += level.seconds + level.break_seconds
    return round(elapsed + to_go / pace)

"""A table's terms as players say them. The table's page has the same words in js/terms.js."""

from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise

from .limits import NO_LIMIT
from .stakes import Schedule, Stakes

FEWEST = 3  # dealt in at a cash table

Number = Callable[[int | Decimal], str]  # writes one for a reader
grouped: Number = "{:,}".format


def limit(stakes: Stakes, number: Number = grouped) -> str:
    return (
        f"{number(stakes.min_bet)}/{number(stakes.big_bet)} limit"
        if stakes.betting.fixed_wagers
        else stakes.betting.name
    )


def stakes(terms: Stakes, number: Number = grouped) -> str:
    """Such as "10/20 limit, ante 2"."""
    return f"{limit(terms, number)}, ante {number(terms.ante)}"


def bets(stakes: Stakes, number: Number = grouped) -> str:
    if stakes.betting.fixed_wagers:
        return f"{number(stakes.min_bet)}, then {number(stakes.big_bet)}"
    return f"{number(stakes.min_bet)} to {'all-in' if stakes.betting is NO_LIMIT else 'the pot'}"


def fee_name(stakes: Stakes) -> str:
    return "Drop" if stakes.drops else "Rake"


def fee(stakes: Stakes, number: Number = grouped) -> str:
    """The rake or the drop, in full."""
    if stakes.drops:
        early = number(stakes.drop_before_draw) if stakes.drop_before_draw else "none"
        return f"{schedule(stakes.drops, number)}; {early} if the hand ends before the draw"
    percent = number(Decimal(stakes.rake_basis_points) / 100)
    return f"{percent}% up to {number(stakes.rake_cap)}" if stakes.rake_basis_points else "None"


def schedule(drops: Schedule, number: Number = grouped) -> str:
    """Such as "2 (3 players), 4 (4+)"."""
    if len(drops) == 1 and drops[0][0] <= FEWEST:
        return f"{number(drops[0][1])} a hand"
    spans = [_span(least, most - 1) for (least, _), (most, _) in pairwise(drops)] + [f"{drops[-1][0]}+"]
    spans[0] += " players"
    return ", ".join(f"{number(chips)} ({span})" for (_, chips), span in zip(drops, spans, strict=True))


def _span(least: int, most: int) -> str:
    return f"{least}\N{EN DASH}{most}" if most > least else str(least)

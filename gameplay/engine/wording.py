"""A table's terms as players say them. The table's page has the same words in js/terms.js."""

from itertools import pairwise

from .limits import NO_LIMIT
from .stakes import Schedule, Stakes

FEWEST = 3  # dealt in at a cash table


def limit(stakes: Stakes) -> str:
    return f"{stakes.min_bet:,}/{stakes.big_bet:,} limit" if stakes.betting.fixed_wagers else stakes.betting.name


def stakes(terms: Stakes) -> str:
    """Such as "10/20 limit, ante 2"."""
    return f"{limit(terms)}, ante {terms.ante:,}"


def bets(stakes: Stakes) -> str:
    if stakes.betting.fixed_wagers:
        return f"{stakes.min_bet:,}, then {stakes.big_bet:,}"
    return f"{stakes.min_bet:,} to {'all-in' if stakes.betting is NO_LIMIT else 'the pot'}"


def fee_name(stakes: Stakes) -> str:
    return "Drop" if stakes.drops else "Rake"


def fee(stakes: Stakes) -> str:
    """The rake or the drop, in full."""
    if stakes.drops:
        early = f"{stakes.drop_before_draw:,}" if stakes.drop_before_draw else "none"
        return f"{schedule(stakes.drops)}; {early} if the hand ends before the draw"
    return f"{stakes.rake_basis_points / 100:g}% up to {stakes.rake_cap:,}" if stakes.rake_basis_points else "None"


def schedule(drops: Schedule) -> str:
    """Such as "2 (3 players), 4 (4+)"."""
    if len(drops) == 1 and drops[0][0] <= FEWEST:
        return f"{drops[0][1]:,} a hand"
    spans = [_span(least, most - 1) for (least, _), (most, _) in pairwise(drops)] + [f"{drops[-1][0]}+"]
    spans[0] += " players"
    return ", ".join(f"{chips:,} ({span})" for (_, chips), span in zip(drops, spans, strict=True))


def _span(least: int, most: int) -> str:
    return f"{least}\N{EN DASH}{most}" if most > least else str(least)

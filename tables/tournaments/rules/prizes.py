"""Dividing a prize pool. Every division is in whole chips and adds up exactly."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil

from gameplay.engine import even_shares

WHOLE = 10_000  # basis points
MAX_PAID = 200  # places in a custom table
SMALL_FIELDS = {4: [WHOLE], 7: [6500, 3500], 20: [5000, 3000, 2000]}  # by the most entries that each serves
PAID_PERCENT = 15  # of a larger field


def divide(chips: int, weights: Sequence[int | Fraction]) -> list[int]:
    """In proportion. The odd chips go to the largest remainders, and between equals to the earlier."""
    total = sum(weights)
    parts = [divmod(chips * weight, total) for weight in weights]
    shares = [int(whole) for whole, _ in parts]
    for position in sorted(range(len(parts)), key=lambda each: -parts[each][1])[: chips - sum(shares)]:
        shares[position] += 1
    return shares


def problem(shares: object) -> str:
    """What is wrong with this payout table, in basis points. Empty if it is valid, as no table at all is."""
    if not isinstance(shares, list | tuple) or any(type(share) is not int for share in shares):
        return "Give each place's share in hundredths of a percent."
    if not shares:
        return ""
    if len(shares) > MAX_PAID:
        return f"A payout table pays at most {MAX_PAID} places."
    if min(shares) < 1:
        return "Every paid place needs a share of the pool."
    if sum(shares) != WHOLE:
        return f"The prizes add up to {sum(shares) / 100:g}% of the pool, and must make 100%."
    for place, (better, worse) in enumerate(pairwise(shares), 2):
        if worse > better:
            return f"Place {place} would win more than place {place - 1}."
    return ""


def prize_list(pool: int, entries: int, custom: Sequence[int] = ()) -> list[int]:
    """First place first. A custom table's places beyond the field are shared among the others."""
    weights = custom[: max(entries, 1)] or _standard(entries)
    return [prize for prize in divide(pool, weights) if prize]


def _standard(entries: int) -> list[int]:
    """In a larger field a quarter of the pool is shared equally, and the rest falls off as 1/place."""
    for most, shares in SMALL_FIELDS.items():
        if entries <= most:
            return shares
    curve = [10**9 // place for place in range(1, ceil(entries * PAID_PERCENT / 100) + 1)]
    base = sum(curve) // len(curve)
    return [base + 3 * part for part in curve]


def places(scores: Sequence[int | tuple[int, ...]], first: int = 1) -> list[int]:
    """The place of each stack or score, the largest being `first`. Equals share the best of the places they fill."""
    best: dict[object, int] = {}
    for place, score in enumerate(sorted(scores, reverse=True), first):
        best.setdefault(score, place)
    return [best[score] for score in scores]


def won(prizes: Sequence[int], finishers: Sequence[int]) -> list[int]:
    """The prize for each of these places, given in order. Those who tie share the prizes of the places they fill."""
    shares = []
    for place, tied in groupby(finishers):
        count = len(list(tied))
        shares += even_shares(sum(prizes[place - 1 : place - 1 + count]), count)
    return shares


def icm(prizes: Sequence[int], stacks: Sequence[int]) -> list[int]:
    """The Independent Chip Model: each next place goes to one of those left, with a chance in proportion to chips."""
    equities = [Fraction(0)] * len(stacks)
    chances = {frozenset(range(len(stacks))): Fraction(1)}  # that exactly these players are still unplaced
    for prize in prizes[: len(stacks)]:
        following: dict[frozenset[int], Fraction] = {}
        for left, chance in chances.items():
            chips = sum(stacks[player] for player in left)
            for player in left:
                wins = chance * stacks[player] / chips
                equities[player] += wins * prize
                following[left - {player}] = following.get(left - {player}, 0) + wins
        chances = following
    return divide(sum(prizes[: len(stacks)]), equities) if prizes else [0] * len(stacks)


def chop(method: str, prizes: Sequence[int], stacks: Sequence[int]) -> list[int]:
    """Divides the prizes that these players have still to win."""
    left = sum(prizes[: len(stacks)])
    match method:
        case "icm":
            return icm(prizes, stacks)
        case "chips":
            return by_chips(prizes, stacks)
        case "pro_rata":
            return divide(left, stacks)
    return even_shares(left, len(stacks))


def by_chips(prizes: Sequence[int], stacks: Sequence[int]) -> list[int]:
    """Each gets the prize for the next place, which is nothing before the money, and the rest goes by stacks."""
    count = len(stacks)
    lowest = prizes[count - 1] if in_the_money(prizes, count) else 0
    return [lowest + share for share in divide(sum(prizes[:count]) - lowest * count, stacks)]


def in_the_money(prizes: Sequence[int], remaining: int) -> bool:
    return remaining <= len(prizes)


def on_canceling(prizes: Sequence[int], stacks: Sequence[int]) -> list[int]:
    """Divides the unpaid prizes among those still in."""
    count, chips = len(stacks), sum(stacks)
    if in_the_money(prizes, count):
        return by_chips(prizes, stacks)
    return divide(sum(prizes), [chips + count * stack for stack in stacks])  # half equally, and half by chips

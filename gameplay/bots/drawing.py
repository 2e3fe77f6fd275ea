"""Which cards to throw away."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from gameplay.engine import JOKER, Card, Cards, Category, Variant, high

LOW_TO_HIGH = "A23456789TJQK"
HIGH_TO_LOW = "AKQJT98765432"


def discards(cards: Sequence[Card], variant: Variant) -> Cards:
    kept = _keep(cards, variant)
    return tuple(card for card in cards if card not in kept)


def _keep(cards: Sequence[Card], variant: Variant) -> Sequence[Card]:
    category, lows = high(cards).category, _low_cards(cards, variant.low_qualifier or 8)
    pat_low = _low_cards(cards, variant.low_qualifier or 9)
    if category >= Category.STRAIGHT or len(pat_low) == 5:
        return cards
    counts = Counter(map(_rank, cards))
    matched = [card for card in cards if counts[_rank(card)] > 1]
    if category >= Category.TWO_PAIR:
        return matched
    if len(lows) == 4:
        return lows
    if matched and _rank(matched[0]) in "AKQJ":
        return matched
    if four := _four_to_a_straight_or_flush(cards):
        return four
    if len(lows) == 3 and (not matched or len(_low_cards(cards, 5)) == 3):
        return lows
    if matched:
        return matched
    best = sorted(cards, key=lambda card: (card != JOKER, HIGH_TO_LOW.index(_rank(card))))
    if _rank(best[0]) == "A":
        return wheel_cards if len(wheel_cards := _low_cards(cards, 5)) > 1 else best[:1]
    return best[:2]


def _rank(card: Card) -> str:
    return "A" if card == JOKER else card[0]


def _low_cards(cards: Sequence[Card], top: int) -> list[Card]:
    """The joker, and one card of each rank up to `top`."""
    ranks = LOW_TO_HIGH[:top]
    return list({card if card == JOKER else card[0]: card for card in cards if _rank(card) in ranks}.values())


def _four_to_a_straight_or_flush(cards: Sequence[Card]) -> Cards:
    """A flush draw, or else four ranks that run, with the joker filling any one gap."""
    runs: Cards = ()
    for four in combinations(cards, 4):
        naturals = [card for card in four if card != JOKER]
        if len({card[1] for card in naturals}) == 1:
            return four
        ranks = {HIGH_TO_LOW.index(card[0]) for card in naturals}
        if len(ranks) == len(naturals) and max(ranks) - min(ranks) <= 3 and min(ranks) > 0:
            runs = four
    return runs

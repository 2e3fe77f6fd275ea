from django import template

from gameplay.engine import DECK, JOKER

register = template.Library()

SUITS = {"c": ("♣", "clubs"), "d": ("♦", "diamonds"), "h": ("♥", "hearts"), "s": ("♠", "spades")}


@register.filter
def faces(written: str) -> list[tuple[str, str, str]]:
    """The rank, sign and suit of each card in "As2d...", the highest first."""
    cards = sorted([written[start : start + 2] for start in range(0, len(written), 2)], key=DECK.index, reverse=True)
    return [("JK", "★", "joker") if card == JOKER else (card[0].replace("T", "10"), *SUITS[card[1]]) for card in cards]

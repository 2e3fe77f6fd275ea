"""Checks a finished hand against the deck that was committed to."""

from typing import Any

import msgspec

from casino.core.errors import FailedCheck
from gameplay.engine import Hand
from gameplay.fairness import Deck, positions_of
from gameplay.fairness.deck import Tree, tree_of
from gameplay.phh import Steps

from .recorded_hand import RecordedHand


def as_dealt(steps: Steps, deck: Deck | None) -> Hand:
    """Plays it again from its deck, which checks what no player can: every card, drawn or reshuffled, in every seat."""
    if not deck:
        raise FailedCheck("No deck was committed to.")
    if Tree(deck.key).root != deck.commitment:
        raise FailedCheck("Its deck is not the one that was committed to.")
    if deck.sealed().seal != deck.seal:
        raise FailedCheck("Its seeds are not those that were sealed.")
    if not (hand := steps.dealt_by(lambda _: deck.cards(steps.seats), deck.reshuffle)):
        raise FailedCheck("Its cards are not those that its deck and seeds give.")
    return hand


def deal_problem(recorded: RecordedHand) -> str:
    try:
        as_dealt(recorded.steps, recorded.deck)
    except FailedCheck as fault:
        return str(fault)
    return ""


def layout_of(recorded: RecordedHand) -> dict[str, Any] | None:
    """All that is needed to work the deal out again, with bytes in base64. Positions are in the order of dealing."""
    if not (deck := recorded.deck):
        return None
    *_, hand = recorded.steps
    tree = tree_of(deck.key)
    seats = {position: seat for seat in hand.players for position in positions_of(deck, hand, seat)}
    positions = [
        {"number": number, "card": tree.cards[number], "salt": tree.salts[number], "seat": seats.get(number)}
        for number in deck.positions(recorded.steps.seats)
    ]
    values = {"Key": deck.key, "Commitment": deck.commitment, "Seal": deck.seal}
    values |= {f"Seed of seat {seat}": seed for seat, seed in sorted(deck.revealed.items())}
    values |= {f"Unkept pledge of seat {seat}": pledge for seat, pledge in sorted(deck.withheld.items())}
    return {"positions": msgspec.to_builtins(positions), "named": msgspec.to_builtins(values)}

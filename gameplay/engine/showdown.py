"""Awarding the pots of a finished hand, with the reasons."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from .hand import Hand
from .pots import cut_pots, even_shares
from .ranking import High, Low, Strength, both_ways
from .stakes import WHOLE

Half = Literal["high", "low", "both", "uncontested"]


class Award(Struct, frozen=True):
    seat: int
    half: Half
    amount: int
    odd_chips: int = 0  # the part of `amount` that could not be divided evenly
    hand: str = ""
    joker: str = ""  # what it stood for


class Pot(Struct, frozen=True):
    amount: int  # before the rake or drop
    rake: int
    seats: list[int]
    awards: list[Award]
    note: str = ""
    failed: list[int] = []  # declared both, and did not win both


class Result(Struct, frozen=True):
    pots: list[Pot]
    won: dict[int, int]
    stacks: dict[int, int]
    rake: int


class Ruling(Struct, frozen=True):
    """Who takes each half of one pot. If one side is empty, the other takes all."""

    highs: list[int]
    lows: list[int]
    note: str = ""
    failed: list[int] = []


def settle(hand: Hand) -> Result:
    if not hand.over:
        raise ValueError("The hand is not over.")
    showdown = Showdown(hand)
    drew = hand.players[hand.live[0]].discards is not None  # everyone still in has drawn, or nobody has
    share, cap = hand.stakes.house_share(len(hand.players), drew)
    pots, raked = [], 0
    for amount, seats in cut_pots(hand):
        rake = min(amount * share // WHOLE, cap - raked)
        raked += rake
        pots.append(showdown.award(amount, rake, seats))
    won = dict.fromkeys(hand.players, 0)
    for pot in pots:
        for award in pot.awards:
            won[award.seat] += award.amount
    return Result(pots, won, {seat: player.stack + won[seat] for seat, player in hand.players.items()}, raked)


class Showdown:
    def __init__(self, hand: Hand) -> None:
        self.hand, self.variant = hand, hand.stakes.variant
        self.highs: dict[int, High] = {}
        self.lows: dict[int, Low] = {}
        for seat in hand.shown:
            self.highs[seat], self.lows[seat] = both_ways(hand.players[seat].cards)

    def award(self, amount: int, rake: int, seats: list[int]) -> Pot:
        chips = amount - rake
        if len(seats) == 1:
            return Pot(amount, rake, seats, [Award(seats[0], "uncontested", chips)])
        ruling = self._by_declarations(seats) if self.variant.has_declare else self._by_cards(seats)
        if ruling.highs == ruling.lows:
            awards = self._share("both", ruling.highs, chips)
        elif ruling.highs and ruling.lows:
            half, odd_chip = divmod(chips, 2)
            awards = self._share("high", ruling.highs, half, odd_chip) + self._share("low", ruling.lows, half)
        else:
            awards = self._share("high" if ruling.highs else "low", ruling.highs or ruling.lows, chips)
        return Pot(amount, rake, seats, awards, ruling.note, ruling.failed)

    def _by_cards(self, seats: list[int]) -> Ruling:
        lows = _best(self.lows, [seat for seat in seats if self.lows[seat].meets(self.variant.low_qualifier)])
        return Ruling(_best(self.highs, seats), lows, "" if lows else "No hand qualifies for low, so high takes all.")

    def _by_declarations(self, seats: list[int]) -> Ruling:
        went: dict[str | None, list[int]] = {"high": [], "low": [], "both": []}
        for seat in seats:
            went[self.hand.players[seat].declaration].append(seat)
        went_high, went_low, went_both = went.values()
        best = _best(self.highs, went_high + went_both)
        if len(best) == 1 and best == _best(self.lows, went_low + went_both):
            failed = [seat for seat in went_both if seat not in best]
            return Ruling(best, best, "Declared both and won both ways outright.", failed)
        if not went_high and not went_low:
            note = "Everyone declared both and nobody won both ways outright, so the cards speak."
            return Ruling(_best(self.highs, seats), _best(self.lows, seats), note)
        notes = ["Declaring both wins nothing without winning both ways outright."] if went_both else []
        if not went_low:
            notes.append(f"Nobody {'else ' * bool(went_both)}declared low, so high takes all.")
        if not went_high:
            notes.append(f"Nobody {'else ' * bool(went_both)}declared high, so low takes all.")
        return Ruling(_best(self.highs, went_high), _best(self.lows, went_low), " ".join(notes), went_both)

    def _share(self, half: Half, winners: list[int], chips: int, odd_chip: int = 0) -> list[Award]:
        """Winners are in order of play, so odd chips go one each from the button's left."""
        awards, even = [], chips // len(winners)
        for position, amount in enumerate(even_shares(chips + odd_chip, len(winners))):
            name, joker = self._holding(winners[position], half)
            awards.append(Award(winners[position], half, amount, amount - even, name, joker))
        return awards

    def _holding(self, seat: int, half: Half) -> tuple[str, str]:
        """The hand that won, and what its joker stood for."""
        up, down = self.highs[seat], self.lows[seat]
        if half == "high":
            return _name(up, self.highs), up.joker
        if half == "low":
            return _name(down, self.lows), down.joker
        both = f"{_name(up, self.highs)} and {_name(down, self.lows)}"
        return both, up.joker and f"{up.joker} for high and {down.joker} for low"


def _name(winner: High | Low, shown: Mapping[int, High | Low]) -> str:
    """Spells out the kickers where the name alone would not tell this hand from another."""
    for other in shown.values():
        if other.name == winner.name and other.strength != winner.strength:
            return f"{winner.name} ({winner.ranks})"
    return winner.name


def _best(hands: Mapping[int, High | Low], seats: Iterable[int]) -> list[int]:
    winners: list[int] = []
    best: Strength = ()
    for seat in seats:
        if (strength := hands[seat].strength) > best:
            winners, best = [seat], strength
        elif strength == best:
            winners.append(seat)
    return winners

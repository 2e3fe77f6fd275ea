"""Reading the table and choosing a move."""

from random import Random
from typing import Any

from gameplay.engine import VARIANTS, Call, Declare, Draw, Fold, Move, Raise

from . import odds
from .drawing import discards

View = dict[str, Any]

BLUFF = 0.12  # how often a weak hand bets when checked to, against one opponent
SLOW_PLAY = 0.12
LOOSENESS = 0.25  # antes' worth of loss that a bot will bear to see a hand through


def decide(view: View, rng: Random) -> Move:
    """A legal move, for a view that has `you.options`."""
    cards, variant = view["you"]["cards"], VARIANTS[view["hand"]["game"]]
    match view["hand"]["street"]:
        case "draw":
            return Draw(discards(cards, variant))
        case "declare":
            shares = odds.chances(cards, variant, _opponents(view)).by_declaration
            return Declare(max(shares, key=shares.__getitem__))
    opponents = _opponents(view)
    if view["hand"]["street"] == "first_bet":
        return _bet(view, odds.share_before_draw(cards, variant, opponents, rng), len(opponents), rng)
    return _bet(view, odds.share(cards, variant, opponents), len(opponents), rng)


def _opponents(view: View) -> list[odds.Opponent]:
    """Models each opponent. The more they bet, in antes or in fixed bets, the stronger their assumed hand."""
    hand, seats = view["hand"], view["seats"]
    antes = max(hand["terms"]["ante"], 1) * sum("hand" in seat for seat in seats.values())
    usual_bet = hand["terms"]["big_bet"] or antes
    threat_by_seat = {
        int(number): 1.0
        for number, seat in seats.items()
        if seat.get("hand") in ("live", "all_in") and int(number) != view["you"]["seat"]
    }
    for action in hand.get("log", {}).values():
        if action["kind"] in ("bet", "raise", "call") and action["seat"] in threat_by_seat:
            weight = 0.3 if action["kind"] == "call" else 1.2
            threat_by_seat[action["seat"]] += weight * min(action["amount"] / usual_bet, 9) ** 0.5
    return [odds.Opponent(seats[str(number)].get("drew"), threat) for number, threat in threat_by_seat.items()]


def _bet(view: View, share: float, opponents: int, rng: Random) -> Move:
    options, pot = view["you"]["options"], view["hand"]["pot"]
    call, fair_share = options["call"], 1 / (opponents + 1)
    if options.get("max_raise"):
        strong = share > fair_share + (0.22 if call else 0.08) and rng.random() > SLOW_PLAY
        hard_to_fold = call or view["hand"]["terms"]["big_bet"]  # a fixed bet is cheap to call
        bluffing = share < fair_share / 2 and rng.random() < (BLUFF / 6 if hard_to_fold else BLUFF) / opponents
        if strong or bluffing:
            return Raise(_size(view, rng))
    mine = view["seats"][str(view["you"]["seat"])].get("bet", 0) + call
    out_of_reach = sum(max(seat.get("bet", 0) - mine, 0) for seat in view["seats"].values())
    gain = share * (pot - out_of_reach + call) - call
    return Call() if not call or gain > -LOOSENESS * view["hand"]["terms"]["ante"] else Fold()


def _size(view: View, rng: Random) -> int:
    """A third to two thirds of the pot, in whole minimum bets, within the limit. A bluff looks the same."""
    options, unit = view["you"]["options"], view["hand"]["terms"]["min_bet"]
    to_match = max(seat.get("bet", 0) for seat in view["seats"].values())
    total = to_match + rng.uniform(0.3, 0.65) * (view["hand"]["pot"] + options["call"])
    return int(min(max(round(total / unit) * unit, options["min_raise"]), options["max_raise"]))

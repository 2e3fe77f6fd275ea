"""Who took the last chips of each player that a hand left with none."""

from .showdown import Result


def knockouts(result: Result) -> dict[int, list[int]]:
    """By seat: the winners of high in that player's last pot, or else all its winners, from the button's left."""
    found = {}
    for seat in [seat for seat, stack in result.stacks.items() if not stack]:
        awards = next(pot for pot in reversed(result.pots) if seat in pot.seats).awards
        others = [award for award in awards if award.seat != seat]
        found[seat] = [award.seat for award in [each for each in others if each.half == "high"] or others]
    return found

"""Cutting the chips into a main pot and side pots."""

from .hand import Hand


def cut_pots(hand: Hand) -> list[tuple[int, list[int]]]:
    """Each pot's size and the live seats that cover it, main pot first. Bets of an open round are left out."""
    totals = {seat: player.total - player.bet for seat, player in hand.players.items()}
    live = hand.live
    pots, taken = [], 0
    for level in sorted({totals[seat] for seat in live}):
        covered = sum([total if total < level else level for total in totals.values()])
        pots.append((covered - taken, [seat for seat in live if totals[seat] >= level]))
        taken = covered
    return pots


def even_shares(chips: int, winners: int) -> list[int]:
    """The odd chips go one each, in order."""
    each, spare = divmod(chips, winners)
    return [each + 1] * spare + [each] * (winners - spare)

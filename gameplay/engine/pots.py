"""Cutting the chips into a main pot and side pots."""

from .hand import Hand


def cut_pots(hand: Hand) -> list[tuple[int, list[int]]]:
    """Each pot's size and the live seats that cover it, main pot first. Bets of an open round are left out."""
    totals, live = [], {}
    for seat, player in hand.players.items():
        totals.append(total := player.total - player.bet)
        if not player.folded:
            live[seat] = total
    pots, taken = [], 0
    for level in sorted(set(live.values())):
        covered = sum([total if total < level else level for total in totals])
        pots.append((covered - taken, [seat for seat in live if live[seat] >= level]))
        taken = covered
    return pots


def even_shares(chips: int, winners: int) -> list[int]:
    """The odd chips go one each, in order."""
    each, spare = divmod(chips, winners)
    return [each + 1] * spare + [each] * (winners - spare)

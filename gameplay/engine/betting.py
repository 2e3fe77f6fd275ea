"""A betting round, at any limit. These functions work on `play`'s private copy of the hand."""

from functools import lru_cache

from msgspec.structs import replace

from .hand import Action, Hand, IllegalMove, Kind, PlayerState
from .moves import BetOptions, Call, Fold, Move, Raise


def options(hand: Hand, seat: int) -> BetOptions:
    player = hand.players[seat]
    call = _to_call(hand, player)
    if _why_no_raise(hand, seat):
        return BetOptions(call)
    least, most = _raise_range(hand, player)
    return BetOptions(call, least, most, _raised_from(hand) < hand.bet)


def act(hand: Hand, seat: int, move: Move) -> Action:
    player = hand.players[seat]
    if isinstance(move, Call):
        chips = _to_call(hand, player)
        hand.players[seat] = _put_in(player, chips, hand.bet)
        return Action(seat, "call" if chips else "check", chips)
    if isinstance(move, Fold):
        hand.players[seat] = replace(player, folded=True)
        hand.muck += player.cards
        return Action(seat, "fold")
    if isinstance(move, Raise):
        return _raise_to(hand, seat, move.to)
    raise IllegalMove("This is a betting round: check, call, bet, raise or fold.")


def _raise_to(hand: Hand, seat: int, total: int) -> Action:
    if reason := _why_no_raise(hand, seat):
        raise IllegalMove(reason)
    kind: Kind = "raise" if hand.bet else "bet"
    player, wager = hand.players[seat], "raise is to" if hand.bet else "bet is"
    least, most = _raise_range(hand, player)
    if total < least:
        raise IllegalMove(f"The smallest {wager} {least}.")
    if total > most == player.bet + player.stack:
        raise IllegalMove(f"You cannot {kind} more than your chips: all-in is {most}.")
    if total > most:
        raise IllegalMove(f"At {hand.stakes.betting.name.lower()} the largest {wager} {most}.")
    if not hand.stakes.betting.fixed_wagers:
        hand.full_raise = max(hand.full_raise, total - hand.bet)
    elif 2 * (total - _raised_from(hand)) >= hand.full_raise:
        hand.full_wagers += (total,)
    hand.bet = total
    hand.players[seat] = _put_in(player, total - player.bet, total)
    return Action(seat, kind, total)


def next_to_act(hand: Hand, after: int) -> tuple[int, ...]:
    """The first player left of `after` who owes a decision, if the round is still open."""
    players, bet = hand.players, hand.bet
    for seat in _clockwise(after, *players):
        player = players[seat]
        if player.faced != bet and player.stack and not player.folded:
            return (seat,) if player.bet < bet or _has_opponent(hand, seat) else ()
    return ()


def close_round(hand: Hand) -> None:
    """Sweeps the bets into the middle and gives back what nobody matched."""
    players, most, second, leader = hand.players, 0, 0, 0
    for seat, player in players.items():
        players[seat] = replace(player, bet=0, faced=None)
        if player.total > most:
            most, second, leader = player.total, most, seat
        elif player.total > second:
            second = player.total
    if uncalled := most - second:
        players[leader] = replace(players[leader], stack=players[leader].stack + uncalled, total=second)
        hand.returned = (leader, uncalled)
    hand.bet, hand.full_raise, hand.full_wagers = 0, hand.stakes.big_bet or hand.stakes.min_bet, ()


@lru_cache(maxsize=8192)  # eight seats have about 4,600 of these
def _clockwise(after: int, *seats: int) -> tuple[int, ...]:
    start = seats.index(after) + 1
    return seats[start:] + seats[:start]


def _to_call(hand: Hand, player: PlayerState) -> int:
    return owed if (owed := hand.bet - player.bet) < player.stack else player.stack


def _raised_from(hand: Hand) -> int:
    """The total to which a raise adds: the bet, or at fixed limit the last full wager."""
    return max(hand.full_wagers, default=0) if hand.stakes.betting.fixed_wagers else hand.bet


def _raise_range(hand: Hand, player: PlayerState) -> tuple[int, int]:
    limit = hand.stakes.betting
    all_in = most = player.bet + player.stack
    least = _raised_from(hand) + hand.full_raise
    if limit.fixed_wagers:
        most = least
    elif limit.up_to_the_pot:
        most = max(least, hand.bet + hand.pot + _to_call(hand, player))
    return least if least < all_in else all_in, most if most < all_in else all_in


def _is_reopened(hand: Hand, faced: int) -> bool:
    """For a player who left the bet at `faced`."""
    return _raised_from(hand) > faced if hand.stakes.betting.fixed_wagers else hand.bet - faced >= hand.full_raise


def _why_no_raise(hand: Hand, seat: int) -> str | None:
    player = hand.players[seat]
    if player.bet + player.stack <= hand.bet:
        return "You have too few chips to raise. You may call or fold."
    if hand.capped:
        return "The betting is capped for this round. You may call or fold."
    if player.faced is not None and not _is_reopened(hand, player.faced):
        return "The bet has not risen by a full raise since you acted. You may call or fold."
    return None if _has_opponent(hand, seat) else "No opponent has the chips to meet a raise. You may call or fold."


def _has_opponent(hand: Hand, seat: int) -> bool:
    """Whether anyone else has the chips to meet a raise."""
    for other, opponent in hand.players.items():
        if other != seat and not opponent.folded and opponent.bet + opponent.stack > hand.bet:
            return True
    return False


def _put_in(player: PlayerState, chips: int, bet: int) -> PlayerState:
    return replace(player, stack=player.stack - chips, total=player.total + chips, bet=player.bet + chips, faced=bet)

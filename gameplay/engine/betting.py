"""A betting round, at any limit. These functions work on `play`'s private copy of the hand."""

from msgspec.structs import replace

from .hand import Action, Hand, IllegalMove, Kind
from .moves import BetOptions


def options(hand: Hand, seat: int) -> BetOptions:
    call = _to_call(hand, seat)
    if _why_no_raise(hand, seat):
        return BetOptions(call)
    return BetOptions(call, *_raise_range(hand, seat), completes=_raised_from(hand) < hand.bet)


def fold(hand: Hand, seat: int) -> Action:
    player = hand.players[seat] = replace(hand.players[seat], folded=True)
    hand.muck += player.cards
    return Action(seat, "fold")


def call(hand: Hand, seat: int) -> Action:
    chips = _to_call(hand, seat)
    _put_in(hand, seat, chips)
    return Action(seat, "call" if chips else "check", chips)


def raise_to(hand: Hand, seat: int, total: int) -> Action:
    if reason := _why_no_raise(hand, seat):
        raise IllegalMove(reason)
    kind: Kind = "raise" if hand.bet else "bet"
    least, most = _raise_range(hand, seat)
    player, wager = hand.players[seat], "raise is to" if hand.bet else "bet is"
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
    _put_in(hand, seat, total - player.bet)
    return Action(seat, kind, total)


def next_to_act(hand: Hand, after: int) -> tuple[int, ...]:
    """The first player left of `after` who owes a decision, if the round is still open."""
    players, bet = hand.players, hand.bet
    seats = [*players, *players]
    for seat in seats[seats.index(after) + 1 :]:
        player = players[seat]
        if player.faced != bet and player.stack and not player.folded:
            return (seat,) if player.bet < bet or _has_opponent(hand, seat) else ()
    return ()


def close_round(hand: Hand) -> None:
    """Sweeps the bets into the middle and gives back what nobody matched."""
    players = hand.players = {seat: replace(player, bet=0, faced=None) for seat, player in hand.players.items()}
    hand.bet, hand.full_raise, hand.full_wagers = 0, hand.stakes.big_bet or hand.stakes.min_bet, ()
    (second, _), (most, seat) = sorted([(player.total, seat) for seat, player in players.items()])[-2:]
    if uncalled := most - second:
        players[seat] = replace(players[seat], stack=players[seat].stack + uncalled, total=second)
        hand.returned = (seat, uncalled)


def _to_call(hand: Hand, seat: int) -> int:
    player = hand.players[seat]
    return owed if (owed := hand.bet - player.bet) < player.stack else player.stack


def _raised_from(hand: Hand) -> int:
    """The total to which a raise adds: the bet, or at fixed limit the last full wager."""
    return max(hand.full_wagers, default=0) if hand.stakes.betting.fixed_wagers else hand.bet


def _raise_range(hand: Hand, seat: int) -> tuple[int, int]:
    player, limit = hand.players[seat], hand.stakes.betting
    all_in = most = player.bet + player.stack
    least = _raised_from(hand) + hand.full_raise
    if limit.fixed_wagers:
        most = least
    elif limit.up_to_the_pot:
        most = max(least, hand.bet + hand.pot + _to_call(hand, seat))
    return min(least, all_in), min(most, all_in)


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


def _put_in(hand: Hand, seat: int, chips: int) -> None:
    player = hand.players[seat]
    hand.players[seat] = replace(
        player, stack=player.stack - chips, total=player.total + chips, bet=player.bet + chips, faced=hand.bet
    )

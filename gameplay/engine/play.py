"""The course of a hand, from the antes to the showdown."""

from collections.abc import Mapping

from msgspec.structs import replace

from . import betting, drawing
from .cards import DECK, Shuffle
from .hand import Action, Hand, IllegalMove, PlayerState, Street
from .moves import Call, Declare, DeclareOptions, Draw, Fold, Move, Options, Raise
from .ranking import low
from .stakes import Stakes

MAX_PLAYERS = 8
DECLARATIONS = DeclareOptions(("high", "low", "both"))
FIRST_BET, DRAW, SECOND_BET, DECLARE, OVER = Street  # a name is read many times faster than an enum's member
BETTING = (FIRST_BET, SECOND_BET)


def deal(stakes: Stakes, stacks: Mapping[int, int], shuffle: Shuffle) -> Hand:
    """Takes the antes and deals. `stacks` is by seat, in order of play."""
    if not 2 <= len(stacks) <= MAX_PLAYERS:
        raise IllegalMove(f"A hand needs 2 to {MAX_PLAYERS} players.")
    if min(stacks.values()) < 1:
        raise IllegalMove("A player needs chips to be dealt in.")
    deck = tuple(shuffle(DECK))
    players = {}
    for position, (seat, stack) in enumerate(stacks.items()):
        ante = min(stakes.ante, stack)
        players[seat] = PlayerState(deck[5 * position : 5 * position + 5], stack - ante, ante)
    hand = Hand(stakes, players, stub=deck[5 * len(players) :], full_raise=stakes.min_bet)
    hand.to_act = _to_act(hand, hand.button) or _next_round(hand)
    return hand


def options(hand: Hand, seat: int) -> Options | None:
    """What `act` will accept from this seat."""
    if seat not in hand.to_act:
        return None
    if hand.street in BETTING:
        return betting.options(hand, seat)
    return drawing.options(hand, seat) if hand.street is DRAW else DECLARATIONS


def act(hand: Hand, seat: int, move: Move, shuffle: Shuffle) -> Hand:
    """The hand after the move. `shuffle` is called only if the stub runs out."""
    if seat not in hand.to_act:
        raise IllegalMove(_why_not_to_act(hand, seat))
    hand = replace(hand, players=hand.players.copy())
    hand.log += (_apply(hand, seat, move, shuffle),)
    if hand.street is not DECLARE:
        hand.turn += 1
    hand.to_act = _to_act(hand, seat) or _next_round(hand)
    return hand


def out_of_time(hand: Hand, seat: int) -> Move:
    if hand.street in BETTING:
        return Fold() if betting.options(hand, seat).call else Call()
    if hand.street is DRAW:
        return Draw()
    return Declare("low" if low(hand.players[seat].cards).eight_or_better else "high")


def _apply(hand: Hand, seat: int, move: Move, shuffle: Shuffle) -> Action:
    if hand.street in BETTING:
        if isinstance(move, Call):
            return betting.call(hand, seat)
        if isinstance(move, Fold):
            return betting.fold(hand, seat)
        if isinstance(move, Raise):
            return betting.raise_to(hand, seat, move.to)
        raise IllegalMove("This is a betting round: check, call, bet, raise or fold.")
    if hand.street is DRAW:
        if isinstance(move, Draw):
            return drawing.draw(hand, seat, move.discards, shuffle)
        raise IllegalMove("This is the draw: discard or stand pat.")
    if isinstance(move, Declare) and move.choice in DECLARATIONS.declare:
        hand.players[seat] = replace(hand.players[seat], declaration=move.choice)
        return Action(seat, "declare")
    raise IllegalMove("It is time to declare high, low or both.")


def _next_round(hand: Hand) -> tuple[int, ...]:
    """Moves on to the next street on which anyone has to act, and returns who. Nobody does once the hand is over."""
    if hand.street in BETTING:
        betting.close_round(hand)
    hand.street = _next_street(hand)
    return () if hand.street is OVER else _to_act(hand, hand.button) or _next_round(hand)


def _to_act(hand: Hand, after: int) -> tuple[int, ...]:
    if hand.street in BETTING:
        return betting.next_to_act(hand, after)
    if hand.street is DRAW:
        return drawing.next_to_act(hand)
    return tuple([seat for seat in hand.live if not hand.players[seat].declaration])


def _next_street(hand: Hand) -> Street:
    if len(hand.live) == 1:
        return OVER
    if hand.street is FIRST_BET:
        return DRAW
    if hand.street is DRAW:
        return SECOND_BET
    if hand.street is SECOND_BET and hand.stakes.variant.has_declare:
        return DECLARE
    return OVER


def _why_not_to_act(hand: Hand, seat: int) -> str:
    player = hand.players.get(seat)
    if hand.over:
        return "The hand is over."
    if player is None:
        return "You are not in this hand."
    if player.folded:
        return "You have folded."
    if player.declaration:
        return "You have declared, and a declaration is final."
    return "It is not your turn."

"""The course of a hand, from the antes to the showdown."""

from collections.abc import Mapping

from msgspec.structs import replace

from . import betting, drawing
from .cards import DECK, Shuffle
from .hand import Action, Hand, IllegalMove, PlayerState, Street
from .moves import Call, Declare, DeclareOptions, Draw, Fold, Move, Options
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
    players, dealt = {}, 0
    for seat, stack in stacks.items():
        ante = stakes.ante if stakes.ante < stack else stack
        players[seat] = PlayerState(deck[dealt : dealt + 5], stack - ante, ante)
        dealt += 5
    hand = Hand(stakes, players, stub=deck[dealt:], full_raise=stakes.min_bet)
    hand.to_act = _first_to_act(hand) or _next_round(hand)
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
    if hand.street in BETTING:
        action = betting.act(hand, seat, move)
        to_act = betting.next_to_act(hand, seat)
    elif hand.street is DRAW:
        action = drawing.act(hand, seat, move, shuffle)
        to_act = drawing.next_to_act(hand)
    else:
        action = _declare(hand, seat, move)
        to_act = tuple([other for other in hand.to_act if other != seat])
    hand.log += (action,)
    if hand.street is not DECLARE:
        hand.turn += 1
    hand.to_act = to_act or _next_round(hand)
    return hand


def out_of_time(hand: Hand, seat: int) -> Move:
    if hand.street in BETTING:
        return Fold() if betting.options(hand, seat).call else Call()
    if hand.street is DRAW:
        return Draw()
    return Declare("low" if low(hand.players[seat].cards).eight_or_better else "high")


def _declare(hand: Hand, seat: int, move: Move) -> Action:
    if isinstance(move, Declare) and move.choice in DECLARATIONS.declare:
        hand.players[seat] = replace(hand.players[seat], declaration=move.choice)
        return Action(seat, "declare")
    raise IllegalMove("It is time to declare high, low or both.")


def _next_round(hand: Hand) -> tuple[int, ...]:
    """Moves on to the next street on which anyone has to act, and returns who. Nobody does once the hand is over."""
    if hand.street in BETTING:
        betting.close_round(hand)
    hand.street = _next_street(hand)
    return () if hand.street is OVER else _first_to_act(hand) or _next_round(hand)


def _first_to_act(hand: Hand) -> tuple[int, ...]:
    if hand.street in BETTING:
        return betting.next_to_act(hand, hand.button)
    return drawing.next_to_act(hand) if hand.street is DRAW else tuple(hand.live)


def _next_street(hand: Hand) -> Street:
    if hand.street is DRAW:
        return SECOND_BET
    if len(hand.live) == 1:
        return OVER
    if hand.street is FIRST_BET:
        return DRAW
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

"""How a request stands, in words for its player and for the staff."""

from casino.cashier.services.receipts import in_words
from casino.core import formats
from casino.ledger.models import Entry
from casino.room.page_urls import TABLE_PAGE, address
from tables.tournaments.models import Purchase

from .models import ChipRequest, Obstacle

Status = ChipRequest.Status

OBSTACLES: dict[str, tuple[str, str]] = {  # for the player, and for staff
    Obstacle.HAD_CHIPS: ("You have had chips another way since.", "{} has had chips another way since asking."),
    Obstacle.RESTRICTED: ("You may not play now.", "{} is now on a break, or may not play."),
    Obstacle.TABLE_CLOSED: ("The table has closed.", "The table has closed since {} asked."),
    Obstacle.REGISTRATION_CLOSED: ("Registration has closed.", "Registration has closed since {} asked."),
    Obstacle.LEFT: ("You have left the table.", "{} has left the table since asking."),
    Obstacle.OUT: ("You are out of the tournament.", "{} has gone out of the tournament since asking."),
    Obstacle.BOUGHT_IN: ("You have bought in without it.", "{} has bought in since asking."),
    Obstacle.LAPSED: ("Nobody answered in time, but you can ask again.", "That request has lapsed. {} can ask again."),
}
PURCHASES: dict[str, tuple[str, str, str]] = {  # what it is for, and what was done: for the player, and for staff
    Purchase.Kind.ENTRY: ("to enter", "You were entered in", "was entered"),
    Purchase.Kind.REBUY: ("for a rebuy in", "You had a rebuy in", "had a rebuy"),
    Purchase.Kind.ADD_ON: ("for the add-on in", "You had the add-on in", "had the add-on"),
}


def purpose(request: ChipRequest) -> str:
    if request.tournament:
        return f"{PURCHASES[request.purchase][0]} {request.tournament.name}"
    return f"to {'sit' if request.seat else 'top up'} at {request.table}"


def link(request: ChipRequest) -> str:
    return request.tournament.get_absolute_url() if request.tournament else address(TABLE_PAGE, request.table_id or 0)


def for_player(request: ChipRequest) -> tuple[str, str]:
    """A heading, and the rest."""
    chips = in_words(request.chips)
    if request.receipt:
        got = f"You got {chips} on credit" if request.receipt.kind == Entry.Kind.MARKER else f"You bought {chips}"
        return got, _bought(request)
    if request.status != Status.OPEN:
        return f"Your request for {chips} was {request.status}", "No chips were issued."
    if request.is_waiting:
        return f"You have asked for {chips}", f"They will be used {purpose(request)}."
    return f"Your request for {chips} is closed", f"{OBSTACLES[request.obstacle][0]} Nothing was issued for it."


def why_closed(request: ChipRequest) -> str:
    """For staff, of a request that has met an obstacle."""
    return f"{OBSTACLES[request.obstacle][1].format(request.player)} No chips were issued."


def _bought(request: ChipRequest) -> str:
    if request.refusal:
        return f"They went to your wallet, and could not be used {purpose(request)}. {request.refusal}"
    if request.tournament:
        return f"{PURCHASES[request.purchase][1]} {request.tournament.name}."
    if not request.seat:
        return f"Your stack at {request.table} was topped up with {formats.number(request.amount)}."
    moved = f"Seat {request.seat} had gone. " if request.seat_given != request.seat else ""
    return f"{moved}You were given seat {request.seat_given} at {request.table}, with {formats.number(request.amount)}."


def for_staff(request: ChipRequest) -> str:
    """Of a request that was granted."""
    assert request.receipt
    how = (
        "on credit"
        if request.receipt.kind == Entry.Kind.MARKER
        else f"for {request.receipt.get_tender_display().lower()}"
    )
    issued = f"{request.player} got {in_words(request.chips)} {how}, on receipt {request.receipt.number}"
    if request.refusal:
        return f"{issued}. They went to the wallet, and could not be used {purpose(request)}."
    done = PURCHASES[request.purchase][2] if request.tournament else "was seated" if request.seat else "topped up"
    return f"{issued}, and {done}."

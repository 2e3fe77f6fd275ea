"""Reads and writes the messages of docs/protocol.md. The commands that the dealer answers are in its package."""

from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from websockets.frames import Frame, Opcode

from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from gameplay.dealer.commands import Call, Command, Count, Declare, Draw, Fold, Id, Raise, SendSeeds

MAX_COMMAND_BYTES = 1024
MAX_PAGE_COMMAND_BYTES = 16 * 1024  # a feed's address holds whatever was searched for
MAX_FRAME_BYTES = 64 * 1024


class Close(IntEnum):
    TRY_LATER = 1013
    SIGNED_OUT = 4401
    OUT_OF_DATE = 4403
    NO_TABLE = 4404
    TOO_SLOW = 4408
    TOO_MUCH = 4429


class SeatCommand(Command, kw_only=True):
    n: Count | None = None  # of the view that the player had


class PurchaseCommand(SeatCommand, kw_only=True):
    amount: Count
    shown: Terms | None = None  # the table's stakes, as the player saw them


class Sit(PurchaseCommand, tag="sit"):
    seat: Count


class TopUp(PurchaseCommand, tag="top_up"):
    pass


class SitOut(SeatCommand, tag="sit_out"):
    pass


class ComeBack(SeatCommand, tag="come_back"):
    shown: Terms | None = None  # the terms that the player accepts


class Leave(SeatCommand, tag="leave"):
    pass


class JoinWaitlist(SeatCommand, tag="join_waitlist"):
    pass


class LeaveWaitlist(SeatCommand, tag="leave_waitlist"):
    pass


class Quote(Command, tag="quote"):
    pass


class Coach(Command, tag="coach"):
    cards: tuple[str, ...]


class Sync(Command, tag="sync"):
    pass


class Ping(Command, tag="ping"):
    cost = 1


class Watch(Command, tag="watch"):
    """All that the socket wants from now on, besides its table."""

    news: Annotated[frozenset[str], Meta(max_length=40)] = frozenset()
    feeds: Annotated[frozenset[str], Meta(max_length=8)] = frozenset()
    player: Count | None = None  # whom the page was made for


class ChatCommand(Command):
    pass


class Chat(ChatCommand, tag="chat"):
    pass


class Say(ChatCommand, tag="say"):
    text: str


class Mute(ChatCommand, tag="mute"):
    name: Annotated[str, Meta(pattern=r"\A[ -~]{1,40}\Z")]
    muted: bool = True


class Identified(Struct):
    id: Id


_commands: msgspec.json.Decoder[Command] = msgspec.json.Decoder(
    Fold
    | Call
    | Raise
    | Draw
    | Declare
    | SendSeeds
    | Sit
    | TopUp
    | SitOut
    | ComeBack
    | Leave
    | JoinWaitlist
    | LeaveWaitlist
    | Quote
    | Coach
    | Sync
    | Ping
    | Watch
    | Chat
    | Say
    | Mute
)
_encode = msgspec.json.Encoder().encode


def read(text: str | None, most: int = MAX_COMMAND_BYTES) -> Command:
    if text is None:
        raise Refused("Send commands as text, not binary.", code="malformed")
    if len(data := text.encode()) > most:
        raise Refused(f"A command is at most {most:,} bytes.", code="too_large")
    try:
        return _commands.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused(f"That is not a command: {error}.", code="malformed") from None


def read_id(text: str | None) -> str | None:
    """The id of a command that may be faulty otherwise."""
    try:
        return msgspec.json.decode(text or "", type=Identified).id
    except (msgspec.DecodeError, RecursionError):
        return None


def write(message: Any) -> bytes:
    """As a WebSocket's frame, which suits any socket, since the room declines compression."""
    text = _encode(message)
    return _frame_header(len(text)) + text


@lru_cache(maxsize=4096)
def _frame_header(length: int) -> bytes:
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[:-length]

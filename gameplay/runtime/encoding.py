"""A table's state as encrypted bytes, for its row and for other processes."""

import msgspec

from casino.core import encryption
from gameplay.dealer.state import TableState

PURPOSE = b"table state"

_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(TableState).decode


def encode(state: TableState) -> bytes:
    """Padded, since "low" is a letter shorter than "high" and "both" and the length would give it away."""
    lows = sum([player.declaration == "low" for player in state.hand.players.values()]) if state.hand else 0
    return encryption.encrypt(bytes(lows) + _pack(state), PURPOSE)


def decode(data: bytes | memoryview) -> TableState:
    """Raises `DecodeError` for a damaged state, and `MissingKey` for one that another key would read."""
    try:
        return _unpack(encryption.decrypt(bytes(data), PURPOSE).lstrip(b"\0"))
    except encryption.Damaged as error:
        raise msgspec.DecodeError(str(error)) from None

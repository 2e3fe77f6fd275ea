"""Hand records in the Poker Hand History format: writing them, reading them and playing them again."""

from .record import BadRecord, Record, read, tables_in
from .replayer import Replay, replay
from .steps import Steps
from .story import tell
from .writer import write

__all__ = ["BadRecord", "Record", "Replay", "Steps", "read", "replay", "tables_in", "tell", "write"]

"""Hand records in the Poker Hand History format: writing them, reading them and playing them again."""

from .files import hands_in, tables_in
from .narration import tell
from .record import BadRecord, Record, read
from .replayer import Replay, replay
from .steps import Steps
from .writer import AFTER_STAKES, HAS_DROP, write

__all__ = [
    "AFTER_STAKES",
    "HAS_DROP",
    "BadRecord",
    "Record",
    "Replay",
    "Steps",
    "hands_in",
    "read",
    "replay",
    "tables_in",
    "tell",
    "write",
]

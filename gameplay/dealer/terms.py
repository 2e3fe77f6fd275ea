"""The terms that a seated player has agreed to, and which changes they must accept before they are dealt in again."""

from collections.abc import Mapping

import msgspec

from gameplay.engine import MAX_PLAYERS, Stakes

NAMES = Stakes.__struct_fields__  # a table's row, its `Setup` and a series' settings have a field for each


def terms_of(table: object) -> Stakes:
    """The next hand's, from a table's row or its `Setup`, or from a mapping of their fields."""
    values = [table[name] if isinstance(table, Mapping) else getattr(table, name) for name in NAMES]
    return msgspec.convert(values, Stakes)


def needs_accepting(agreed: Stakes | None, offered: Stakes) -> bool:
    """Whether it is another game, or one in which some hand could cost more. A new term needs its rule here."""
    return agreed is not None and (
        (offered.game, offered.limit) != (agreed.game, agreed.limit)
        or offered.ante > agreed.ante
        or offered.min_bet > agreed.min_bet
        or offered.big_bet > agreed.big_bet
        or _house_takes_more(agreed, offered)
    )


def _house_takes_more(agreed: Stakes, offered: Stakes) -> bool:
    """A higher share takes more from small pots, and a higher cap from large ones."""
    hands = [(players, drew) for players in range(MAX_PLAYERS + 1) for drew in (False, True)]
    for hand in hands:
        (old_share, old_cap), (share, cap) = agreed.house_share(*hand), offered.house_share(*hand)
        if share and cap and (share > old_share or cap > old_cap):
            return True
    return False

"""The terms that a seated player has agreed to, and which changes they must accept before they are dealt in again."""

from gameplay.engine import Stakes

NAMES = Stakes.__struct_fields__  # a table's row and its `Setup` have a field for each


def terms_of(table: object) -> Stakes:
    """The next hand's, from a table's row or its `Setup`."""
    return Stakes(*[getattr(table, name) for name in NAMES])


def needs_accepting(agreed: Stakes | None, offered: Stakes) -> bool:
    """Whether it is another game, or one in which some hand could cost more. A new term needs its rule here."""
    return agreed is not None and (
        offered.game != agreed.game
        or offered.ante > agreed.ante
        or offered.min_bet > agreed.min_bet
        or _rakes_more(agreed, offered)
    )


def _rakes_more(agreed: Stakes, offered: Stakes) -> bool:
    """A higher share takes more from small pots, and a higher cap from large ones."""
    higher = offered.rake_basis_points > agreed.rake_basis_points or offered.rake_cap > agreed.rake_cap
    return higher and offered.rake_basis_points > 0

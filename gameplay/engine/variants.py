"""The games that the room deals. Everything that differs between them is here, and the rest reads it.

How much may be bet is no part of a variant: that belongs to a hand's `Stakes`.
"""

from msgspec import Struct


class Variant(Struct, frozen=True, kw_only=True, cache_hash=True):
    code: str  # stored and sent as `game`
    name: str
    short_name: str
    phh_code: str  # in a hand record it follows the letter for the limit
    low_qualifier: int | None  # the highest card that a low may have when the cards speak
    has_declare: bool
    summary: str  # for choosing a game
    description: str  # of how the pot is split


CALIFORNIA = Variant(
    code="california",
    name="California High/Low Split",
    short_name="California",
    phh_code="5DHL",
    low_qualifier=8,
    has_declare=False,
    summary="Cards speak. A low must be eight or better.",
    description="Cards speak: the best high and the best low split the pot. A low needs five different ranks, "
    "none above eight. Without one, high takes all.",
)
DECLARE = Variant(
    code="declare",
    name="High/Low with Declare",
    short_name="Declare",
    phh_code="5DHLD",
    low_qualifier=None,
    has_declare=True,
    summary="Players secretly declare high, low or both.",
    description="Before the showdown everyone secretly declares high, low or both, and contests only that half. "
    "Any low counts. Declare both and you must win both outright, or you win nothing.",
)

VARIANTS = {variant.code: variant for variant in (CALIFORNIA, DECLARE)}

"""How much may be bet. `betting` reads these to tell what is legal."""

from msgspec import Struct


class Limit(Struct, frozen=True, kw_only=True, cache_hash=True):
    code: str  # stored and sent as `limit`
    name: str
    phh_letter: str  # begins a hand record's variant
    summary: str  # for choosing a limit
    description: str  # of what may be bet
    buy_in_bets: tuple[int, int] = (40, 200)  # the usual least and most, in the bets of the second round
    up_to_the_pot: bool = False
    fixed_wagers: int = 0  # the most full wagers in a round, each of one fixed bet; 0 where the sizes are free


NO_LIMIT = Limit(
    code="no_limit",
    name="No limit",
    phh_letter="N",
    summary="Bet up to all your chips.",
    description="No limit: you may bet or raise any amount, from the minimum to all your chips.",
)
POT_LIMIT = Limit(
    code="pot_limit",
    name="Pot limit",
    phh_letter="P",
    summary="Bet up to the pot.",
    description="Pot limit: the largest raise adds what the pot would hold after your call.",
    up_to_the_pot=True,
)
FIXED_LIMIT = Limit(
    code="fixed_limit",
    name="Fixed limit",
    phh_letter="F",
    summary="Each round has one size of bet.",
    description="Fixed limit: each bet or raise is one small bet before the draw, and one big bet after it. "
    "A bet and four raises cap a round.",
    buy_in_bets=(10, 50),
    fixed_wagers=5,
)

LIMITS = {limit.code: limit for limit in (NO_LIMIT, POT_LIMIT, FIXED_LIMIT)}

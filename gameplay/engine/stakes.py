"""The terms on which a hand is played. They are stored as arrays of these fields: add new ones last, with defaults."""

from msgspec import Struct

from .limits import LIMITS, NO_LIMIT, Limit
from .variants import VARIANTS, Variant

WHOLE = 10_000  # basis points

Schedule = tuple[tuple[int, int], ...]  # from the fewest up: with at least this many dealt in, this many chips


class Stakes(Struct, frozen=True, array_like=True, gc=False):
    game: str  # a variant's code
    ante: int
    min_bet: int  # at fixed limit, the small bet
    rake_basis_points: int = 0
    rake_cap: int = 0
    limit: str = NO_LIMIT.code
    big_bet: int = 0  # at fixed limit only
    drops: Schedule = ()  # in place of a rake
    drop_before_draw: int = 0

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.game]

    @property
    def betting(self) -> Limit:
        return LIMITS[self.limit]

    def drop_for(self, players: int, drew: bool = True) -> int:
        chips = next((chips for least, chips in reversed(self.drops) if least <= players), 0)
        return chips if drew else min(chips, self.drop_before_draw)

    def house_share(self, players: int, drew: bool) -> tuple[int, int]:
        """The basis points that the house takes of each pot, and the most that it takes of them all."""
        if self.drops:
            return WHOLE, self.drop_for(players, drew)
        return self.rake_basis_points, self.rake_cap if drew else 0

    def drop_fault(self) -> str | None:
        """Why the rules do not allow this drop."""
        if self.drops and self.rake_basis_points:
            return "A drop is in place of a rake, so there cannot be both."
        for players, chips in self.drops:
            if chips >= (antes := players * self.ante) and chips:
                return f"The drop for {players} players must be less than their antes, which come to {antes}."
        if self.drop_before_draw > (least := min((chips for _, chips in self.drops if chips), default=0)):
            return f"The drop before the draw cannot be more than the full drop, which is {least}."
        return None

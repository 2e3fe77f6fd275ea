"""Reading a record's fields, and checking that they describe a table of ours."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from casino.core.errors import Refused
from gameplay.engine import LIMITS, MAX_PLAYERS, VARIANTS, Stakes

GAMES = {  # by a record's `variant`
    limit.phh_letter + variant.phh_code: (variant, limit) for limit in LIMITS.values() for variant in VARIANTS.values()
}
MAX_ACTIONS = 10_000
MAX_CHIPS = 2**63 - 1  # TOML's largest integer

Chips = Annotated[int, Meta(ge=0, le=MAX_CHIPS)]
Positive = Annotated[int, Meta(ge=1, le=MAX_CHIPS)]


class BadRecord(Refused):
    """Says why a record cannot be used."""


class VariantField(Struct):
    """Read first, because the variant decides which other fields a record has."""

    variant: str


class Record(Struct, frozen=True):
    """Each list but `actions` is in order of play."""

    variant: str
    antes: list[Chips]
    starting_stacks: list[Positive]
    actions: Annotated[list[str], Meta(max_length=MAX_ACTIONS)]
    min_bet: Positive | None = None
    small_bet: Positive | None = None
    big_bet: Positive | None = None
    blinds_or_straddles: list[Chips] = []
    ante_trimming_status: bool = True
    table: str | Chips | None = None
    hand: str | Chips | None = None
    seats: list[Chips] | None = None
    players: list[str] | None = None
    finishing_stacks: list[Chips] | None = None
    winnings: list[Chips] | None = None
    title: str = field(default="", name="_title")
    rake_basis_points: Annotated[int, Meta(ge=0, le=10_000)] = field(default=0, name="_rake_basis_points")
    rake_cap: Chips | None = field(default=None, name="_rake_cap")
    drop: Chips = field(default=0, name="_drop")
    drop_before_draw: Chips = field(default=0, name="_drop_before_draw")
    rake: Chips | None = field(default=None, name="_rake")
    illegal_action: Positive | None = field(default=None, name="_illegal_action")

    def __post_init__(self) -> None:
        count = len(self.starting_stacks)
        if not 2 <= count <= MAX_PLAYERS:
            raise BadRecord(f"A hand needs 2 to {MAX_PLAYERS} players, and `starting_stacks` has {count}.")
        for name in ("antes", "seats", "players", "finishing_stacks", "winnings"):
            if (values := getattr(self, name)) is not None and len(values) != count:
                raise BadRecord(f"`{name}` must have one entry for each of the {count} players, not {len(values)}.")
        if self.seats and len(set(self.seats)) < count:
            raise BadRecord("`seats` puts two players in one seat.")
        if any(self.blinds_or_straddles):
            raise BadRecord("These games have no blinds, so `blinds_or_straddles` must be all 0.")
        if list(map(min, self.antes, self.starting_stacks)) != self.antes_paid:
            raise BadRecord("`antes` must be the same for everyone.")
        if not self.ante_trimming_status and min(self.starting_stacks) < max(self.antes):
            raise BadRecord("A short ante wins only what it matched, so `ante_trimming_status` must be true.")
        if self.rake_basis_points and self.rake_cap is None:
            raise BadRecord("A rake always has a cap: `_rake_basis_points` needs `_rake_cap`.")
        if fault := self.stakes.drop_fault():
            raise BadRecord(f"`_drop` or `_drop_before_draw` breaks the rules. {fault}")

    @property
    def stakes(self) -> Stakes:
        variant, limit = GAMES[self.variant]
        least, big = (self._bet("small_bet"), self._bet("big_bet")) if limit.fixed_wagers else (self._bet("min_bet"), 0)
        drops = ((len(self.starting_stacks), self.drop),) if self.drop else ()
        rake = (self.rake_basis_points, self.rake_cap or 0)
        return Stakes(variant.code, max(self.antes), least, *rake, limit.code, big, drops, self.drop_before_draw)

    def _bet(self, name: str) -> int:
        if not (chips := getattr(self, name)):
            raise BadRecord(f"Missing required field `{name}`.")
        return int(chips)

    @property
    def antes_paid(self) -> list[int]:
        ante = max(self.antes)
        return [ante if ante < stack else stack for stack in self.starting_stacks]


def read(table: object) -> Record:
    try:
        if (variant := msgspec.convert(table, VariantField).variant) not in GAMES:
            raise BadRecord(f"`variant` is {variant[:20]!r}, and only {', '.join(GAMES)} are dealt here.")
        return msgspec.convert(table, Record, strict=False)  # PHH lets 10 be written 10.0
    except msgspec.ValidationError as error:
        raise BadRecord(f"{error}.".replace("`$.", "`").replace("Object missing", "Missing")) from None

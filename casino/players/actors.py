"""Who is acting. Every service that checks or logs takes an actor, and none has a default."""

from dataclasses import dataclass
from typing import Any, Protocol


class Actor(Protocol):
    """A `Player`, an API key, or `SYSTEM`."""

    @property
    def person_id(self) -> int | None:
        """The person who acts, or who answers for the API key."""

    @property
    def api_key_id(self) -> int | None: ...

    def can(self, capability: Any) -> bool: ...


@dataclass(frozen=True, kw_only=True)
class Authorized:
    """An actor whose right to act was checked before: an API key's scope, or the role behind a waiting request."""

    person_id: int | None = None
    api_key_id: int | None = None

    def can(self, capability: Any) -> bool:
        return True


SYSTEM = Authorized()  # the room's clock and its command line

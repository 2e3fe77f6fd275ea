"""Who is acting at the cage, and the rules on what they may do and for whom."""

from typing import NamedTuple

from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.errors import Refused
from casino.room.models import Room
from casino.room.privacy import impersonal

MAX_TEXT = 200


class Clerk(NamedTuple):
    """A person, an API key with the person who answers for it (if any), or with neither the room itself."""

    person_id: int | None = None
    api_key_id: int | None = None

    @property
    def is_person(self) -> bool:
        return self.person_id is not None and self.api_key_id is None


ROOM = Clerk()
Actor = Player | Clerk | None


def clerk_for(actor: Actor, capability: Can, player_id: int | None = None) -> Clerk:
    """Refuses an actor who may not do this, or not to this player's wallet. An API key's scope is checked above."""
    if isinstance(actor, Player):
        require(actor, capability)
        actor = Clerk(actor.pk)
    if actor and player_id and actor.person_id == player_id and Room.current().two_person:
        raise Refused("Somebody else must handle your own wallet.")
    return actor or ROOM


def typed(text: str, player_id: int | None, *, needed: str = "") -> str:
    """A reason or a reference, made fit for a permanent record. `needed` is the refusal if there is none."""
    text = " ".join(text.split())
    if needed and not text:
        raise Refused(needed)
    if len(text) > MAX_TEXT or "\0" in text:
        raise Refused(f"A reason or reference must be plain text of {MAX_TEXT} characters at most.")
    return impersonal(text, player_id)

"""Checks that the cashier's services share: who may act for whom, and what they typed."""

from casino.core.errors import Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from casino.room.models import Room

MAX_TEXT = 200


def require_cashier(actor: Actor, capability: Can, player_id: int | None) -> None:
    """Refuses an actor who may not do this, or not to this player's wallet."""
    require(actor, capability)
    if player_id and actor.person_id == player_id and Room.current().two_person:
        raise Refused("Somebody else must handle your own wallet.")


def clean_text(text: str, *, needed: str = "") -> str:
    """Checks a reason or a reference. `needed` is the refusal if there is none."""
    text = text.strip()
    if needed and not text:
        raise Refused(needed)
    if len(text) > MAX_TEXT:
        raise Refused(f"A reason or reference must be {MAX_TEXT} characters at most.")
    return text

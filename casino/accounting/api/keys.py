"""Making, revoking and authenticating API keys."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from hashlib import sha256
from uuid import UUID, uuid4

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier.services.checks import clean_text
from casino.clock import room_time
from casino.core import formats
from casino.core.errors import Refused
from casino.membership.administration import locked
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can

from .models import ApiKey, Scope

PER_MINUTE, MAX_PER_MINUTE = 1200, 100_000
MAX_DAYS = 3650


@transaction.atomic
def create(
    *,
    name: str,
    scopes: Collection[str],
    actor: Actor,
    days: int | None = None,
    per_minute: int = PER_MINUTE,
    request: UUID | None = None,
) -> tuple[ApiKey, str]:
    """Returns the key and its secret, which can never be had again."""
    require(actor, Can.MANAGE_API_KEYS)
    if not scopes or set(scopes) - set(Scope.values):
        raise Refused(f"A key needs one or more of these scopes: {', '.join(Scope.values)}.")
    if days is not None and not 0 < days <= MAX_DAYS:
        raise Refused(f"A key that expires lasts from 1 to {formats.number(MAX_DAYS)} days.")
    if not 0 < per_minute <= MAX_PER_MINUTE:
        raise Refused(f"A key may make from 1 to {formats.number(MAX_PER_MINUTE)} requests a minute.")
    secret = f"sw_{secrets.token_hex(24)}"
    terms = {
        "scopes": [scope for scope in Scope.values if scope in scopes],
        "per_minute": per_minute,
        "expires_at": room_time.now() + timedelta(days) if days else None,
    }
    name = clean_text(name, needed="Give the key a name.")
    details: dict[str, object] = {"name": name, "hint": secret[:9], "digest": _digest(secret)}
    if actor.person_id:
        owner = locked(actor.person_id)
        details |= {"owner": owner, "owner_access_changes": owner.access_changes}
    key, new = ApiKey.objects.get_or_create(request=request or uuid4(), defaults=terms | details)
    if not new:
        raise Refused(
            "That key was already made, and is shown only once. If you missed it, revoke it and make another."
        )
    log.record(actor=actor, action=Action.API_KEY_CREATED, target=key, after=terms, why=name)
    return key, secret


@transaction.atomic
def revoke(*, key_id: int, actor: Actor) -> bool:
    require(actor, Can.MANAGE_API_KEYS)
    if revoked := ApiKey.objects.filter(pk=key_id, revoked_at=None).update(revoked_at=room_time.now()):
        log.record(actor=actor, action=Action.API_KEY_REVOKED, target=ApiKey(pk=key_id))
    return bool(revoked)


def authenticate(secret: str) -> ApiKey:
    key = ApiKey.objects.select_related("owner").filter(digest=_digest(secret)).first()
    if not key or key.why_invalid:
        raise Refused(key.why_invalid if key else "The room has no such key.")
    if not key.used_at or room_time.now() - key.used_at > timedelta(minutes=1):
        ApiKey.objects.filter(pk=key.pk).update(used_at=room_time.now())
    return key


def _digest(secret: str) -> str:
    """A secret is 192 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode()).hexdigest()

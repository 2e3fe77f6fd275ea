"""Removes sessions, invitation tokens and password links from a backup, as it is written and as it is restored."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from .archive import Batch

SIGN_INS = {"sessions.session", "push.subscription", "push.push", "push.atscreen"}
REMINDERS = {"overview.nextsummary"}


def without_sign_ins(batches: Iterable[Batch], taken_at: str) -> Iterator[Batch]:
    """Sessions and push subscriptions are left out, and invitations that need no approval are revoked.

    The week whose summary is due is left out too, or a restored room could send it again.
    """
    for batch in batches:
        if batch.model == "players.invitation":
            rows = (dict(zip(batch.fields, row, strict=True)) for row in batch.rows)
            yield batch._replace(rows=[list(_revoked(row, taken_at).values()) for row in rows])
        elif batch.model not in SIGN_INS | REMINDERS:
            yield batch


def without_mailed_links(batch: Batch) -> Batch:
    """A database that 0.1.0 left keeps first-password links with its notices, until it is migrated."""
    if batch.model != "room.notice" or "secret_link" not in batch.fields:
        return batch
    # Each link is replaced, not blanked, since the migration uses it to find the mail that still needs a link.
    place = batch.fields.index("secret_link")
    return batch._replace(rows=[[*row[:place], row[place] and "/", *row[place + 1 :]] for row in batch.rows])


def _revoked(invitation: dict[str, Any], at: str) -> dict[str, Any]:
    """Its token goes too, since that still opens the room from which the backup was taken."""
    if invitation.get("used_by_id") or invitation["revoked_at"]:  # 0.1.0 marked one as used
        return invitation
    if invitation.get("needs_approval"):  # it lets nobody in by itself, and may be pinned in a chat
        return invitation
    return invitation | {"token": sha256(invitation["token"].encode()).hexdigest()[:32], "revoked_at": at}

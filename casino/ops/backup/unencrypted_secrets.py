"""Backing up a database that 0.1.0 left, whose secrets are in clear until it is migrated.

The backup holds its rows as the encrypting migrations would leave them, and names those migrations as applied.
"""

from collections.abc import Collection

from casino.ops import secret_key

from .archive import Batch

MIGRATIONS = {"webhooks.0002_encrypted_secret", secret_key.ENCRYPTING_MIGRATION}
PREREQUISITES = {
    "mfa.0003_authenticator_type_uniq",
    "sessions.0001_initial",
    "tables.0003_pausing_and_draining",
    "webhooks.0001_initial",
}


def are_stored_after(migrations: Collection[str]) -> bool:
    return PREREQUISITES.issubset(migrations) and secret_key.ENCRYPTING_MIGRATION not in migrations


def encrypted(batch: Batch) -> Batch:
    if batch.model == "webhooks.webhook":
        batch = batch._replace(fields=["encrypted_secret" if name == "secret" else name for name in batch.fields])
    for column in secret_key.SECRETS:
        if batch.model == column.model._meta.label_lower:
            at = batch.fields.index(column.field)
            batch = batch._replace(rows=[[*row[:at], column.encrypted(row[at]), *row[at + 1 :]] for row in batch.rows])
    return batch

"""Checks, saves and rotates the room's secret key. `SECRETS` lists what is encrypted under it."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from casino.accounting.webhooks import models as webhooks
from casino.core import encryption
from casino.core.errors import Refused
from casino.membership.sign_in import two_factor
from casino.models import KeyCheck
from casino.notifications.chat_apps import models as chat_apps
from casino.notifications.push import models as push
from gameplay.runtime import encoding
from tables.models import Table

ENCRYPTING_MIGRATION = "casino.0001_encrypt_secrets"
KEY_CHECK_MIGRATION = "casino.0003_key_check"


class SecretColumn(NamedTuple):
    """Where one kind of secret is stored."""

    plural: str
    model: type[Model]
    field: str
    purpose: bytes
    member: str = ""  # of a JSON field

    def ids_where(self, test: Callable[[Any], bool]) -> list[int]:
        rows = self.model._base_manager.order_by("pk").values_list("pk", self.field).iterator()
        return [pk for pk, stored in rows if test(stored.get(self.member, "") if self.member else stored)]

    def encrypted(self, stored: Any) -> Any:
        """A field's value that is in clear, with its secret encrypted."""
        return self._with_secret(stored, self._encrypt)

    def reencrypt(self, pk: int) -> None:
        row = self.model._base_manager.filter(pk=pk)
        with transaction.atomic():
            for stored in row.select_for_update(no_key=True).values_list(self.field, flat=True):
                row.update(**{self.field: self._with_secret(stored, self._renewed)})

    def _with_secret(self, stored: Any, change: Callable[[Any], Any]) -> Any:
        if not self.member:
            return stored and change(stored)
        return stored | {self.member: change(stored[self.member])} if self.member in stored else stored

    def _encrypt(self, value: bytes | str) -> bytes | str:
        if isinstance(value, str):
            return encryption.encrypt_text(value, self.purpose)
        return encryption.encrypt(bytes(value), self.purpose)

    def _renewed(self, value: bytes | str) -> bytes | str:
        if isinstance(value, str):
            return self._encrypt(encryption.decrypt_text(value, self.purpose))
        return self._encrypt(encryption.decrypt(value, self.purpose))


STATES = SecretColumn("tables' states", Table, "state", encoding.PURPOSE)
TOTP_SECRETS = SecretColumn("two-factor secrets", Authenticator, "data", two_factor.PURPOSE, "secret")
RECOVERY_SEEDS = SecretColumn("recovery codes", Authenticator, "data", two_factor.PURPOSE, "seed")
WEBHOOK_SECRETS = SecretColumn("webhook secrets", webhooks.Webhook, "encrypted_secret", webhooks.PURPOSE)
PUSH_KEY = SecretColumn("push key", push.ServerKey, "encrypted_key", push.KEY_PURPOSE)
PUSH_ADDRESSES = SecretColumn("push subscriptions", push.Subscription, "encrypted_address", push.ADDRESS_PURPOSE)
CHAT_ADDRESSES = SecretColumn("group chats' addresses", chat_apps.GroupChat, "encrypted_address", chat_apps.PURPOSE)
SECRETS = (STATES, TOTP_SECRETS, RECOVERY_SEEDS, WEBHOOK_SECRETS, PUSH_KEY, PUSH_ADDRESSES, CHAT_ADDRESSES)
KEY_CHECK = SecretColumn("key check", KeyCheck, "value", b"key check")


def require_key() -> None:
    """Stops a process that could not read all of the room's secrets. It changes nothing."""
    if not _is_applied(ENCRYPTING_MIGRATION):
        return
    locked = [column.plural for column in _stored() if column.ids_where(encryption.lacks_key)]
    if not (locked or (_is_applied(KEY_CHECK_MIGRATION) and KEY_CHECK.ids_where(encryption.lacks_key))):
        return
    if not settings.EMBEDDED:
        cause = "SECRET_KEY is not this room's key"
    elif _saved_key():
        cause = f"{settings.SECRET_KEY_FILE} does not hold this room's key"
    else:
        cause = f"This room's key is missing from {settings.SECRET_KEY_FILE}"
    if locked:
        cause += f", so its {', '.join(locked)} cannot be read"
    raise Refused(
        f"{cause}. Nothing has changed.\n"
        "Put the key back, or add it to SECRET_KEY_FALLBACKS. If it is lost, `backup` this room and `restore` it "
        "into a new one, which keeps the books whole."
    )


def claim_for_key() -> None:
    """From now on the room refuses any other key."""
    if _is_applied(KEY_CHECK_MIGRATION):
        KeyCheck.objects.get_or_create(pk=1, defaults={"value": KEY_CHECK.encrypted("Steelwheel")})


def save_embedded_key() -> None:
    """An embedded room without a key has made one up. It must be on the disk before anything is encrypted under it."""
    if not settings.EMBEDDED:
        return
    if not _saved_key():
        descriptor = os.open(settings.SECRET_KEY_FILE, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        with open(descriptor, "w") as file:
            file.write(settings.SECRET_KEY)
            file.flush()
            os.fsync(descriptor)
    if _saved_key() != settings.SECRET_KEY:
        raise Refused(f"{settings.SECRET_KEY_FILE} changed while this command was starting. Run it again.")


def reencrypt() -> int:
    """Moves every secret from a fallback key to the present one, while play goes on. Returns how many."""
    save_embedded_key()
    outdated = [(column, pk) for column in (*SECRETS, KEY_CHECK) for pk in column.ids_where(encryption.uses_fallback)]
    for column, pk in outdated:
        with suppress(encryption.Damaged):  # the old key would not read it either
            column.reencrypt(pk)
    return sum(column in SECRETS for column, _ in outdated)


def erase_unencrypted_copies() -> None:
    """Both databases leave what a row used to hold in their files, until those are rebuilt."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"VACUUM FULL {', '.join({column.model._meta.db_table for column in _stored()})}")
        else:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _stored() -> list[SecretColumn]:
    """A database that has yet to be migrated lacks the newer kinds."""
    tables = connection.introspection.table_names()
    return [column for column in SECRETS if column.model._meta.db_table in tables]


def _is_applied(migration: str) -> bool:
    return tuple(migration.split(".")) in MigrationRecorder(connection).applied_migrations()


def _saved_key() -> str:
    return str(settings.SECRET_KEY_FILE.read_text().strip()) if settings.SECRET_KEY_FILE.is_file() else ""

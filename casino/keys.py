"""The room's secret key, against everything that is stored encrypted under it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model, QuerySet

from casino.accounting.webhooks import models as webhooks
from casino.players import two_factor
from casino.room import encryption
from gameplay import state
from tables.models import Table

ENCRYPTING_MIGRATION = "casino.0001_encrypt_secrets"


class Column(NamedTuple):
    """Where one kind of secret is stored."""

    plural: str
    model: type[Model]
    field: str
    purpose: bytes
    member: str = ""  # of a JSON field

    def ids_where(self, test: Callable[[Any], bool]) -> list[int]:
        return [pk for pk, value in self._values() if test(value)]

    def reencrypt(self, pk: int) -> None:
        with transaction.atomic():
            row = self._rows().filter(pk=pk)
            for stored in row.select_for_update(no_key=True).values_list(self.field, flat=True):
                new = (
                    stored | {self.member: self._renewed(stored[self.member])} if self.member else self._renewed(stored)
                )
                row.update(**{self.field: new})

    def _values(self) -> Iterator[tuple[int, Any]]:
        for pk, stored in self._rows().values_list("pk", self.field).iterator():
            yield pk, stored.get(self.member, "") if self.member else stored

    def _rows(self) -> QuerySet[Model]:
        return self.model._base_manager.order_by("pk")

    def _renewed(self, value: bytes | str) -> bytes | str:
        if isinstance(value, str):
            return encryption.encrypt_text(encryption.decrypt_text(value, self.purpose), self.purpose)
        return encryption.encrypt(encryption.decrypt(value, self.purpose), self.purpose)


STATES = Column("tables' states", Table, "state", state.PURPOSE)
TOTP_SECRETS = Column("two-factor secrets", Authenticator, "data", two_factor.PURPOSE, "secret")
RECOVERY_SEEDS = Column("recovery codes", Authenticator, "data", two_factor.PURPOSE, "seed")
WEBHOOK_SECRETS = Column("webhook secrets", webhooks.Webhook, "encrypted_secret", webhooks.PURPOSE)
COLUMNS = (STATES, TOTP_SECRETS, RECOVERY_SEEDS, WEBHOOK_SECRETS)


def is_encrypted() -> bool:
    """A database that 0.1.0 left is not, until it is migrated."""
    return tuple(ENCRYPTING_MIGRATION.split(".")) in MigrationRecorder(connection).applied_migrations()


def require_key() -> None:
    """Stops a process that could not read all of the room's secrets. It changes nothing."""
    if not is_encrypted():
        return
    if not (locked := [column.plural for column in COLUMNS if column.ids_where(encryption.lacks_key)]):
        return
    if not settings.EMBEDDED:
        cause = "SECRET_KEY is not this room's key"
    elif _saved_key():
        cause = f"{settings.SECRET_KEY_FILE} does not hold this room's key"
    else:
        cause = f"This room's key is missing from {settings.SECRET_KEY_FILE}"
    raise CommandError(
        f"{cause}, so its {', '.join(locked)} cannot be read. Nothing has changed.\n"
        "Put the key back, or add it to SECRET_KEY_FALLBACKS. If it is lost, `backup` this room and `restore` it "
        "into a new one, which keeps the books whole."
    )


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
        raise CommandError(f"{settings.SECRET_KEY_FILE} changed while this command was starting. Run it again.")


def reencrypt() -> int:
    """Moves every secret from a fallback key to the present one, while play goes on. Returns how many."""
    save_embedded_key()
    outdated = [(column, pk) for column in COLUMNS for pk in column.ids_where(encryption.uses_fallback)]
    for column, pk in outdated:
        with suppress(encryption.Damaged):  # the old key would not read it either
            column.reencrypt(pk)
    return len(outdated)


def erase_clear_copies() -> None:
    """Both databases leave what a row used to hold in their files, until those are rebuilt."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"VACUUM FULL {', '.join({column.model._meta.db_table for column in COLUMNS})}")
        else:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _saved_key() -> str:
    return str(settings.SECRET_KEY_FILE.read_text().strip()) if settings.SECRET_KEY_FILE.is_file() else ""

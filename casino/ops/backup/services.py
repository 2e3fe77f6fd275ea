"""Copying the whole room to a file, and back into an empty database of either kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from casino.clock import room_time
from casino.core.console.progress import progress
from casino.core.db import sql
from casino.core.db.storage import snapshot
from casino.core.errors import Refused
from casino.ops import secret_key
from casino.ops.audit.room import AuditReport, audit
from gameplay.runtime import restoring

from . import archive, loading, lost_secrets, resuming, schema, unencrypted_secrets
from .archive import Batch, Header
from .redaction import without_mailed_links, without_sign_ins
from .schema import quote

BATCH = 1000
SIGNS_OF_USE = ("players.player", "tables.table", "ledger.entry")  # migrations and an idle server fill other tables


class Restored(NamedTuple):
    header: Header
    report: AuditReport
    hands: int  # that were in progress
    called_off_because: str  # empty if they resume
    lost: lost_secrets.LostSecrets


def back_up(*, path: Path, overwrite: bool = False, plays_on: bool = False) -> int:
    """Returns the number of rows. The database may be behind the code, as it is just before an upgrade.

    A room that `plays_on` afterward counts as running even if it is stopped, so a restore calls its hands off.
    """
    if path.exists() and not (overwrite and path.is_file()):
        raise Refused(f"{path} already exists. Choose another name{', or add --overwrite' * path.is_file()}.")
    with snapshot():
        migrations = schema.applied()
        taken_at, source = room_time.now().isoformat(timespec="seconds"), resuming.this_room(plays_on=plays_on)
        models = schema.models_after(migrations, source="The database")
        if not _is_used(models):
            raise Refused("Nobody has set up this room, so there is nothing to back up. Is it the room that you meant?")
        models.pop("casino.keycheck", None)  # a restored room makes its own, under its own key
        count = sum(ceil(model._base_manager.count() / BATCH) for model in models.values())
        batches = (without_mailed_links(batch) for model in models.values() for batch in _batches(model))
        if unencrypted_secrets.are_stored_after(migrations):
            secret_key.save_embedded_key()
            migrations = sorted({*migrations, *unencrypted_secrets.MIGRATIONS})
            batches = (unencrypted_secrets.encrypted(each) for each in batches)
        header = Header(taken_at, migrations, schema.last_ids(models.values()), source)
        return archive.write(path, header, without_sign_ins(progress(batches, "Writing", count), taken_at))


def restore(*, path: Path, despite_audit: bool = False, resume: bool | None = None) -> Restored:
    """One transaction rebuilds the schema that the backup knew, loads it, migrates it to today's and audits it.

    `resume` overrules what the backup's own evidence says of its hands in progress.
    """
    header, count = archive.verify(path)
    models = schema.models_after(header.migrations, source=str(path))
    with _all_or_nothing():
        _clear_unused_room()
        schema.migrate(only=header.migrations)
        loading.load(models, without_sign_ins(progress(archive.read(path), "Loading", count), header.taken_at))
        schema.resume_ids(models.values(), header.last_ids)
        why_off = resuming.call_off_reason(header, models) if resume is None else "" if resume else "you asked for that"
        schema.migrate()
        lost = lost_secrets.discard()
        secret_key.reencrypt()
        call_command("migrate", verbosity=0)  # for what follows every migration, such as new permissions
        if connection.vendor == "postgresql":  # or the audit's queries are planned for empty tables
            sql.change(f"ANALYZE {', '.join(map(quote, connection.introspection.django_table_names()))}")
        report = audit(every_core=True)
        if not (report.ok or despite_audit):
            advice = "The backup fails the audit, so nothing was restored. Add --despite-audit to restore it as it is."
            raise Refused("\n".join([advice, *report.problems]))
        hands = restoring.hands_in_progress()
        if why_off:
            for table, number in hands.items():
                restoring.call_off(table, number)
        restoring.change_decks()
    if secret_key.ENCRYPTING_MIGRATION not in header.migrations:
        secret_key.erase_unencrypted_copies()
    return Restored(header, report, len(hands), why_off, lost)


def is_set_up() -> bool:
    """Whether the database holds anything to back up, whichever migrations it has had."""
    return _is_used(schema.models_after(schema.applied(), source="The database"))


def _batches(model: type[Model]) -> Iterator[Batch]:
    fields = [field.attname for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.order_by("pk").values_list(*fields).iterator(BATCH)
    while some := list(islice(rows, BATCH)):
        yield Batch(model._meta.label_lower, fields, some)


def _is_used(models: dict[str, type[Model]]) -> bool:
    return any(models[label]._base_manager.exists() for label in SIGNS_OF_USE if label in models)


def _clear_unused_room() -> None:
    models = schema.models_after(schema.applied(), source="The database")
    if _is_used(models):
        raise Refused("This room already holds data. Restore into a new data folder or an empty database.")
    schema.drop(models.values())


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    """SQLite can change its schema in a transaction only if it stopped checking foreign keys beforehand."""
    try:
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    except (DataError, IntegrityError) as error:
        reason = str(error).partition("\n")[0]  # the next line quotes the row
        raise Refused(f"The database refused a row of the backup, so nothing was restored: {reason}") from None

"""Writing rows by the million."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import Model

from casino.core.db import sql
from casino.ops.backup.loading import in_bulk


class Rows:
    """Values are given as the database takes them. A field that is left out has its default."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[type[Model], tuple[str, ...]], list[tuple[Any, ...]]] = defaultdict(list)
        self.counts = Counter[type[Model]]()

    def add(self, model: type[Model], /, **values: Any) -> int:
        """Returns its id, which counts from 1."""
        pk = self.counts[model] = self.counts[model] + 1
        self._waiting[model, tuple(values)].append((pk, *values.values()))
        return pk

    def flush(self) -> None:
        for (model, names), rows in self._waiting.items():
            fields = {field.name: field for field in model._meta.concrete_fields}
            given = [fields.pop(name) for name in (model._meta.pk.name, *names)]
            rest = [field for field in fields.values() if not (field.has_db_default() or field.generated)]
            defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
            columns = ", ".join(f'"{field.column}"' for field in given + rest)
            sql.load(f"{model._meta.db_table} ({columns})", (row + defaults for row in rows))
        self._waiting.clear()


@contextmanager
def loading() -> Iterator[Rows]:
    rows = Rows()
    if connection.vendor == "postgresql":
        run("SET idle_in_transaction_session_timeout = 0")
    with connection.constraint_checks_disabled(), in_bulk(apps.get_models()):
        yield rows
        rows.flush()
    run(*connection.ops.sequence_reset_sql(no_style(), apps.get_models()))
    if connection.vendor == "postgresql":  # an embedded room has no statistics, and they would change its plans
        run("ANALYZE")


def run(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)

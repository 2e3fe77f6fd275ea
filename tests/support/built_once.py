"""Sharing a room that is slow to build among the tests that only need it to be there."""

import pickle
from functools import wraps

from django.apps import apps
from django.db import connection

from casino.core.db import sql, triggers
from casino.players.models import Player

quote = connection.ops.quote_name


def built_once(build):
    """The first test runs `build`. The others get the rows that it wrote, and a copy of what it returned."""
    kept = {}

    @wraps(build)
    def build_or_load():
        assert not Player.objects.exists(), "It needs an empty room, so ask for it before other fixtures."
        if kept:
            _load(kept["rows"])
        else:
            before, result = _rows(), pickle.dumps(build())
            kept.update(result=result, rows={model: rows for model, rows in _rows().items() if rows != before[model]})
        return pickle.loads(kept["result"])

    return build_or_load


def _columns(model):
    return ", ".join(quote(field.column) for field in model._meta.concrete_fields if not field.generated)


def _rows():
    """As the database has them, since the ORM would give some fields new values as it saved them."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    return {model: sql.select(f"SELECT {_columns(model)} FROM {quote(model._meta.db_table)}") for model in models}


def _load(changed):
    with triggers.lifted(connection):
        for model, rows in changed.items():
            table = quote(model._meta.db_table)
            sql.change(f"DELETE FROM {table}")
            sql.load(f"{table} ({_columns(model)})", rows)

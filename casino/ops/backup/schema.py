"""Reads, builds and drops the schema. Models come from the migrations, so any past version is covered."""

from collections.abc import Callable, Collection
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from casino.core.db import sql
from casino.core.errors import Refused

quote = connection.ops.quote_name


def applied() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def models_after(migrations: Collection[str], *, source: str) -> dict[str, type[Model]]:
    """Every model that has a table, by label."""
    loader = MigrationLoader(None)
    known = {f"{app}.{name}": (app, name) for app, name in loader.graph.nodes}
    if unknown := sorted(set(migrations) - known.keys()):
        raise Refused(f"{source} is from a newer Steelwheel: this one lacks migration {unknown[0]}. Upgrade first.")
    apps = loader.graph.make_state([known[each] for each in migrations], real_apps=loader.unmigrated_apps).apps
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label in loader.migrated_apps
    }


def migrate(only: Collection[str] | None = None) -> None:
    """Inside one transaction, where PostgreSQL alters no table that has foreign keys still to check.

    Any change to a row that this transaction loaded leaves such a check, so they are made before each alteration.
    """

    def check_keys() -> None:
        if connection.vendor == "postgresql":
            connection.check_constraints()

    def checking_first(execute: Callable[..., Any], statement: str, *details: Any) -> Any:
        if statement.lstrip().startswith(("ALTER", "CREATE", "DROP")):
            check_keys()
        return execute(statement, *details)

    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    plan = [step for step in executor.migration_plan(latest) if only is None or str(step[0]) in only]
    with connection.execute_wrapper(checking_first):
        executor.migrate(latest, plan)
    check_keys()


def drop(models: Collection[type[Model]]) -> None:
    """Leaves the database as if it had never been migrated."""
    tables = [model._meta.db_table for model in models]
    functions, cascade = [], ""
    if connection.vendor == "postgresql":
        behind_triggers = "SELECT DISTINCT tgfoid::regproc::text FROM pg_trigger WHERE NOT tgisinternal"
        functions, cascade = sql.select(f"{behind_triggers} AND tgrelid::regclass::text = ANY(%s)", [tables]), "CASCADE"
    for table in [*tables, MigrationRecorder.Migration._meta.db_table]:
        sql.change(f"DROP TABLE IF EXISTS {quote(table)} {cascade}")
    for (function,) in functions:
        sql.change(f"DROP FUNCTION {function}")


def last_ids(models: Collection[type[Model]]) -> dict[str, int]:
    if connection.vendor == "sqlite":
        found = dict(sql.select("SELECT name, seq FROM sqlite_sequence"))
    else:
        last = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        found = {table: sql.select(last, [quote(table), column])[0][0] for table, column in _counters(models)}
    return {table: found[table] for table, _ in _counters(models) if found.get(table)}


def resume_ids(models: Collection[type[Model]], last: dict[str, int]) -> None:
    """No id is given out twice, even a deleted row's: it may live on in a ledger key or in someone's books."""
    for table, column in _counters(models):
        [(highest,)] = sql.select(f"SELECT COALESCE(MAX({quote(column)}), 0) FROM {quote(table)}")
        highest = max(highest, last.get(table, 0))
        if connection.vendor == "sqlite":
            sql.change("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            sql.insert("sqlite_sequence (name, seq)", [(table, highest)])
        elif highest:  # marked as used, or `last_ids` could not read it for the next backup
            sql.select("SELECT setval(pg_get_serial_sequence(%s, %s), %s, true)", [quote(table), column, highest])


def _counters(models: Collection[type[Model]]) -> list[tuple[str, str]]:
    return [(model._meta.db_table, str(field.column)) for model in models if (field := model._meta.auto_field)]

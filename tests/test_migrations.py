"""Migrations do the same in every release, and leave the triggers that the audit expects."""

import ast
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from casino.core.db import sql, triggers
from casino.ops.audit.triggers import APPEND_ONLY, expected

ROOT = Path(__file__).parent.parent
PACKAGES = ("casino", "gameplay", "tables")
FROZEN = "casino.core.db.frozen."


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


def test_migrations_import_no_live_code():
    paths = [
        path
        for package in PACKAGES
        for folder in ("migrations", "frozen")
        for path in (ROOT / package).glob(f"**/{folder}/*.py")
    ]
    ours = [(path, name) for path in paths for name in imports(path) if name.split(".")[0] in ("", *PACKAGES)]
    assert ours
    assert [(str(path), name) for path, name in ours if not name.startswith(FROZEN)] == []


def test_the_audit_lists_every_append_only_model():
    assert set(APPEND_ONLY) == {model for model in apps.get_models() if issubclass(model, triggers.AppendOnly)}


@pytest.mark.django_db
def test_a_migrated_database_has_exactly_the_expected_triggers():
    assert triggers.active(connection) == expected()
    if connection.vendor == "postgresql":  # a table dropped without `unprotect` leaves its functions behind
        functions = sql.select(
            "SELECT proname FROM pg_proc WHERE prorettype = 'trigger'::regtype "
            "AND pronamespace = current_schema()::regnamespace"
        )
        assert {name for (name,) in functions} == expected()

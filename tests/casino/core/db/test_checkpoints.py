import sqlite3
from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from casino.core.db.sqlite import checkpoints


@pytest.fixture
def database(tmp_path, monkeypatch, django_db_blocker):
    """A file of its own, opened as an embedded server would."""
    options = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE"}
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "room", "OPTIONS": options}
    handler = ConnectionHandler({"default": settings})
    monkeypatch.setattr(checkpoints, "connection", handler["default"])
    monkeypatch.setattr("django.db.transaction.connections", handler)
    with django_db_blocker.unblock(), closing(handler["default"]) as connection:
        connection.ensure_connection()
        checkpoints.disable_wal_autocheckpoint(connection)
        yield connection


def test_a_log_is_long_until_it_has_been_checkpointed_and_begun_again(database, settings):
    settings.SQLITE_LOG_BYTES = 100_000
    database.cursor().execute("PRAGMA journal_size_limit=100000")
    assert not checkpoints.log_is_long()
    database.cursor().execute("CREATE TABLE hands AS SELECT zeroblob(200000)")
    assert checkpoints.log_is_long()
    checkpoints.checkpoint()
    database.cursor().execute("INSERT INTO hands VALUES (1)")
    assert not checkpoints.log_is_long()


def test_only_the_task_moves_the_log_and_nobody_can_write_meanwhile(database, tmp_path, monkeypatch):
    def try_to_write(execute, *statement):
        rival = sqlite3.connect(tmp_path / "room", timeout=0)
        with closing(rival), pytest.raises(sqlite3.OperationalError, match="locked"):
            rival.execute("BEGIN IMMEDIATE")
        return execute(*statement)

    database.cursor().execute("CREATE TABLE hands AS SELECT zeroblob(5000000)")  # past SQLite's own threshold
    assert (tmp_path / "room").stat().st_size < 10_000
    other = database.copy()
    other.execute_wrappers.append(try_to_write)
    monkeypatch.setattr(database, "copy", lambda: other)
    checkpoints.checkpoint()
    assert (tmp_path / "room").stat().st_size > 5_000_000

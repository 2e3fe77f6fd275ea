import gc
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from django.db import OperationalError
from django.db.utils import ConnectionHandler


def test_a_writer_that_collects_a_failed_cursor_does_not_wait_for_those_who_wait_for_it(tmp_path, django_db_blocker):
    """A full disk leaves many such cursors in tracebacks, and each timeout of a lock would leave more."""
    settings = {"ENGINE": "casino.core.db.sqlite", "NAME": tmp_path / "room", "OPTIONS": {"timeout": 20}}
    with (
        django_db_blocker.unblock(),
        closing(ConnectionHandler({"default": settings})["default"]) as waiter,
        closing(sqlite3.connect(tmp_path / "room")) as writer,
        ThreadPoolExecutor() as threads,
    ):
        failed, waiting = waiter.cursor(), waiter.cursor()
        with suppress(OperationalError):
            failed.execute("SELECT json('[')")
        writer.execute("BEGIN IMMEDIATE")
        turn = threads.submit(waiting.execute, "BEGIN IMMEDIATE")
        time.sleep(0.2)
        del failed
        gc.collect()
        writer.commit()
        assert turn.exception() is None

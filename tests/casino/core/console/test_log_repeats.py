import io
import logging
import uuid

import pytest

from casino.core.console import log_repeats
from casino.core.console.log_format import RedactingFormatter
from tests.support.live_room import wait_for


@pytest.fixture
def handler():
    handler = log_repeats.CountingHandler()
    handler.setStream(io.StringIO())
    handler.setFormatter(RedactingFormatter())
    return handler


def log(handler, *messages):
    for message in messages:
        handler.handle(logging.makeLogRecord({"name": "room", "levelname": "ERROR", "msg": message}))


def written(handler):
    return [line.partition("room: ")[2] for line in handler.stream.getvalue().splitlines()]


def test_repeats_are_counted_for_as_long_as_they_last(handler):
    log(handler, "One failed", "Two failed", "One failed", "One failed")
    handler.write_counts()
    log(handler, "One failed", "Two failed")
    handler.close()
    assert written(handler) == [
        *("One failed", "Two failed", "One failed (repeats: 2)"),
        *("Two failed", "One failed (repeats: 1)"),
    ]


def test_a_full_disk_is_one_error_whichever_file_cannot_grow(handler):
    log(handler, *[f'No space for "base/{name}"' for name in ("5/16", "5/17_fsm", "pgsql_tmp/pgsql_tmp9.1")])
    handler.close()
    assert written(handler) == ['No space for "base/5/16"', "No space for  (repeats: 2)"]


def test_the_count_of_a_failing_task_is_written_though_nothing_more_is_logged(handler, monkeypatch):
    monkeypatch.setattr(log_repeats, "SECONDS", 0.01)
    with handler.lock:
        log(handler, *[f"Task tick[{uuid.uuid4()}] failed" for _ in range(3)])
    wait_for(lambda: written(handler)[1:] == ["Task tick failed (repeats: 2)"])

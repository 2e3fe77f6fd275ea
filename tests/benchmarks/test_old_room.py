import pytest

from tests.benchmarks.runs import run

pytestmark = pytest.mark.slow


def test_every_page_task_and_command_runs_in_a_room_loaded_in_bulk():
    figures = run("pages", "--room", "new", "--tables", 1, "--live-seconds", 1)
    assert {"lobby", "account_login", "hand", "dispute", "tournament", "admin:tables_table_change"} <= {
        *figures["pages"]
    }
    club = {"invitation", "markers", "settlement", "batch", "game", "push", "group_chat", "backups"}
    assert club | {"lobby with its first steps", "chip_requests with some waiting"} <= {*figures["pages"]}
    assert {"audit", "backup", "restore"} <= {*figures["commands"]}  # each has exited with 0
    assert figures["clock"]["sweep"]["queries"] > 0


def test_every_read_and_export_of_the_books_is_timed():
    figures = run("books", "--entries", 1000, "--days", 3, "--live-seconds", 0)
    assert figures["room"]["entries"] >= 1000
    assert {"/api/v1/hands/", "/api/v1/trial-balance/", "/api/v1/accounts/{id}/ as of a moment"} <= {*figures["ms"]}
    assert all(figures["downloads"][name]["mb"] > 0 for name in ("journal", "workbook", "pack"))

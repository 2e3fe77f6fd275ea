import pytest

from tests.benchmarks.runs import run


@pytest.mark.slow
@pytest.mark.parametrize(("page", "tables"), [("lobby", 2), ("tournament", 0)])
def test_every_page_of_a_crowd_shows_every_change_while_tables_play(page, tables):
    figures = run("crowd", "--page", page, "--lobbies", 18, "--tables", tables, "--think", 0.3, "--seconds", 3)
    assert (figures["errors_by_kind"], figures["status"]) == ({}, 0)
    assert figures["update_p99_ms"] > 0

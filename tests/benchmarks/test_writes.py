import pytest

from tests.benchmarks.runs import run

pytestmark = pytest.mark.slow


def test_every_write_takes_effect_through_its_interface():
    figures = run("writes", "--room", "usual", "--rounds", 1)
    assert figures.pop("status") == 0
    assert {*figures} == {"page", "api", "socket", "task", "command"}
    assert all(cost["queries"] > 0 for writes in figures.values() for cost in writes.values())

import pytest

from tests.tables.tournaments.event import Event


@pytest.fixture
def event(db, monkeypatch):
    return lambda players=3, **settings: Event(monkeypatch, players, **settings)

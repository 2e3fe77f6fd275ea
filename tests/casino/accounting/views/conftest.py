import pytest


@pytest.fixture
def books(days, client):
    """A manager's browser."""
    client.force_login(days.manager)
    return client

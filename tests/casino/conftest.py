import pytest
from django.core.cache import cache
from django.test import Client

from tests.factories import make_staff


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture
def staff(db):
    return make_staff("manager", "dealer")


@pytest.fixture
def desk(staff):
    """A manager's browser."""
    client = Client()
    client.force_login(staff)
    return client

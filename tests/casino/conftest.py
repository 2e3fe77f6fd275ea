import pytest
import redis
from django.conf import settings
from django.core.cache import cache
from django.test import Client

from tests.support.factories import make_staff


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    if settings.EMBEDDED:
        cache.clear()
        return
    with redis.Redis.from_url(settings.REDIS_URL) as shared:  # `clear` would take the other workers' keys too
        for key in shared.keys(cache.make_key("*")):
            shared.delete(key)


@pytest.fixture
def staff(db):
    return make_staff("manager", "dealer")


@pytest.fixture
def staff_client(staff):
    """A manager's browser."""
    client = Client()
    client.force_login(staff)
    return client

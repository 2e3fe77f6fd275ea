from uuid import uuid4

import pytest
from django.conf import settings

from tests.support.installation import Installation, new_database


@pytest.fixture(scope="session", autouse=True)
def needs_the_full_stack():
    if settings.EMBEDDED:
        pytest.skip("It needs PostgreSQL and Redis. Install both, and `make test` starts throwaway servers.")


@pytest.fixture
def full(tmp_path):
    """A full stack on a new database."""
    with new_database(f"installed_{uuid4().hex}") as url:
        stack = {"DATABASE_URL": url, "REDIS_URL": settings.REDIS_URL, "SECRET_KEY": settings.SECRET_KEY}
        yield Installation(tmp_path / "full", **stack)

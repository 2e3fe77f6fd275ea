from uuid import uuid4

import psycopg
import pytest
from django.conf import settings

from tests.support.installation import Installation


@pytest.fixture(scope="session", autouse=True)
def needs_the_full_stack():
    if settings.EMBEDDED:
        pytest.skip("It needs PostgreSQL and Redis. Install both, and `make test` starts throwaway servers.")


@pytest.fixture
def full(tmp_path):
    """A full stack on a new database."""
    name = f"installed_{uuid4().hex}"
    url = f"{settings.DATABASE_URL.rpartition('/')[0]}/{name}"
    stack = {"DATABASE_URL": url, "REDIS_URL": settings.REDIS_URL, "SECRET_KEY": settings.SECRET_KEY}
    with psycopg.connect(settings.DATABASE_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield Installation(tmp_path / "full", **stack)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")

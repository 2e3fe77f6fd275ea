import pytest
from django.conf import settings


@pytest.fixture(scope="session", autouse=True)
def needs_the_full_stack():
    if settings.EMBEDDED:
        pytest.skip("It needs PostgreSQL and Redis. Install both, and `make test` starts throwaway servers.")

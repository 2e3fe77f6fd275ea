import pytest

from tests.casino.accounting.api.calling import Api


@pytest.fixture
def api(db):
    """With every scope."""
    return Api()

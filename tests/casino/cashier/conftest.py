import pytest

from casino.ops.audit.room import audit
from tests.casino.cashier.cage import at_work
from tests.support.factories import make_player, make_staff


@pytest.fixture
def cashier(db):
    return at_work()


@pytest.fixture
def floor(db):
    return make_staff("floor")


@pytest.fixture
def player(db):
    return make_player()


@pytest.fixture
def audited(db):
    """Whatever the test does, the books must still prove."""
    yield
    assert audit().problems == []

import pytest

from tests.casino.accounting.month import at, usual_days


@pytest.fixture
def days(db):
    """The test runs on the open day, just after the last of its entries."""
    made = usual_days()
    with at(4, 13):
        yield made

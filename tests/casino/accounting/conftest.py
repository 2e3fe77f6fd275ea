import pytest

from tests.casino.accounting.month import at, make_days


@pytest.fixture
def days(db):
    """The test runs on the open day, just after the last of its entries."""
    made = make_days()
    with at(4, 13):
        yield made

# ruff: noqa: F811

from functools import partial

import pytest
from django.db import transaction

from gameplay.practice import services
from tables.models import Table
from tests.full_stack.test_races import race  # noqa: F401
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(("locked", "tables"), [(True, 1), (False, 2)])
def test_a_doubled_tap_opens_one_table(race, monkeypatch, locked, tables):
    if not locked:
        monkeypatch.setattr(services, "one_at_a_time", lambda name: transaction.atomic())
    tap = partial(services.start, player_id=make_player().pk, game="declare")
    assert race(tap, tap, after=(services, "_new_table")) == [None, None]
    assert Table.objects.count() == tables

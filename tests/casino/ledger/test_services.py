from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.cashier.services.sales import sell_chips
from casino.core.errors import FailedCheck, Refused
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import MAX_AMOUNT, Leg, post, transfer
from casino.players.actors import SYSTEM
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db


def test_a_key_has_one_effect():
    player = make_player()
    assert [sell_chips(player=player, amount=50, key="k", actor=SYSTEM).is_repeat for _ in range(2)] == [False, True]
    with pytest.raises(Refused, match="already used"):
        sell_chips(player=player, amount=60, key="k", actor=SYSTEM)
    assert accounts.wallet_balance(player.pk) == 50


@pytest.mark.parametrize("amount", [0, -5, MAX_AMOUNT + 1])
def test_an_amount_out_of_range_is_refused(amount):
    with pytest.raises(Refused, match="from 1 to"):
        sell_chips(player=make_player(), amount=amount, key="k", actor=SYSTEM)


def test_an_entry_has_the_table_or_tournament_of_its_accounts():
    pk = make_player(chips=100).pk
    wallet, stack, rake, pool = accounts.wallet(pk), accounts.stack(3, pk), accounts.rake(3), accounts.prize_pool(5)
    assert [each.code for each in (wallet, stack, rake, pool)] == [f"wallet:{pk}", f"stack:3:{pk}", "rake:3", "pool:5"]
    transfer(key="a", kind=Entry.Kind.BUY_IN, source=wallet, target=stack, amount=10, actor=SYSTEM)
    post(key="b", kind=Entry.Kind.HAND, legs=[Leg(stack.pk, -1), Leg(rake.pk, 1)], actor=SYSTEM, hand_number=7)
    transfer(key="c", kind=Entry.Kind.ENTRY, source=wallet, target=pool, amount=10, actor=SYSTEM)
    assert list(Entry.objects.order_by("pk").values_list("memo", "table_id", "hand_number", "tournament_id")) == [
        ("Receipt 1", None, None, None),
        ("Table id 3", 3, None, None),
        ("", 3, 7, None),
        ("Tournament id 5", None, None, 5),
    ]


def test_an_entry_must_balance():
    with pytest.raises(FailedCheck):
        post(key="k", kind=Entry.Kind.SALE, legs=[Leg(accounts.cage().pk, -5)], actor=SYSTEM)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 12), st.permutations(range(3)), st.integers(1, 150)), max_size=20))
def test_any_transfers_leave_the_balances_of_a_simple_model(requests):
    with transaction.atomic():
        wallets = [accounts.wallet(make_player(chips=100).pk) for _ in range(3)]
        expected, used = [100] * 3, set()
        for key, (source, target, _), amount in requests:
            with suppress(Refused):
                transfer(
                    key=str(key),
                    kind=Entry.Kind.SALE,
                    source=wallets[source],
                    target=wallets[target],
                    amount=amount,
                    actor=SYSTEM,
                )
            if key not in used and expected[source] >= amount:
                used.add(key)
                expected[source] -= amount
                expected[target] += amount
        assert [accounts.wallet_balance(wallet.player_id) for wallet in wallets] == expected
        transaction.set_rollback(True)

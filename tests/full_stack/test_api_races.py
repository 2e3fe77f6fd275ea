"""What the API promises when things happen at once."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from casino.accounting.api import idempotency
from casino.accounting.api.models import StoredResponse
from casino.accounting.rollup.update import update_books
from casino.cashier.models import Receipt
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Entry
from tests.casino.accounting.api.calling import Api, make_key, problem
from tests.full_stack.test_cage_races import uncommitted_buy_in
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_feed_does_not_skip_a_transaction_that_commits_late():
    api = Api("read")
    with uncommitted_buy_in(make_player(chips=100)):
        make_player(chips=7)  # a later id, committed first
        update_books()
        before, highest_id = api.read("journal/"), Entry.objects.latest("pk").pk
    update_books()
    after = api.read("journal/", after=before["cursor"])
    assert not Entry.objects.filter(pk__gt=highest_id).exists()  # so paging by id would have lost it
    assert [[entry["kind"] for entry in page["results"]] for page in (before, after)] == [["sale", "sale"], ["buy_in"]]


def test_a_copy_in_another_process_gets_409_while_the_first_is_uncommitted(monkeypatch):
    api, deposit = Api(), {"player": make_player().pk, "amount": 100, "tender": "card"}
    create, meanwhile = StoredResponse.objects.create, []

    def copy():
        meanwhile.append(api.post("deposits/", deposit, "k"))
        idempotency.connection.close()

    def slowly(**fields):
        with monkeypatch.context() as patch:
            patch.setattr(idempotency, "_running", {})  # as another process has it
            thread = threading.Thread(target=copy)
            thread.start()
            thread.join(10)
        return create(**fields)

    monkeypatch.setattr(StoredResponse.objects, "create", slowly)
    assert api.post("deposits/", deposit, "k").status_code == 201
    problem(meanwhile[0], 409, "idempotency-key-in-use")


@pytest.mark.slow
def test_fifty_concurrent_copies_of_one_deposit_post_once(room):
    player, servers, together = make_player(), [room.url, room.start_web()], threading.Barrier(50)
    headers = {"Authorization": f"Bearer {make_key('cashier')}", "Idempotency-Key": "one"}
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as client, ThreadPoolExecutor(50) as threads:

        def send(server):
            return client.post(
                f"{server}/api/v1/deposits/", json={"player": player.pk, "amount": 100, "tender": "card"}
            )

        answers = list(threads.map(lambda server: (together.wait(), send(server))[1], servers * 25))
        answers.append(send(room.url))
    outcomes = Counter((answer.status_code, "Idempotent-Replayed" in answer.headers) for answer in answers)
    assert outcomes[201, False] == 1 and set(outcomes) <= {(201, False), (201, True), (409, False)}, outcomes
    assert len({answer.text for answer in answers if answer.status_code == 201}) == 1
    assert (wallet_balance(player.pk), Receipt.objects.filter(player=player).count()) == (100, 1)

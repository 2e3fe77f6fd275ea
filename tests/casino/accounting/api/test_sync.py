"""An accountant's program, against the demo room while its bots play."""

from collections import Counter

import httpx
import pytest

from casino.ops.demo import history
from casino.ops.demo.room import prepare_demo
from tests.casino.accounting.api.calling import make_key
from tests.casino.ops.demo.test_history import demo  # noqa: F401
from tests.support.live_room import wait_for


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_feed_alone_arrives_at_the_trial_balance(request, monkeypatch):
    monkeypatch.setattr(history, "SECONDS", 0)
    prepare_demo()
    room = request.getfixturevalue("room")
    api = httpx.Client(base_url=f"{room.url}/api/v1/", trust_env=False, timeout=60)
    api.headers["Authorization"] = f"Bearer {make_key('read')}"
    copy = []

    def sync():
        while entries := api.get("journal/", params={"after": len(copy), "limit": 97}).json()["results"]:
            copy.extend(entries)
        return len(copy)

    for _ in range(2):
        known = sync()
        wait_for(lambda known=known: sync() > known, seconds=120)
        report = api.get("trial-balance/").json()
        sync()
        debits, credits, balances = Counter(), Counter(), Counter()
        for entry in copy[: report["period"]["last_number"]]:
            for line in entry["lines"]:
                (credits if line["amount"] > 0 else debits)[line["account_kind"]] += abs(line["amount"])
                balances[line["account"]] += line["amount"]
                assert balances[line["account"]] == line["balance"]
        rows = {row["account"]: row for row in report["rows"] if row["debits"] or row["credits"] or row["reversed"]}
        assert {
            kind: (row["debits"] + row["reversed"], row["credits"] + row["reversed"], row["closing"])
            for kind, row in rows.items()
        } == {kind: (debits[kind], credits[kind], credits[kind] - debits[kind]) for kind in debits | credits}
    assert [entry["number"] for entry in copy] == list(range(1, len(copy) + 1))
    assert {"hand", "prize", "reversal"} <= {entry["kind"] for entry in copy}

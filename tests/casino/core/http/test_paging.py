import pytest

from casino.backoffice.players.selectors import players
from casino.core.http import paging
from tests.support.factories import make_player


@pytest.mark.parametrize("number", [2, 3, 99])
def test_a_far_page_is_the_same_as_if_it_were_near(db, rf, monkeypatch, number):
    for place, name in enumerate("gbfAcDe"):
        make_player(name, chips=place, status="pending" if name in "ge" else "active")
    monkeypatch.setattr(paging, "PAGE_SIZE", 3)

    def shown():
        return [(each.username, each.wallet) for each in paging.page_of(rf.get("/", {"page": number}), players())]

    near = shown()
    monkeypatch.setattr(paging, "DEEP_OFFSET", 1)
    assert shown() == near != []

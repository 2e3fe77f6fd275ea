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


@pytest.mark.parametrize("number", ["", "x", "0", "1", "2", "3", "99", "9" * 30])
def test_one_pass_gives_the_same_page_as_two(db, rf, monkeypatch, number):
    for chips in (5, 1, 5, 9, 2, 5):
        make_player(chips=chips)
    monkeypatch.setattr(paging, "PAGE_SIZE", 3)
    for least in (0, 2, 9, 10):
        rows = players().filter(wallet__gte=least).values("pk", "wallet").order_by("-wallet", "pk")
        pages = [each(rf.get("/", {"page": number}), rows) for each in (paging.page_of, paging.page_in_one_pass)]
        two, one = ((page.number, page.paginator.count, [row["pk"] for row in page]) for page in pages)
        assert one == two

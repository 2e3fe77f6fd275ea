import pytest
from msgspec.structs import replace

from casino.core.errors import Refused
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.dealer.deadlines import STAND_UP_SECONDS
from gameplay.dealer.terms import NAMES, needs_accepting
from gameplay.engine import Stakes
from tables.seats import seating
from tables.services import change_table

AGREED = Stakes("california", ante=10, min_bet=20, rake_basis_points=500, rake_cap=30)
DEARER = {"game": "declare", "ante": 11, "min_bet": 21, "rake_basis_points": 501, "rake_cap": 31}
DEARER |= {"limit": "pot_limit", "big_bet": 41, "drops": ((3, 2), (6, 5)), "drop_before_draw": 2}
DROPPING = Stakes("california", 10, 20, limit="fixed_limit", big_bet=40, drops=((3, 2), (7, 5)), drop_before_draw=1)


@pytest.mark.parametrize("name", NAMES)
def test_every_term_has_a_change_that_needs_accepting(name):
    agreed = AGREED if name.startswith("rake") else DROPPING
    assert needs_accepting(agreed, replace(agreed, **{name: DEARER[name]}))


def test_a_lower_drop_or_none_needs_no_accepting():
    assert not needs_accepting(DROPPING, replace(DROPPING, drops=((4, 2), (8, 5)), drop_before_draw=0))
    assert not needs_accepting(DROPPING, replace(DROPPING, drops=(), drop_before_draw=0))
    assert needs_accepting(DROPPING, replace(DROPPING, drops=(), rake_basis_points=100, rake_cap=3))


@pytest.mark.parametrize(
    ("change", "needed"),
    [
        ({}, False),
        ({"ante": 9, "min_bet": 19, "rake_basis_points": 499, "rake_cap": 29}, False),
        ({"rake_basis_points": 0, "rake_cap": 99}, False),
        ({"rake_basis_points": 1000, "rake_cap": 5}, True),
        ({"ante": 1, "rake_cap": 31}, True),
    ],
)
def test_a_cheaper_term_does_not_excuse_a_dearer_one(change, needed):
    assert needs_accepting(AGREED, replace(AGREED, **change)) is needed


def change(table, **settings):
    """Returns the new terms. The dealer has not looked yet."""
    return change_table(actor=SYSTEM, table_id=table.table.pk, **settings).terms


def statuses(table):
    """The dealer's and the rows', which must agree."""
    found = {number: seat.status for number, seat in table.state.seats.items()}
    assert found == dict(table.table.sittings.current().values_list("seat", "status"))
    return [found[number] for number in sorted(found)]


def test_only_those_who_accept_are_dealt_in(felt):
    table = felt([1000] * 4)
    table.deal()
    terms = change(table, ante=50)
    view = table.view(1)
    assert (view["hand"]["terms"]["ante"], view["table"]["ante"], view["you"]["agreed"]["ante"]) == (10, 50, 10)
    for seat in (1, 2, 3):
        table.ask(seating.come_back, seat, shown=terms)
    assert "agreed" not in table.view(1)["you"]
    assert statuses(table) == ["playing"] * 4

    table.play_out()
    assert statuses(table) == ["playing", "playing", "playing", "sitting_out"]
    hand = table.deal().hand
    assert (hand.stakes.ante, sorted(hand.players)) == (50, [1, 2, 3])


def test_a_change_just_as_the_deal_is_due_deals_nobody_in(felt):
    table = felt()
    change(table, game="declare")
    assert table.wait(table.table.pause_seconds).hand is None
    assert statuses(table) == ["sitting_out"] * 3
    assert table.wait(STAND_UP_SECONDS).seats == {}


def test_only_the_terms_that_hold_can_be_accepted(felt):
    table = felt()
    outdated = change(table, ante=20)
    change(table, ante=50)
    table.wait(0)
    for shown in (None, outdated):
        with pytest.raises(Refused, match=r"terms have changed.*an ante of 50"):
            table.ask(seating.come_back, 1, shown=shown)
    assert table.view(1)["you"]["agreed"]["ante"] == 10
    assert statuses(table) == ["sitting_out"] * 3


def test_a_top_up_from_nothing_accepts_nothing(felt):
    table = felt([1000] * 4, wallet=1000)
    table.table.sittings.filter(seat=4).update(stack=0)
    terms = change(table, ante=50)
    table.ask(seating.top_up, 4, amount=500, key="k", shown=terms)
    assert statuses(table)[3] == "sitting_out"


def test_a_slip_put_right_within_the_hand_asks_nobody(felt):
    table = felt()
    table.deal()
    change(table, ante=50)
    table.wait(0)
    change(table, ante=10)
    table.play_out()
    assert len(table.deal().hand.players) == 3


def test_cheaper_terms_carry_over_so_that_going_back_up_asks(felt):
    table = felt()
    change(table, ante=5)
    assert table.deal().hand.stakes.ante == 5
    change(table, ante=10)
    table.play_out()
    assert statuses(table) == ["sitting_out"] * 3


def test_bots_take_any_terms(felt):
    table = felt([1000] * 4)
    Player.objects.exclude(pk=table.players[4].pk).update(is_bot=True)
    change(table, game="declare", ante=50)
    assert sorted(table.deal().hand.players) == [1, 2, 3]


def test_those_who_must_accept_get_a_notice_wherever_they_are(felt):
    table = felt([1000] * 3)
    notices = Notice.objects.filter(text__contains="You sit out until you accept", link=table.table.get_absolute_url())
    change(table, ante=5)
    assert notices.count() == 0
    for _ in range(2):
        change(table, ante=50)
    assert notices.count() == 3

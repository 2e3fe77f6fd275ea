from datetime import timedelta

import pytest

from casino.auditlog.models import LogEntry
from casino.cashier.chip_requests import news, services, wording
from casino.cashier.chip_requests.models import LASTS, ChipRequest
from casino.cashier.models import Receipt
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.ledger.accounts import owed, wallet_balance
from casino.players.actors import SYSTEM
from casino.players.models import Limit, Player
from tables.models import Sitting, Table
from tables.seats import seating
from tables.services import change_table, close_table
from tables.tournaments.models import Tournament
from tests.casino.cashier import cage
from tests.support.factories import make_club, make_player, make_staff, make_table, make_tournament, seat_players
from tests.support.pushes import pushed, subscribed

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    return make_club("Host")


@pytest.fixture
def ann():
    return make_player("Ann")


@pytest.fixture
def table():
    return make_table(name="Main", seats=3)


def grant(request, actor, tender="cash"):
    return services.grant(request_id=request.pk, tender=tender, actor=actor)


def seats_of(player):
    return list(Sitting.objects.current().filter(player=player).values_list("seat", "stack"))


def told(player):
    own = news.own_request([player.pk])[player.pk]
    return f"{own['heading']}. {own['text']}"


def asked(*staff):
    return {pk: each["ask"]["player"] for pk, each in news.to_answer([each.pk for each in staff]).items()}


@pytest.mark.parametrize(("tender", "kind", "debt"), [("transfer", "sale", 0), (None, "marker", 300)])
def test_one_answer_issues_what_is_lacking_and_seats_the_player_once(host, table, tender, kind, debt):
    ann = make_player("Ann", chips=100)
    subscribed(host)
    request = cage.ask(ann, table, seat=2, key="k")
    assert cage.ask(ann, table, seat=2, key="k").is_repeat
    assert (seats_of(ann), asked(host, ann), len(pushed(host))) == ([], {host.pk: "Ann"}, 1)

    assert not grant(request, host, tender).is_repeat
    assert grant(request, host, tender).is_repeat
    assert list(ann.receipts.filter(cashier=host).values_list("kind", "chips")) == [(kind, 300)]
    assert (seats_of(ann), wallet_balance(ann.pk), owed(ann.pk), asked(host)) == ([(2, 400)], 0, debt, {})
    assert told(ann).endswith("You were given seat 2 at Main, with 400.")


def test_a_second_answer_is_refused(host, ann, table):
    grant(request := cage.ask(ann, table), host)
    for again in (
        lambda: grant(request, host, "card"),
        lambda: grant(request, make_staff()),
        lambda: services.decline(request_id=request.pk, actor=host),
        lambda: services.withdraw(request_id=request.pk, player=ann),
    ):
        with pytest.raises(Refused, match="already been granted"):
            again()
    assert ann.receipts.count() == 1


def test_a_top_up_and_an_entry(host, ann, table):
    [bo], tournament = seat_players(table, [100]), make_tournament()
    grant(cage.ask(bo, table, 250, seat=None), host)
    grant(cage.ask_for_entry(ann, tournament), host, None)
    tournament.refresh_from_db()
    assert (seats_of(bo), tournament.entry_count, wallet_balance(ann.pk)) == ([(1, 350)], 1, 0)
    assert "topped up with 250" in told(bo)
    assert "You were entered" in told(ann)


def test_a_seat_that_has_gone_is_exchanged_for_a_free_one(host, ann, table):
    request = cage.ask(ann, table)
    seat_players(table, [100])
    grant(request, host)
    assert seats_of(ann) == [(2, 400)]
    assert "Seat 1 had gone. You were given seat 2" in told(ann)


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        (lambda table: seat_players(table, [100] * 3), "Seat 1 is taken."),
        (lambda table: change_table(table_id=table.pk, actor=SYSTEM, ante=table.ante + 1), "The terms have changed"),
    ],
)
def test_the_chips_stay_in_the_wallet_if_the_buy_in_cannot_be_made(host, ann, table, meanwhile, why):
    request = cage.ask(ann, table)
    meanwhile(table)
    assert "They went to the wallet" in wording.for_staff(grant(request, host))
    assert (seats_of(ann), wallet_balance(ann.pk)) == ([], 400)
    assert f"could not be used to sit at Main. {why}" in told(ann)
    assert ann.notices.filter(text__contains=why).exists()


def test_a_request_that_has_ended_issues_nothing(host, table):
    declined, withdrawn, lapsed, overtaken = (cage.ask(make_player(), table) for _ in range(4))
    assert [services.decline(request_id=declined.pk, actor=host).is_repeat for _ in "12"] == [False, True]
    with pytest.raises(NotAllowed):
        services.withdraw(request_id=withdrawn.pk, player=host)
    services.withdraw(request_id=withdrawn.pk, player=withdrawn.player)
    ChipRequest.objects.filter(pk=lapsed.pk).update(requested_at=room_time.now() - LASTS)
    cage.sell(host, overtaken.player, 400)
    for request, why in [(declined, "declined"), (withdrawn, "withdrawn"), (lapsed, "lapsed"), (overtaken, "another")]:
        with pytest.raises(Refused, match=why):
            grant(request, host)
    assert (Receipt.objects.count(), asked(host)) == (1, {})
    assert LogEntry.objects.filter(action="player.chips_declined").count() == 1
    assert "was declined" in told(declined.player)
    assert "Nobody answered" in told(lapsed.player)
    assert "another way" in told(overtaken.player)


def assert_closed(request, host, why):
    receipts = Receipt.objects.count()
    for tender in ("cash", None):
        with pytest.raises(Refused, match=f"{why}.* No chips were issued"):
            grant(request, host, tender)
    assert (asked(host), Receipt.objects.count()) == ({}, receipts)
    assert "is closed" in told(request.player)
    assert why in told(request.player)


def test_a_request_closes_with_its_table_and_leaves_its_player_free_to_ask_at_another(host, ann, table):
    request = cage.ask(ann, table)
    close_table(table_id=table.pk, actor=SYSTEM)
    assert_closed(request, host, "table has closed")
    assert cage.ask(ann, make_table()).is_waiting


@pytest.mark.parametrize("change", [{"status": Tournament.Status.CANCELED}, {"final_prizes": [100]}])
def test_a_request_closes_with_its_tournaments_registration(host, ann, change):
    request = cage.ask_for_entry(ann, make_tournament())
    Tournament.objects.update(**change)
    assert_closed(request, host, "Registration has closed")


def test_a_player_who_has_sat_down_without_it_or_has_left_is_not_bought_in(host, table):
    request = cage.ask(ann := make_player(chips=100), table)
    seating.sit(table_id=table.pk, player_id=ann.pk, seat=1, amount=100, key="k")
    assert_closed(request, host, "bought in")
    top_up = cage.ask(ann, table, seat=None)
    assert asked(host)
    Sitting.objects.update(ended_at=room_time.now())
    assert_closed(top_up, host, "left the table")


def test_a_request_that_has_ended_no_longer_counts_as_unread(host, ann, table):
    answered, _ = cage.ask(ann, table), cage.ask(make_player(), table)
    grant(answered, host)
    assert [bool(each.read_at) for each in host.notices.order_by("pk")] == [True, False]


def test_a_request_that_could_not_be_met_is_refused_at_once(host, ann, table):
    def refused(why, player=ann, **request):
        with pytest.raises(Refused, match=why):
            cage.ask(player, table, **request)

    refused("The buy-in is from", amount=1)
    refused("no seat", seat=None)
    refused("wallet now has 0 chips", chips=399)
    refused("already has enough", rich := make_player(chips=500), chips=1)
    Limit.objects.create(player=ann, days=1, chips=450)
    refused("buy-in limit", amount=500)
    cage.redeem(host, ann, cage.sell(host, ann, 100).chips)
    refused("your own daily limit")
    Player.objects.filter(pk=ann.pk).update(break_until=room_time.now() + timedelta(days=1))
    refused("break", amount=200)
    assert (ChipRequest.objects.count(), seats_of(rich), wallet_balance(rich.pk)) == (0, [], 500)


def test_a_break_taken_after_asking_binds(host, ann, table):
    request = cage.ask(ann, table)
    Player.objects.filter(pk=ann.pk).update(break_until=room_time.now() + timedelta(days=1))
    assert_closed(request, host, "may not play")


def test_one_request_waits_at_a_time_and_few_in_an_hour(host, ann, table):
    for _ in range(services.MOST_AN_HOUR):
        request = cage.ask(ann, table)
        with pytest.raises(Refused, match="already asked"):
            cage.ask(ann, table)
        services.withdraw(request_id=request.pk, player=ann)
    with pytest.raises(Refused, match="times in an hour"):
        cage.ask(ann, table)


def test_a_clubs_host_answers_their_own_request(host, table):
    request = cage.ask(host, table)
    assert asked(host) == {host.pk: "Host"}
    grant(request, host)
    assert seats_of(host) == [(1, 400)]


def test_a_staffed_room_keeps_its_shifts_and_its_second_person(ann, table):
    manager, floor = make_staff(), make_staff("floor")
    request = cage.ask(ann, table)
    assert news.to_answer([manager.pk])[manager.pk]["needs_shift"]
    with pytest.raises(Refused, match="Open a shift"):
        grant(request, manager)
    with pytest.raises(NotAllowed):
        grant(request, floor)

    cashier = cage.at_work("manager")
    assert asked(manager, floor, cashier) == {cashier.pk: "Ann"}
    with pytest.raises(Refused, match="no credit limit"):
        grant(request, cashier, None)
    assert grant(request, cashier).receipt.shift == cashier.shift

    own = cage.ask(cashier, table, seat=2)
    assert asked(manager, cashier) == {manager.pk: cashier.username}
    with pytest.raises(Refused, match="Somebody else"):
        grant(own, cashier)


def test_staff_without_a_second_factor_are_shown_nothing(host, ann, table):
    cage.ask(ann, table)
    host.authenticator_set.all().delete()
    assert asked(host) == {}


def test_drawing_buys_in_once(host, table):
    ann = make_player(chips=100)
    cage.set_limit(host, None, 1000)
    draws = [cage.ask(ann, table, by=services.draw, chips=300, key="k") for _ in "12"]
    assert ([each.is_repeat for each in draws], seats_of(ann), owed(ann.pk)) == ([False, True], [(1, 400)], 300)


def test_nothing_is_drawn_for_a_buy_in_that_fails(host, ann, table):
    cage.set_limit(host, None, 400)
    for why, request in [("credit limit", {"amount": 401}), ("wallet now has", {"chips": 300})]:
        with pytest.raises(Refused, match=why):
            cage.ask(ann, table, by=services.draw, **request)
    Table.objects.update(status=Table.Status.CLOSED)
    with pytest.raises(Refused, match="closed"):
        cage.ask(ann, table, by=services.draw)
    assert (owed(ann.pk), wallet_balance(ann.pk)) == (0, 0)

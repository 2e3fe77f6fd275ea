from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from casino.clock import outages
from casino.clock.models import Downtime
from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.offboarding.unseating import unseat_restricted_players
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.dealer.visibility import view_for
from gameplay.runtime import store
from gameplay.runtime.services import call_dealer
from tables.seats import seating
from tables.services import change_table, close_table, freeze_table, thaw_table
from tables.waitlist import services
from tables.waitlist.models import WaitlistSpot
from tables.waitlist.selectors import spots_of
from tables.waitlist.timers import WAITLISTS
from tests.support.factories import make_player, make_table, seat_players
from tests.support.schedules import fresh, told

pytestmark = pytest.mark.django_db


class FullTable:
    def __init__(self):
        self.table = make_table(name="Full", seats=4, pause_seconds=30)
        self.seated = seat_players(self.table, [100] * 4)
        self.first, self.second, self.third = (self.join(make_player(chips=100)) for _ in range(3))
        self.began = timezone.now()

    def join(self, player):
        services.join(table_id=self.table.pk, player_id=player.pk)
        return player

    def free(self, seat):
        seating.leave(table_id=self.table.pk, player_id=self.seated[seat - 1].pk)
        call_dealer(self.table.pk)

    def sit(self, player, seat, amount=100):
        seating.sit(table_id=self.table.pk, player_id=player.pk, seat=seat, amount=amount, key="k")

    def tick(self, seconds=0, lost=0):
        with time_machine.travel(now := self.began.timestamp() + seconds):
            for _ in range(2):
                WAITLISTS.run(Tick(now, lost))
        return {spot.seat: spot.player for spot in self.table.waitlist_spots.held()}


@pytest.fixture
def full():
    return FullTable()


def test_the_line_keeps_its_order(full):
    full.join(full.first)
    services.leave(table_id=full.table.pk, player_id=full.second.pk)
    full.join(full.second)
    assert [spots_of([each.pk]).get().position for each in (full.first, full.third, full.second)] == [1, 2, 3]


def test_a_player_who_will_get_their_chips_as_they_sit_can_join(full):
    full.join(on_credit := make_player(chips=0))
    assert spots_of([on_credit.pk]).exists()


def test_who_cannot_join(full):
    for player, words in [
        (full.seated[0], "already have a seat"),
        (make_player(chips=100, break_until=timezone.now() + timedelta(days=1)), "on a break"),
    ]:
        with pytest.raises(Refused, match=words):
            full.join(player)
    with pytest.raises(Refused, match="A seat is free"):
        services.join(table_id=make_table().pk, player_id=full.first.pk)


def test_nobody_jumps_the_line_before_the_offer_or_after(full):
    stranger = make_player(chips=100)
    full.free(2)
    for player, words in [(stranger, "Others are waiting"), (full.second, "Others are ahead")]:
        with pytest.raises(Refused, match=words):
            full.sit(player, 2)
    assert full.tick() == {2: full.first}
    for player in (stranger, full.second):
        with pytest.raises(Refused, match="Seat 2 is reserved"):
            full.sit(player, 2)
        assert wallet_balance(player.pk) == 100
    assert told(full.first) == ["Your seat at Full is ready. It is held for 90 seconds."]
    full.sit(full.first, 2)
    assert (full.tick(), spots_of([full.second.pk]).get().position) == ({}, 1)


def test_a_tick_from_before_a_step_back_ends_no_offer(full):
    full.free(2)
    full.tick()
    before = full.began.timestamp() + 80
    with time_machine.travel(before - 50):
        WAITLISTS.turn_back(50, before - 50)
        WAITLISTS.run(Tick(before))
    assert full.table.waitlist_spots.held().get().player == full.first


def test_the_first_in_line_need_not_wait_for_the_offer(full):
    full.free(2)
    full.sit(full.first, 2)
    assert not full.first.waitlist_spots.exists()


def test_a_refused_buy_in_keeps_the_seat(full):
    full.free(2)
    full.tick()
    with pytest.raises(Refused):
        full.sit(full.first, 2, amount=500)
    assert full.tick() == {2: full.first}


def test_a_decline_or_a_lapse_passes_the_seat_on(full):
    full.free(1)
    full.tick()
    services.leave(table_id=full.table.pk, player_id=full.first.pk)
    assert full.tick(10) == full.tick(99) == {1: full.second}
    assert full.tick(100) == {1: full.third}
    assert "not taken in time" in told(full.second)[1]
    assert full.tick(190) == {}
    full.sit(make_player(chips=100), 1)


def test_an_offer_gets_back_only_the_time_lost_while_it_stood(full):
    full.free(1)
    full.tick(lost=1000)
    assert full.tick(389, lost=1300) == {1: full.first}
    assert full.tick(389, lost=1200) == {1: full.first}  # a late run
    assert full.tick(390, lost=1300) == {1: full.second}


def test_an_offer_outlasts_a_freeze(full):
    full.free(1)
    full.tick(-1000)
    freeze_table(table_id=full.table.pk, reason="")
    assert full.tick() == {1: full.first}
    thaw_table(actor=SYSTEM, table_id=full.table.pk)
    assert full.tick(80) == {1: full.first}


def test_a_seat_that_is_taken_away_leaves_its_holder_first_in_line(full):
    full.free(4)
    full.tick()
    change_table(actor=SYSTEM, table_id=full.table.pk, seats=3)
    assert (full.tick(), spots_of([full.first.pk]).get().position) == ({}, 1)


def test_a_barred_player_is_passed_over(full):
    Player.objects.filter(pk=full.first.pk).update(status="barred")
    full.free(1)
    assert full.tick() == {1: full.second}


def test_a_barred_player_loses_their_spot_though_no_seat_is_free(full):
    Player.objects.filter(pk=full.first.pk).update(status="barred")
    unseat_restricted_players()
    assert spots_of([full.second.pk]).get().position == 1


def test_a_seat_is_offered_when_the_dealer_frees_it_after_the_list_was_served(full):
    seating.leave(table_id=full.table.pk, player_id=full.seated[0].pk)
    assert full.tick() == {}
    call_dealer(full.table.pk)
    assert full.tick() == {1: full.first}


def test_closing_ends_the_list(full):
    close_table(actor=SYSTEM, table_id=full.table.pk)
    full.tick()
    assert (WaitlistSpot.objects.exists(), told(full.third)) == (False, ["Full has closed, and its waitlist with it."])


def test_a_list_with_nothing_due_leaves_its_table_alone(full):
    full.free(1)
    full.tick()
    version = fresh(full.table).version
    full.tick(5)
    assert fresh(full.table).version == version


def test_the_table_the_lobby_and_every_page_show_the_line(full, client):
    full.free(3)
    full.tick()
    view = view_for(store.load(full.table.pk), 0)
    assert (view["held"][3]["name"], view["waitlist"]) == (str(full.first), [str(full.second), str(full.third)])
    client.force_login(full.third)
    page = client.get("/").text
    assert "You are 2nd in line" in page and "1 reserved" in page and "2 waiting" in page and "is ready" not in page
    assert list(client.get("/?free=on").context["page"]) == []
    client.force_login(full.first)
    for path in ("/wallet/", make_table().get_absolute_url()):
        assert "Your seat at Full is ready" in client.get(path).text
    client.post(f"/waitlist/{full.table.pk}/leave/")
    assert full.tick() == {3: full.second}


def test_a_held_seat_follows_a_step_back_of_the_time(db):
    now = timezone.now().timestamp()
    WaitlistSpot.objects.create(table=make_table(), player=make_player(), seat=1, held_until=now + 50 + 90)
    Downtime.objects.create(ticked_at=now + 50)
    tick = outages.count([WAITLISTS])
    assert WaitlistSpot.objects.get().held_until - tick.now == pytest.approx(90, abs=5)

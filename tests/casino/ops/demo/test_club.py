from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.chip_requests.models import LASTS, ChipRequest
from casino.cashier.services import shifts
from casino.cashier.settling import payments, selectors
from casino.cashier.settling.services import propose
from casino.ledger.accounts import owed
from casino.membership.administration import approve, set_status
from casino.ops.audit.room import audit
from casino.ops.demo import club, hands
from casino.players.models import Player
from casino.room.models import Room
from tables.attendance.selectors import Attendance
from tables.models import Sitting
from tables.schedule.models import ScheduledGame
from tests.support.factories import make_player, make_table
from tests.support.schedules import run_schedule_at


@pytest.fixture
def history(db, settings):
    settings.DEMO = True
    host, cashier, floor = (make_player(role=role) for role in ("manager", "cashier", "floor"))
    history = club.ClubHistory(host=host, cashier=cashier, floor=floor, play_a_hand=hands.play)
    history.found(next_night=timezone.localdate() + timedelta(days=2))
    history.leave_work_waiting()
    make_table(name="Long Table", min_buy_in=club.BUY_IN, max_buy_in=club.BUY_IN * 5)
    return history


def test_the_host_can_finish_last_weeks_settlement_and_has_another_to_make(history):
    shifts.open_shift(actor=history.cashier, opening_float=Decimal(0), key="k")
    history.play_a_night()
    history.settle_up()
    history.play_a_night()
    assert any(due.payer_id for due in propose(cut_off=timezone.now(), method="room").dues)
    unpaid = list(selectors.unpaid(selectors.latest()))
    assert any(due.paid for due in unpaid)
    for due in unpaid:
        money = Room.current().money(due.left)
        payments.mark_paid(due_id=due.pk, money=money, tender="cash", key="rest", actor=history.host)
    assert not selectors.unpaid(selectors.latest()).exists()
    assert audit().problems == []


def test_the_members_are_bots_whom_the_host_can_approve_and_serve(history, client):
    applicant, house_bot = Player.objects.get(status="pending"), make_player(is_bot=True)
    assert not history.link.players.filter(is_bot=False).exists()
    assert approve(player_ids=[applicant.pk], actor=history.host) == 1
    client.force_login(history.host)
    assert [client.get(f"/cashier/{bot.pk}/").status_code for bot in (applicant, house_bot)] == [200, 404]
    assert house_bot not in Player.objects.people()


def test_members_answer_the_next_game_and_those_who_are_in_sit_down_on_credit(history):
    club.play_members()
    club.play_members()
    game = ScheduledGame.objects.earliest("starts_at")
    who = Attendance(game)
    assert [names.total for names in (who.coming, who.maybe, who.out, who.silent)] == [3, 1, 1, 2]
    with time_machine.travel(game.starts_at):
        run_schedule_at(game.starts_at)
        club.play_members()
    assert [owed(sitting.player_id) for sitting in game.tables.get().sittings.all()] == [club.BUY_IN] * 3


@pytest.mark.parametrize("tender", ["cash", None])
def test_a_request_for_chips_is_made_again_until_it_is_answered(history, tender):
    club.play_members()
    club.play_members()
    assert ChipRequest.objects.count() == 1
    ChipRequest.objects.update(requested_at=timezone.now() - LASTS * 2)
    club.play_members()
    granted = chip_requests.grant(request_id=ChipRequest.objects.waiting().get().pk, tender=tender, actor=history.host)
    assert Sitting.objects.current().get().player == granted.player
    club.play_members()
    assert ChipRequest.objects.count() == 2


def test_a_suspended_member_is_left_alone(history):
    for bot in Player.objects.filter(username__in=["AceBot", club.ASKER]):
        set_status(player_id=bot.pk, status="suspended", why="A trial", actor=history.host)
    club.play_members()
    assert ScheduledGame.objects.earliest("starts_at").reservations.count() == 2
    assert not ChipRequest.objects.exists()

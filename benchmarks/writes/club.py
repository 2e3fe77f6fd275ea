"""A club with a past, and the ways in which its people write to it."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import cache
from random import Random
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib import messages
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.module_loading import import_string

from casino.accounting.rollup.update import update_books
from casino.cashier import credit
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.chip_requests.buy_ins import BuyIn
from casino.cashier.chip_requests.models import ChipRequest
from casino.cashier.services.sales import sell_chips
from casino.cashier.settling.services import settle
from casino.clock import room_time
from casino.core.db import sql
from casino.invitations.services import invite
from casino.ledger.accounts import wallet_balance
from casino.notifications.outbox import notify_all
from casino.notifications.push import services as push
from casino.notifications.push import web_push
from casino.notifications.push.models import Address, Push, Topic
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from harness.buttons import Page
from harness.push_service import PushService
from tables.attendance.models import Choice
from tables.schedule.models import ScheduledGame
from tables.schedule.services import series
from tables.services import close_table, open_table

from ..seeding import cookie_of, signed_in_as_staff
from .meter import Meter

CREDIT = 1_000_000
A_WEEK = 10  # markers, sales and requests for chips


class NotWrittenError(Exception):
    """A write was refused, or changed nothing."""


def require(done: object, what: object) -> None:
    if not done:
        raise NotWrittenError(what)


def at(route: str, *arguments: object, **query: str) -> str:
    return reverse(route, args=arguments, query=query)


def _returning_cookie(person: Player) -> str:
    """The first request of a sign-in also notes the visit."""
    Client(SERVER_NAME="localhost", HTTP_COOKIE=(cookie := cookie_of(person))).get(at("account"))
    return cookie


class Club:
    def __init__(self, meter: Meter, pushes: PushService, weeks: int, seed: int) -> None:
        self.meter, self.pushes, self.weeks, self.rng = meter, pushes, weeks, Random(seed)
        self.host, *self.members = Player.objects.filter(role="").order_by("pk")
        self.cookie = cache(_returning_cookie)
        Room.change(kind=Room.Kind.CLUB, two_person=False)
        signed_in_as_staff(self.host, "manager")
        credit.set_limit(player=None, chips=CREDIT, key="all", actor=SYSTEM)
        with transaction.atomic():
            for member in self.members:
                push.subscribe(player=member, address=Address(**self.push_address()), device="A phone")
                credit.draw(player=member, amount=self.rng.randint(1, 2000), key="first")
            for ago in range(weeks, 0, -1):
                self._past_week(room_time.now() - timedelta(weeks=ago))
        self.forget_pushes()
        update_books()
        if connection.vendor == "postgresql":
            sql.change("ANALYZE")

    def some(self, count: int) -> list[Player]:
        return self.rng.sample(self.members, count)

    def member(self) -> Player:
        return self.rng.choice(self.members)

    def name(self, noun: str) -> str:
        return f"{noun}{self.rng.randrange(10**9)}"

    def push_address(self) -> dict[str, str]:
        return self.pushes.subscribe(web_push.public_key()).address

    def forget_pushes(self) -> None:
        """As if they had been sent."""
        Push.objects.exclude(next_attempt_at=None).update(next_attempt_at=None, attempts=1)

    def answer_for_most(self, occasion: Any) -> None:
        model, choices = occasion.answers.model, [Choice.MAYBE, Choice.OUT]
        players = self.some(len(self.members) // 2)
        model.objects.bulk_create(model(occasion=occasion, player=p, choice=self.rng.choice(choices)) for p in players)

    def browser(self, person: Player | None) -> Client:
        return Client(SERVER_NAME="localhost", HTTP_COOKIE=self.cookie(person) if person else "")

    def press(self, name: str, person: Player | None, page: str, button: str, job: int = 1, /, **typed: Any) -> None:
        """Opens the page, and times only the post. A button is named by its route and its action."""
        buttons = list(Page(page, self.browser(person).get(page).text).buttons())
        require(
            found := [each for each in buttons if each.name == button], f"{page} has only {[b.name for b in buttons]}"
        )
        self.post(name, person, found[0].address, job, **found[0].inputs | typed)

    def post(self, name: str, person: Player | None, address: str, job: int = 1, /, **fields: Any) -> None:
        """The room reports a success only if it has changed something."""
        browser = self.browser(person)
        with self.meter.timing("page", name, job):
            answer = browser.post(address, fields)
        said = list(messages.get_messages(answer.wsgi_request))
        why = said or " ".join(strip_tags(answer.text).split())
        require({each.level for each in said} == {messages.SUCCESS}, f"{name}: {answer.status_code} {why}")

    def task(self, name: str, entry: str, is_done: Callable[[], object], job: int = 1) -> None:
        """`entry` is the task's name in beat's schedule."""
        task = import_string(settings.CELERY_BEAT_SCHEDULE[entry]["task"])
        require(not is_done(), f"{name}: there was no work")
        with self.meter.timing("task", name, job):
            task()
        require(is_done(), name)

    def _past_week(self, then: datetime) -> None:
        when: dict[str, Any] = {"first_date": room_time.today() + timedelta(1), "starts": time(19), "closes": time(23)}
        game = series.publish(
            kind="cash", setup={"name": self.name("Game")}, key=uuid4(), actor=SYSTEM, **when
        ).games.get()
        self.answer_for_most(game)
        invite(note="", max_uses=None, leads_to=game, key=self.name("link"), actor=self.host)
        notify_all([each.pk for each in self.members], "Can you come?", key=self.name("nudge"), push=Topic.GAME)
        ScheduledGame.objects.filter(pk=game.pk).update(
            status="done", date=then.date(), starts_at=then, closes_at=None, due_at=None
        )
        table = open_table(actor=SYSTEM, name=self.name("Table"), max_buy_in=CREDIT)
        for member in self.some(A_WEEK):
            credit.draw(player=member, amount=self.rng.randint(1, 500), key=self.name("marker"))
            sell_chips(player=member, amount=self.rng.randint(1, 500), key=self.name("sale"), actor=SYSTEM)
            buy_in = BuyIn(wallet_balance(member.pk) + 1000, table.terms, table.pk, 1)
            asked = chip_requests.ask(player=member, chips=1000, buy_in=buy_in, key=self.name("ask"))
            chip_requests.decline(request_id=asked.pk, actor=self.host)
        ChipRequest.objects.filter(table=table).update(requested_at=then, ended_at=then)
        close_table(actor=SYSTEM, table_id=table.pk)
        settle(cut_off=room_time.now(), method="room", key=self.name("week"), actor=self.host)

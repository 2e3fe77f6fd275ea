from datetime import timedelta
from uuid import uuid4

import time_machine
from django.test import Client
from django.utils import timezone

from casino.accounting.api import keys
from casino.accounting.api.models import Scope
from casino.accounting.rollup.update import update_books
from casino.accounting.webhooks.models import Delivery, Webhook, new_secret
from casino.clock.tick import Tick
from casino.players.actors import SYSTEM
from tables.seasons import services as seasons
from tables.tournaments.directing.director import direct, pay_due
from tables.tournaments.services.managing import cancel
from tests.casino.cashier import cage
from tests.support.factories import make_player, make_table, make_tournament, register_players, seat_players
from tests.support.playing import drawing, play
from tests.support.schedules import make_series


def make_key(*scopes, **terms):
    """Its secret."""
    return keys.create(
        **{"name": "Tests", "scopes": scopes or Scope.values, "actor": SYSTEM, "per_minute": 100_000} | terms
    )[1]


class Api:
    def __init__(self, *scopes, **terms):
        self.secret = make_key(*scopes, **terms)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query or None)

    def read(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return response.json()

    def all(self, path, **query):
        page = self.read(path, **query)
        return page["results"] + (self.all(path, **query | {"after": page["cursor"]}) if page["has_more"] else [])

    def post(self, path, body, key=""):
        """With a new Idempotency-Key, unless `key` is one or is None."""
        headers = {} if key is None else {"Idempotency-Key": key or uuid4().hex}
        return self.client.post(f"/api/v1/{path}", body, "application/json", headers=headers)


def problem(response, status, name):
    """Checks that the answer is this problem, and returns its detail."""
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json"), response.text
    body = response.json()
    assert (body["type"], body["status"]) == (f"urn:steelwheel:problem:{name}", status) and body["title"]
    return body["detail"]


def busy_day(days_ago=0):
    """At least one row for every list. Returns the ids that their addresses take."""
    with time_machine.travel(timezone.now() - timedelta(days_ago)):
        table = make_table(rake_basis_points=1000, rake_cap=30)
        player, *_ = seat_players(table, [100] * 3, wallet=500)
        play(table, drawing(1))
        settlement_id = cage.busy_cage("=1+1")["settlement_id"]
        cashier = cage.at_work()
        cage.adjust(cashier, player, -5)
        cage.set_limit(SYSTEM, player, 50)
        cage.draw(player, 50)
        cage.reverse(cashier, cage.sell(cashier, make_player(), 20))
        tournament = make_tournament()
        register_players(tournament, 2)
        cancel(actor=SYSTEM, tournament_id=tournament.pk)
        pay_due()
        season = refunded_season()
        make_series({}, first_date=timezone.now().date() + timedelta(2))
    update_books()
    ids = {"players": player.pk, "tables": table.pk, "tournaments": tournament.pk, "settlements": settlement_id}
    return ids | {"seasons": season.pk}


def refunded_season():
    event = make_tournament(bounty=5)
    season = seasons.create(actor=SYSTEM, key=uuid4(), name="Winter", to_fund=10, event_ids=[event.pk])
    register_players(event, 3)
    direct(event.pk, Tick(timezone.now().timestamp()))
    cancel(actor=SYSTEM, tournament_id=event.pk)
    pay_due()
    seasons.cancel(actor=SYSTEM, season_id=season.pk)
    return season


def integrations(text):
    """Values for the routes of the manager's pages."""
    key, _ = keys.create(name=text, scopes=["read"], actor=SYSTEM)
    webhook = Webhook.objects.create(
        request=uuid4(), url=f"https://books.example/{text}", kinds=["day.closed"], encrypted_secret=new_secret()
    )
    delivery = Delivery.objects.create(webhook=webhook, message_id="msg_1", kind="day.closed", body=text, attempts=1)
    return {"key_id": key.pk, "webhook_id": webhook.pk, "delivery_id": delivery.pk}

"""Filling a benchmark's room through the real services. Import it once the room exists."""

import secrets
from typing import Any

from allauth.mfa.totp.internal import auth as totp
from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.db import transaction
from django.test import Client

from casino.cashier.services.sales import sell_chips
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.session_store import SessionStore
from harness.clients import Ticket
from tables.models import Sitting, Table
from tables.seats import seating
from tables.services import open_table

SEATS = 6
STACK = 1_000_000  # nobody runs out


def signed_in_player(name: str, chips: int) -> tuple[Player, str]:
    """A new player and their session cookie."""
    player = Player.objects.create_user(name)
    sell_chips(player=player, amount=chips, key=name, actor=SYSTEM)
    return player, _bare_cookie(player)


@transaction.atomic
def signed_in_visitors(count: int) -> list[str]:
    """The session cookies of new players without chips, made in bulk."""
    return [*map(_bare_cookie, Player.objects.bulk_create(Player(username=f"visitor{n}") for n in range(count)))]


def signed_in_as_staff(player: Player, role: str) -> str:
    """Gives them the role and two-factor sign-in, and returns their session cookie."""
    player.role = role
    player.set_password(secrets.token_urlsafe())
    player.save()
    totp.TOTP.activate(player, totp.generate_totp_secret())
    return cookie_of(player)


def cookie_of(player: Player) -> str:
    browser = Client()
    browser.force_login(player)
    return f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"


def _bare_cookie(player: Player) -> str:
    """Without the rest of a sign-in, which takes several times as long."""
    session = SessionStore()
    session[SESSION_KEY], session[HASH_SESSION_KEY] = str(player.pk), player.get_session_auth_hash()
    session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session.create()
    return f"{settings.SESSION_COOKIE_NAME}={session.session_key}"


@transaction.atomic
def full_table(number: int, spare: int = 0, sitting_out: bool = False, **setup: Any) -> list[Ticket]:
    """A raked six-seat table. Odd ones deal California and even ones Declare. Wallets keep `spare` chips.

    With `sitting_out`, nothing is dealt until the last player comes back, so that the clock plays for nobody.
    """
    game = "california" if number % 2 else "declare"
    stakes: dict[str, Any] = {"max_buy_in": STACK + spare, "rake_basis_points": 500, "rake_cap": 30}
    table = open_table(actor=SYSTEM, name=f"Table {number}", game=game, seats=SEATS, **stakes | setup)
    tickets = []
    for seat in range(1, SEATS + 1):
        player, cookie = signed_in_player(f"p{number}-{seat}", STACK + spare)
        seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=STACK, key="first")
        tickets.append(Ticket(table.pk, seat, cookie))
    if sitting_out:  # with no time limit: a large room takes longer to fill than a player may sit out
        table.sittings.filter(seat=SEATS).update(status=Sitting.Status.SITTING_OUT)
        Table.objects.filter(pk=table.pk).update(due_at=None, look_at=None)
    return tickets

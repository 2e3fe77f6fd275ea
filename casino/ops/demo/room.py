"""The demo room: a few tables, labeled bots, and accounts for visitors."""

import secrets
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction

from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.players.roles import Role
from tables.models import Sitting, Table
from tables.seats import seating
from tables.services import open_table

from .club import play_members
from .history import DemoHistory
from .schedule import HIGH, LIMIT, RAKE, fund, publish_week

WALLET = 20_000
GUESTS = {"guest": "a player", "guest2": "a second player", "guest3": "a third player"}
VISITORS = GUESTS | {"manager": "staff", "floor": "the floor", "cashier": "the cashier", "auditor": "the auditor"}
# Each table's settings, and its bots by seat.
TABLES: list[tuple[dict[str, Any], dict[int, str]]] = [
    (
        {"name": "Gardena", "game": "california", "seats": 6, **LIMIT},
        {1: "Wheelie", 2: "Scoop", 4: "Kicker", 5: "Deuce"},
    ),
    (
        {"name": "Both Ways", "game": "declare", "seats": 6, **RAKE},
        {1: "Bug", 3: "Patsy", 4: "Quads", 6: "Muck"},
    ),
    (
        {"name": "Long Table", "game": "california", "seats": 8, **HIGH},
        {1: "Trey", 2: "Boat", 4: "Stub", 6: "Nickel", 7: "Rail"},
    ),
    ({"name": "People Only", "game": "declare", "seats": 5, **HIGH}, {}),
]


class DemoAccount(NamedTuple):
    role: str
    username: str
    password: str


@transaction.atomic
def prepare_demo(password: str = "") -> list[DemoAccount]:
    """Builds the room on its first start. A new password signs the visitors out, and the same one does not."""
    if not settings.DEMO:
        raise Refused("Only the demo room can be given demo players.")
    visitors = {
        name: Player.objects.get_or_create(username=name, defaults={"role": name if name in Role.values else ""})[0]
        for name in VISITORS
    }
    if not Table.objects.exists():
        _build(manager=visitors["manager"], cashier=visitors["cashier"], floor=visitors["floor"])
    password = password or _new_password()
    hashed = visitors["manager"].password  # one hash for all, since hashing is slow
    if not check_password(password, hashed):
        hashed = make_password(password)
    Player.objects.filter(username__in=VISITORS).update(password=hashed)
    for name in [*GUESTS, "manager"]:
        fund(visitors[name], WALLET // 2, up_to=WALLET)
    return [DemoAccount(role, username, password) for username, role in VISITORS.items()]


def refill_bots() -> None:
    """Tops up each bot that has run short."""
    sittings = Sitting.objects.current().filter(player__is_bot=True, table__status=Table.Status.OPEN)
    sittings = sittings.filter(table__kind=Table.Kind.CASH)
    for sitting in sittings.select_related("player", "table").defer("table__state"):
        table = sitting.table
        if sitting.stack < table.min_buy_in // 2:
            amount = max(table.max_buy_in // 2 - sitting.stack, table.min_buy_in)
            with suppress(Refused):  # its hand has just ended, or the table has changed
                fund(sitting.player, amount)
                seating.top_up(table_id=table.pk, player_id=sitting.player_id, amount=amount, key=secrets.token_hex(8))


def _new_password() -> str:
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz") for _ in range(4)) for _ in range(3))


def _build(*, manager: Player, cashier: Player, floor: Player) -> None:
    tables = {
        open_table(actor=SYSTEM, **setup): {
            seat: Player.objects.create_user(name, is_bot=True) for seat, name in bots.items()
        }
        for setup, bots in TABLES
    }
    seated = {table: list(bots.values()) for table, bots in tables.items() if bots}
    DemoHistory(seated, manager=manager, cashier=cashier, floor=floor).generate()
    for table, bots in tables.items():
        for seat, bot in bots.items():
            fund(bot, table.max_buy_in // 2)
            seating.sit(table_id=table.pk, player_id=bot.pk, seat=seat, amount=table.max_buy_in // 2, key="demo")
    publish_week()
    play_members()

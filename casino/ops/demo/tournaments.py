"""The demo's own tournaments: one that waits only for the visitor, and one that is always under way or about to be."""

from datetime import timedelta
from typing import Any

from django.db import transaction

from casino.clock import room_time
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import entering, managing

from .schedule import fund

BOTS = ["Aces", "Banker", "Bluff", "Boxcars", "Bullet", "Cowboy", "Dime", "Fifth", "Jinx", "Lowball", "Nuts", "Paint"]
BOTS += ["Rainbow", "Rough", "Snow"]

SPRINT = "Sprint"
ANTES = [50, 100, 200, 300, 500, 800, 1200, 2000, 3000, 5000]
LEVELS = [(ante, 2 * ante, 120, 0) for ante in ANTES]
PACE = {"starting_stack": 2000, "seats": 6, "pause_seconds": 4, "turn_seconds": 15}

INSTANT = {"name": "Instant Sit-and-Go", "buy_in": 200, "bounty": 50, "fee": 20, "max_entries": 9}
ROLLING = {"name": "Rolling Rebuy", "game": "declare", "buy_in": 100, "fee": 10, "guarantee": 2000, "max_entries": 40}
ROLLING |= {"late_levels": 4, "re_entries": 1, "rebuys": 2, "rebuy_price": 100, "rebuy_chips": 2000}
ROLLING |= {"add_on_price": 100, "add_on_chips": 3000}
WAIT = timedelta(seconds=60)


def keep_open() -> None:
    """The sit-and-go's last seat is the visitor's, so it starts when they join, and the next then opens."""
    if not Tournament.objects.filter(name=INSTANT["name"], status=Tournament.Status.REGISTERING).exists():
        _open(INSTANT, BOTS[:8])
    if not Tournament.objects.filter(name=ROLLING["name"]).exclude(status__in=Tournament.OVER).exists():
        _open(ROLLING | {"starts_at": room_time.now() + WAIT}, BOTS[-11:])


@transaction.atomic
def _open(settings: dict[str, Any], names: list[str]) -> None:
    structure = Structure.objects.filter(name=SPRINT).first()
    structure = structure or managing.save_structure(actor=SYSTEM, name=SPRINT, levels=LEVELS)
    tournament = managing.create(actor=SYSTEM, structure=structure, **PACE, **settings)
    for name in names:
        bot = Player.objects.filter(username=name, is_bot=True).first() or Player.objects.create_user(name, is_bot=True)
        fund(bot, tournament.entry_cost)
        entering.register(tournament_id=tournament.pk, player_id=bot.pk, key="demo")

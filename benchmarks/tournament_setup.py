"""A benchmark's tournament, filled through the real services. Import it once the room exists."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from casino.clock import heartbeats, outages
from casino.ledger.models import Account
from casino.players.actors import SYSTEM
from gameplay.runtime.encoding import decode
from harness.clients import Ticket
from tables.models import Table
from tables.tournaments.models import Payout, Tournament
from tables.tournaments.rules.levels import Level
from tables.tournaments.services import entering, managing

from .seeding import signed_in_player

BUY_IN, FEE = 100, 10
NOTICE = timedelta(seconds=3)


def levels_for(players: int) -> list[Level]:
    """Levels shorten as the field shrinks, so that a player gets about as many hands in a field of any size."""
    antes = [round(100 * 1.5**number) for number in range(36)]
    return [Level(ante, 2 * ante, max(round(players / ante), 2)) for ante in antes]


class TournamentSetup:
    def __init__(self, players: int, levels: Sequence[Level] = (), **settings: Any) -> None:
        structure = managing.save_structure(actor=SYSTEM, name="Benchmark", levels=levels or levels_for(players))
        pace = {"turn_seconds": 300, "pause_seconds": 0, "starts_at": timezone.now() + timedelta(days=1)}
        terms = {"buy_in": BUY_IN, "fee": FEE, "max_entries": players}
        self.id = managing.create(actor=SYSTEM, name="Benchmark", structure=structure, **pace | terms | settings).pk
        self.tournament = Tournament.objects.filter(pk=self.id)
        self.cookies = dict(map(self._enter, range(players)))

    def start_soon(self) -> float:
        """Once the room's clock is running. Returns the time of the start."""
        while (silence := outages.seconds_since_tick()) is None or silence > heartbeats.AWAY_SECONDS:
            time.sleep(0.1)
        start = timezone.now() + NOTICE
        managing.change(actor=SYSTEM, tournament_id=self.id, starts_at=start)
        return start.timestamp()

    def tickets(self) -> list[Ticket]:
        """Everyone's latest seat, table by table. Empty before the start."""
        entries = self.tournament.get().entries.exclude(sitting=None).order_by("sitting__table")
        seats = entries.values_list("sitting__table", "sitting__seat", "player")
        return [Ticket(table_id, seat, self.cookies[player_id]) for table_id, seat, player_id in seats]

    def all_dealt(self) -> bool:
        states = Table.objects.filter(in_tournament__tournament=self.id).values_list("state", flat=True)
        return all(state and decode(state).hand_number for state in states)

    def all_paid(self) -> bool:
        finished = self.tournament.filter(status=Tournament.Status.FINISHED).exists()
        return finished and not Payout.objects.filter(entry__tournament=self.id, paid_at=None).exists()

    def paid_equals_pool(self) -> bool:
        """The entrants' wallets were empty once they had registered."""
        wallets = Account.objects.filter(kind=Account.Kind.WALLET, player__in=self.cookies)
        return bool(wallets.aggregate(paid=Sum("balance"))["paid"] == BUY_IN * len(self.cookies))

    @transaction.atomic
    def _enter(self, number: int) -> tuple[int, str]:
        player, cookie = signed_in_player(f"entrant{number}", BUY_IN + FEE)
        entering.register(tournament_id=self.id, player_id=player.pk, key="first")
        return player.pk, cookie

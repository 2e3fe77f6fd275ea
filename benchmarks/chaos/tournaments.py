"""Sit-and-gos, one after another, so that faults strike starts, moves and payouts. Import it once the room exists."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from django.db import connection

from benchmarks.seeding import signed_in_player
from casino.core.db.errors import UNAVAILABLE
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from gameplay.engine import LIMITS
from harness.clients import Json, Ticket
from harness.reconciliation import ClientLog
from tables.tournaments.models import Payout, Tournament, TournamentEntry
from tables.tournaments.services import entering, managing

from .client import Client

T = TypeVar("T")

PLAYERS, SEATS = 8, 3
WALLET, BUY_IN, FEE, BOUNTY = 1_000_000, 100, 10, 25
PATIENCE_SECONDS = 300  # for the last one to finish


class SitAndGoLoop:
    def __init__(self) -> None:
        levels = [(500, 1000, 10), (1000, 2000, 10)]
        self.structure = managing.save_structure(actor=SYSTEM, name="Chaos", levels=levels)
        players = [signed_in_player(f"entrant{number}", WALLET) for number in range(PLAYERS)]
        self.cookies = {player.pk: cookie for player, cookie in players}
        self.finished, self.moves, self.last_call, self.stuck = 0, 0, False, False

    async def play(self, ports: Sequence[int], client_log: ClientLog, think: float) -> None:
        join = partial(Client, ports=ports, client_log=client_log, think=think)
        while not self.last_call:
            tournament_id = await _retrying(self._fill)
            tickets = await _retrying(partial(self._tickets, tournament_id))
            await asyncio.gather(*[self._follow(ticket, join) for ticket in tickets])
            await _retrying(lambda: not Payout.objects.filter(paid_at=None).exists())
            self.finished += 1

    async def finish(self, playing: asyncio.Task[None]) -> None:
        """Lets the one in progress finish and pay."""
        self.last_call = True
        await asyncio.wait([playing], timeout=PATIENCE_SECONDS)
        self.stuck = not playing.done()

    def figures(self) -> Json:
        """Fees are all that the players can have lost between them."""
        surplus = sum(map(wallet_balance, self.cookies)) - PLAYERS * (WALLET - FEE * self.finished)
        return {
            "tournaments": self.finished,
            "moves": self.moves,
            "lost_prize_chips": max(-surplus, 0),
            "doubled_prize_chips": max(surplus, 0),
            "stuck_tournaments": int(self.stuck),
        }

    async def _follow(self, ticket: Ticket, join: Callable[[Ticket], Client]) -> None:
        while True:
            client = join(ticket)
            playing = asyncio.create_task(client.play())
            try:
                while "seat" in (you := client.view.get("you", {"seat": None})):
                    await asyncio.sleep(0.05)
            finally:
                playing.cancel()
            if "place" in you:
                return
            ticket, self.moves = ticket._replace(table_id=you["moved_to"]), self.moves + 1

    def _fill(self) -> int:
        """Safe to repeat from any point."""
        name, game = f"Chaos {self.finished + 1}", ["california", "declare"][self.finished % 2]
        terms = {"buy_in": BUY_IN, "fee": FEE, "bounty": BOUNTY, "max_entries": PLAYERS, "seats": SEATS}
        pace = {"turn_seconds": 120, "pause_seconds": 0}  # a client may be slow to learn of its seat
        tournament = Tournament.objects.filter(name=name).first() or managing.create(
            actor=SYSTEM,
            name=name,
            game=game,
            limit=[*LIMITS][self.finished % len(LIMITS)],
            structure=self.structure,
            **terms | pace,
        )
        for player_id in self.cookies:
            entering.register(tournament_id=tournament.pk, player_id=player_id, key="first")
        return tournament.pk

    def _tickets(self, tournament_id: int) -> list[Ticket]:
        entries = TournamentEntry.objects.filter(tournament=tournament_id).exclude(sitting=None)
        seats = entries.values_list("sitting__table", "sitting__seat", "player")
        return [Ticket(table_id, seat, self.cookies[player_id]) for table_id, seat, player_id in seats]


async def _retrying(work: Callable[[], T]) -> T:
    """Until the database answers, and with something."""

    def attempt() -> T | None:
        try:
            with suppress(*UNAVAILABLE):
                return work()
            return None
        finally:
            connection.close()

    while not (answer := await asyncio.to_thread(attempt)):
        await asyncio.sleep(0.2)
    return answer

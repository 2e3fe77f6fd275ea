"""Sit-and-gos with bounties, one after another, in short seasons with a fund. Import it once the room exists.

Faults strike their starts, moves and payouts. Where it has got to is read from the database, which a restore rewinds.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from uuid import UUID

from django.db.models import Count, Sum

from benchmarks.seeding import signed_in_player
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Account, Line
from casino.players.actors import SYSTEM
from gameplay.engine import LIMITS
from harness.clients import Json, Ticket
from harness.reconciliation import ClientLog
from tables.seasons import services as seasons
from tables.tournaments.models import Payout, Season, Tournament, TournamentEntry
from tables.tournaments.services import entering, managing

from .client import Client
from .desk import retrying

PLAYERS, SEATS = 8, 3
WALLET, BUY_IN, FEE, BOUNTY, TO_FUND = 1_000_000, 100, 10, 25, 7
EVENTS_A_SEASON = 2
PATIENCE_SECONDS = 300  # for the last one to finish


class SitAndGoLoop:
    def __init__(self) -> None:
        levels = [(500, 1000, 10), (1000, 2000, 10)]
        self.structure = managing.save_structure(actor=SYSTEM, name="Chaos", levels=levels)
        players = [signed_in_player(f"entrant{number}", WALLET) for number in range(PLAYERS)]
        self.cookies = {player.pk: cookie for player, cookie in players}
        self.moves, self.last_call, self.stuck = 0, False, False

    async def play(self, ports: Sequence[int], client_log: ClientLog, think: float) -> None:
        join = partial(Client, ports=ports, client_log=client_log, think=think)
        while True:
            tournament_id = await retrying(self.fill)
            tickets = await retrying(partial(self._tickets, tournament_id))
            await asyncio.gather(*[self._follow(ticket, join) for ticket in tickets])
            await retrying(lambda: _is_all_paid() or None)
            if self.last_call:
                await retrying(end_seasons)
                return

    async def finish(self, playing: asyncio.Task[None]) -> None:
        """Lets the one in progress finish and pay."""
        self.last_call = True
        await asyncio.wait([playing], timeout=PATIENCE_SECONDS)
        self.stuck = not playing.done()

    def figures(self) -> Json:
        """Fees are all that the players can have lost between them. Bounties and funds must reach them whole."""
        finished = Tournament.objects.filter(status=Tournament.Status.FINISHED).count()
        surpluses = {
            "prize": sum(map(wallet_balance, self.cookies)) - PLAYERS * (WALLET - FEE * finished),
            "bounty": self._paid_from(Account.Kind.BOUNTIES) - PLAYERS * BOUNTY * finished,
            "fund": self._paid_from(Account.Kind.SEASON_FUND) - PLAYERS * TO_FUND * finished,
        }
        figures = {"tournaments": finished, "seasons": Season.objects.count(), "moves": self.moves}
        for name, surplus in surpluses.items():
            figures |= {f"lost_{name}_chips": max(-surplus, 0), f"doubled_{name}_chips": max(surplus, 0)}
        return figures | {"stuck_tournaments": int(self.stuck)}

    def fill(self) -> int:
        """Opens the next unless one is under way, and registers everyone. Safe to repeat from any point."""
        tournament = Tournament.objects.exclude(status=Tournament.Status.FINISHED).first() or self._open_next()
        if not tournament.season_id:
            number = Season.objects.exclude(status=Season.Status.OPEN).count() + 1
            season = seasons.create(actor=SYSTEM, key=UUID(int=number), name=f"Season {number}", to_fund=TO_FUND)
            events = [*season.events.values_list("pk", flat=True), tournament.pk]
            seasons.change(actor=SYSTEM, season_id=season.pk, event_ids=events)
        for player_id in self.cookies:
            entering.register(tournament_id=tournament.pk, player_id=player_id, key="first")
        return tournament.pk

    def _open_next(self) -> Tournament:
        end_seasons(EVENTS_A_SEASON)
        played = Tournament.objects.count()
        terms = {"buy_in": BUY_IN, "fee": FEE, "bounty": BOUNTY, "max_entries": PLAYERS, "seats": SEATS}
        pace = {"turn_seconds": 120, "pause_seconds": 0}  # a client may be slow to learn of its seat
        return managing.create(
            actor=SYSTEM,
            name=f"Chaos {played + 1}",
            game=["california", "declare"][played % 2],
            limit=[*LIMITS][played % len(LIMITS)],
            structure=self.structure,
            **terms | pace,
        )

    def _tickets(self, tournament_id: int) -> list[Ticket] | None:
        """Of those who are still in, once it has started."""
        if not Tournament.objects.get(pk=tournament_id).started_at:
            return None
        entries = TournamentEntry.objects.filter(tournament=tournament_id, status=TournamentEntry.Status.PLAYING)
        seats = entries.values_list("sitting__table", "sitting__seat", "player")
        return [Ticket(table_id, seat, self.cookies[player_id]) for table_id, seat, player_id in seats]

    async def _follow(self, ticket: Ticket, join: Callable[[Ticket], Client]) -> None:
        while True:
            client = join(ticket)
            playing = asyncio.create_task(client.play())
            try:
                while "seat" in (you := client.view.get("you", {"seat": None})):
                    await asyncio.sleep(0.1)
            finally:
                playing.cancel()
            if "place" in you:
                return
            ticket, self.moves = ticket._replace(table_id=you["moved_to"]), self.moves + 1

    def _paid_from(self, kind: Account.Kind) -> int:
        """The chips that went to the players' wallets from accounts of that kind."""
        entries = Line.objects.filter(account__kind=kind, amount__lt=0).values("entry")
        lines = Line.objects.filter(entry__in=entries, account__player__in=self.cookies)
        return int(lines.aggregate(chips=Sum("amount", default=0))["chips"])


def end_seasons(events: int = 1) -> bool:
    """Those with so many events. Every other one is canceled, which refunds its fund instead of paying it by rank."""
    for season in Season.objects.annotate(played=Count("events")).filter(status=Season.Status.OPEN, played__gte=events):
        (seasons.end if season.key.int % 2 else seasons.cancel)(actor=SYSTEM, season_id=season.pk)
    return True


def _is_all_paid() -> bool:
    playing = Tournament.objects.exclude(status=Tournament.Status.FINISHED)
    return not (playing.exists() or Payout.objects.filter(paid_at=None).exists())

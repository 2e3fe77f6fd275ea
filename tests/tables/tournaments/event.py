"""A tournament in the database, under a clock that only the test moves."""

import time
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from types import SimpleNamespace

from django.utils import timezone
from msgspec.structs import replace

from casino.clock import room_time
from casino.clock.tick import Tick
from casino.ledger.accounts import wallet_balance
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay import engine
from gameplay.dealer.state import Instructions
from gameplay.dealer.tournament import TournamentDealer
from gameplay.dealer.visibility import view_for
from gameplay.fairness import DeckQueue
from gameplay.runtime import services, store
from gameplay.runtime.encoding import encode
from gameplay.runtime.timers import TABLES
from tables.models import Sitting, Table
from tables.tournaments.directing import director
from tables.tournaments.services import controlling
from tables.tournaments.services import managing as staff
from tests.support.factories import make_tournament, register_players

serial = count(1)


class Event:
    """It is scheduled for a minute from now. Turns last so long that nobody times out by accident."""

    def __init__(self, monkeypatch, players, wallet=0, **settings):
        self.now, self.lost, self.rng = float(int(time.time())), {}, Random(0)
        for module in ("casino.clock.timers", "gameplay.runtime.services", "tables.seats.seating", "tables.services"):
            monkeypatch.setattr(f"{module}.room_time", SimpleNamespace(time=lambda: self.now, now=room_time.now))
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromtimestamp(self.now, UTC))
        monkeypatch.setattr(director, "rng", self.rng)
        defaults = {"starts_at": timezone.now() + timedelta(minutes=1), "max_entries": 100, "pause_seconds": 4}
        self._tournament = make_tournament(**defaults | {"turn_seconds": 300, "time_bank_seconds": 600} | settings)
        self.id = self._tournament.pk
        self.players = register_players(self._tournament, players, wallet)

    @property
    def tournament(self):
        self._tournament.refresh_from_db()
        return self._tournament

    @property
    def tables(self):
        """The ids of those in play."""
        seated = Sitting.objects.current().filter(table__in_tournament__tournament=self.id)
        return sorted(set(seated.values_list("table", flat=True)))

    @property
    def sizes(self):
        return sorted(len(self.at(table)) for table in self.tables)

    @property
    def dealing(self):
        """The tables with a hand in progress."""
        return [table for table in self.tables if store.load(table).live_hand]

    def at(self, table):
        return [each.player for each in Sitting.objects.current().filter(table=table).order_by("player")]

    def entry(self, player):
        return self._tournament.entries.filter(player=player).latest("pk")

    def table_of(self, player):
        return self.entry(player).sitting.table_id

    def stack(self, player):
        return self.entry(player).sitting.stack

    def view(self, player, table=None):
        return view_for(store.load(table or self.table_of(player)), player.pk)

    def wallets(self, *players):
        director.pay_due()
        return [wallet_balance(player.pk) for player in players or self.players]

    def places(self, *players):
        return [self.entry(player).place for player in players or self.players]

    def ask(self, service, player, **arguments):
        return service(tournament_id=self.id, player_id=player.pk, **arguments)

    def buy(self, service, player, key=None):
        return self.ask(service, player, key=key or str(next(serial)))

    def order(self, name, /, **arguments):
        service = getattr(controlling, name, None) or getattr(staff, name)
        service(actor=SYSTEM, tournament_id=self.id, **arguments)
        return self.wait(0)

    def join(self, count=1, wallet=0):
        self.players += (players := register_players(self._tournament, count, wallet))
        return players

    def wait(self, seconds):
        """Then sweeps until nothing more is due."""
        self.now += seconds
        for _ in range(10):
            tick = Tick(self.now, **self.lost)
            for tournament_id in (tournaments := director.due_ids(tick)):
                director.direct(tournament_id, tick)
            if tables := TABLES.due_ids(Tick(self.now)):
                services.process_due(tables, tick)
            elif not tournaments:
                return self
        raise AssertionError("Something is always due.")

    def start(self):
        return self.wait(60).wait(1)

    def deal(self):
        """Lets any showdown end, and the next hands begin."""
        return self.wait(4).wait(1)

    def play(self, table, all_in=()):
        """Plays out the hand. Everyone but those `all_in` folds."""
        shoving = {player.pk for player in all_in}
        while hand := (state := store.load(table)).live_hand:
            player_id, options = state.seats[hand.to_act[0]].player_id, engine.options(hand, hand.to_act[0])
            if hand.street is engine.Street.DRAW:
                move = engine.Draw()
            elif player_id in shoving:
                move = engine.Raise(options.max_raise) if options.max_raise else engine.Call()
            else:
                move = engine.Fold()
            answer = (player_id, state.hand_number, hand.turn, move)
            services.call_dealer(table, lambda dealer, answer=answer: dealer.answer(*answer))
        return self

    def showdown(self, winner, *losers):
        """Deals the hand that has just begun afresh until `winner` would scoop, and plays it all-in."""
        state = store.load(table := self.table_of(winner))
        assert state.live_hand
        undealt = replace(
            state,
            hand=None,
            hand_number=state.hand_number - 1,
            next_deal=0,
            decks=DeckQueue(),
            instructions=Instructions(),
        )
        while True:
            dealer = TournamentDealer(undealt, self.now, lambda: self.rng.randbytes(32))
            dealer.run_clock(Tick(self.now))
            best, *others = (dealer.state.hand.players[state.seat_of(each.pk)].cards for each in (winner, *losers))
            beaten = (engine.high(cards).strength < engine.high(best).strength for cards in others)
            if all(beaten) and not any(engine.low(cards).eight_or_better for cards in others):
                break
        Table.objects.filter(pk=table).update(state=encode(replace(dealer.state, instructions=state.instructions)))
        return self.play(table, [winner, *losers])

    def knock_out(self, winner, *losers):
        return self.showdown(winner, *losers).deal()

    def check(self):
        assert audit().problems == []

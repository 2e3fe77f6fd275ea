"""A whole tournament in memory, on a clock of its own: the real director's rulings and the real dealers, no database.

Import it once Django is set up.
"""

import heapq
from collections.abc import Callable, Sequence
from copy import copy
from random import Random
from statistics import mean

import msgspec
from msgspec.structs import replace

from casino.clock.tick import Tick
from gameplay import bots, engine
from gameplay.dealer import deadlines
from gameplay.dealer.effects import HandFinished, Stopped
from gameplay.dealer.state import LEAVING, PLAYING, SITTING_OUT, Instructions, Seat, Setup, TableState
from gameplay.dealer.tournament import TournamentDealer
from gameplay.dealer.visibility import view_for
from tables.tournaments.directing import decisions, level_clock
from tables.tournaments.models import Tournament
from tables.tournaments.rules.field import Entrant, Field, FieldTable

Play = Callable[[TableState, int, Random], engine.Move]  # for this seat
TICK_SECONDS = 0.2


def as_a_bot(state: TableState, seat: int, rng: Random) -> engine.Move:
    return bots.decide(msgspec.to_builtins(view_for(state, state.seats[seat].player_id), str_keys=True), rng)


class Simulation:
    """Subclasses may watch it through `dealt`, `played` and `directed`. Entries and players have the same numbers."""

    def __init__(self, tournament: Tournament, rng: Random, play: Play, seconds_a_move: float) -> None:
        self.tournament, self.rng, self.play, self.seconds_a_move = tournament, rng, play, seconds_a_move
        self.now, self.hands, self.opened = 0.0, 0, 0
        self.tables: dict[int, TableState] = {}  # by number
        self.entrants: dict[int, Entrant] = {}
        self.waiting: list[Entrant] = []
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._serial, self._wakes_at = 0, dict[int, float]()  # by table; 0 is the director
        tournament.status = Tournament.Status.RUNNING
        level_clock.set_to(tournament, level=1)

    def enter(self, absent: bool = False) -> None:
        tournament, number = self.tournament, len(self.entrants) + 1
        if tournament.registration_open:
            self.entrants[number] = Entrant(number, number, tournament.starting_stack, absent=absent)
            self.waiting.append(self.entrants[number])
            tournament.entry_count += 1
            tournament.collected += tournament.buy_in
            self._wake(0, self.now)

    def at(self, time: float, event: Callable[[], None]) -> None:
        self._serial += 1
        heapq.heappush(self._events, (time, self._serial, event))

    def run(self) -> float:
        """Returns the seconds that it took."""
        while self.tournament.status != Tournament.Status.FINISHED:
            self.now, _, event = heapq.heappop(self._events)
            event()
        return self.now

    def dealt(self, state: TableState) -> None:
        pass

    def played(self, state: TableState) -> None:
        pass

    def directed(self, field: Field) -> None:
        pass

    def _wake(self, number: int, time: float) -> None:
        def wake() -> None:
            if self._wakes_at.get(number) == time:
                del self._wakes_at[number]
                self._run_dealer(number) if number else self._direct()

        if time < self._wakes_at.get(number, float("inf")):
            self._wakes_at[number] = time
            self.at(time, wake)

    def _run_dealer(self, number: int) -> None:
        if not (before := self.tables.get(number)):
            return
        dealer = TournamentDealer(before, self.now, lambda: self.rng.randbytes(32))
        if hand := before.live_hand:
            seat = hand.to_act[0]
            dealer.answer(
                before.seats[seat].player_id, before.hand_number, hand.turn, self.play(before, seat, self.rng)
            )
        else:
            dealer.run_clock(Tick(self.now))
        effects = dealer.finish()
        state = self.tables[number] = dealer.state
        if state.hand_number > before.hand_number:
            self.dealt(state)
        if any(isinstance(effect, HandFinished) for effect in effects):
            self._record(state)
        if Stopped() in effects:
            self._wake(0, self.now + TICK_SECONDS)
        if state.live_hand:
            self._wake(number, self.now + self.seconds_a_move * self.rng.uniform(0.5, 1.5))
        elif (due := deadlines.due_at(state)) is not None:
            self._wake(number, due)

    def _record(self, state: TableState) -> None:
        assert state.hand
        self.hands += 1
        for number, player in state.hand.players.items():
            entrant = self.entrants[state.seats[number].player_id]
            entrant.stack = state.seats[number].stack
            if not entrant.stack:
                entrant.busted_at, entrant.busted_with = self.now, player.starting_stack
        self.played(state)

    def _direct(self) -> None:
        tournament = self.tournament
        field = Field(tournament.seats, [self._felt(each) for each in self.tables.values()], self.waiting, self.opened)
        for entrant in self.entrants.values():
            entrant.place = entrant.place and entrant.place + len(self.waiting)
        before = {field_table: copy(field_table) for field_table in field.tables}
        decisions.decide(tournament, field, self.now, self.rng)
        self.waiting, self.opened = [], field.last_number
        for field_table in field.broken:
            del self.tables[field_table.number]
        for field_table in field.tables:
            self._order(field_table, before.get(field_table, FieldTable(field_table.number)))
        if tournament.clock_ends:
            self._wake(0, tournament.clock_ends)
        self.directed(field)

    def _felt(self, state: TableState) -> FieldTable:
        assert state.instructions
        stopped, stopping = state.instructions.stopped, state.instructions.stop_after is not None
        entrants = [self.entrants[seat.player_id] for seat in state.seats.values() if stopped or not seat.stack]
        return FieldTable(state.table_id, state.table_id, set(state.seats), entrants, stopped, stopping)

    def _order(self, field_table: FieldTable, before: FieldTable) -> None:
        tournament, stakes = self.tournament, self.tournament.stakes
        pace = (tournament.turn_seconds, tournament.time_bank_seconds, tournament.pause_seconds)
        game = tournament.game
        setup = Setup("", game, tournament.seats, stakes.ante, stakes.min_bet, 0, 0, 0, 0, *pace, "open", "tournament")
        setup = replace(setup, limit=tournament.limit, big_bet=stakes.big_bet)
        state = self.tables.get(field_table.number) or TableState(
            field_table.number, 0, setup, 0, instructions=Instructions(stopped=True)
        )
        seats = {} if before.stopped else state.seats.copy()
        seats |= {each.seat: _seat(each) for each in field_table.entrants if each.seat not in seats}
        assert state.instructions
        stop_after = (state.instructions.stop_after or 0) if field_table.stopping else None
        if before.stopped and not field_table.stopped:
            stop_after = state.hand_number + 1 if tournament.hand_for_hand else None
            self._wake(field_table.number, self.now + TICK_SECONDS)
        self.tables[field_table.number] = replace(
            state, setup=setup, seats=seats, instructions=Instructions(stop_after, field_table.stopped)
        )


def _seat(entrant: Entrant) -> Seat:
    status = LEAVING if entrant.removed else SITTING_OUT if entrant.absent else PLAYING
    return Seat(entrant.entry_id, entrant.player_id, 0, "", False, entrant.stack, status, None, 0)


def simulate(rows: Sequence[Sequence[int]], entries: int, seed: int, limit: str = "no_limit") -> float:
    """The seconds to a winner. Even seeds play California, and odd ones Declare."""
    tournament = Tournament(game=["california", "declare"][seed % 2], limit=limit, rows=rows, buy_in=100)
    simulation = Simulation(tournament, Random(seed), as_a_bot, mean(deadlines.BOT_SECONDS))
    for _ in range(entries):
        simulation.enter()
    return simulation.run()

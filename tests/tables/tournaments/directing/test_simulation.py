"""Whole tournaments through the real rulings and dealers, watched by a judge who shares no code with them."""

from collections import Counter
from importlib import import_module
from itertools import groupby
from math import ceil
from random import Random
from statistics import mean

import pytest
from django.apps import apps
from django.db import connection

from gameplay import engine
from harness.simulation import Simulation, simulate
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.rules import field as balancing
from tables.tournaments.rules import prizes

STACK = 1000


def recklessly(state, seat, rng):
    """So that several often go out in one hand."""
    options, luck = engine.options(state.hand, seat), rng.random()
    if not isinstance(options, engine.BetOptions):
        return engine.out_of_time(state.hand, seat)
    if luck < 0.12 and options.max_raise:
        return engine.Raise(options.max_raise)
    return engine.Fold() if luck > 0.55 else engine.Call()


class Judged(Simulation):
    def __init__(self, seed, entries):
        rng = Random(seed)
        rows = [[10 * 2**level, 20 * 2**level, 90, rng.choice([0, 0, 30])] for level in range(6)]
        settings = {"game": rng.choice(["california", "declare"]), "seats": rng.randint(3, 8), "late_levels": seed % 3}
        tournament = Tournament(rows=rows, starting_stack=STACK, buy_in=97, pause_seconds=rng.randint(0, 6), **settings)
        super().__init__(tournament, rng, recklessly, seconds_a_move=2)
        self.seen, self.busts, self.round, self.in_round = Counter(), {}, 0, set()
        self.were = {}
        absentees, late = rng.choice([0, 0.1, 0.1, 0.5, 1]), rng.randint(0, entries - 3) * bool(seed % 3)
        for _ in range(entries - late):
            self.enter(absent=rng.random() < absentees)
        for _ in range(late):
            self.at(rng.uniform(1, 89), lambda: self.enter(absent=rng.random() < absentees))

    def dealt(self, state):
        assert state.hand.players.keys() == state.seats.keys()
        if self.tournament.hand_for_hand and state.instructions.stop_after:
            assert state.table_id not in self.in_round
            self.in_round.add(state.table_id)
        else:
            assert not self.tournament.hand_for_hand
        assert not self.tournament.on_break or state.instructions.stop_after

    def played(self, state):
        busted = {
            state.seats[number].player_id: player.starting_stack
            for number, player in state.hand.players.items()
            if not state.seats[number].stack
        }
        self.seen["double bust"] += len(busted) > 1
        self.busts |= {player: (self.now, state.table_id, stack) for player, stack in busted.items()}
        self.check_seats()

    def directed(self, field):
        if self.tournament.status == "finished":
            return
        self.check_seats()
        for entrant, source, _ in field.seated:
            self.seen["move" if source else "late entry" if self.now else "entry"] += 1
            assert not source or source.number not in self.tables or self.tables[source.number].hand is None
            assert not source or self.were.get(entrant.entry_id, 0) < entrant.moves
            self.were[entrant.entry_id] = entrant.moves
        if not any(state.hand for state in self.tables.values()):
            self.seen["round"] += len(self.in_round) > 1
            self.in_round = set()
        self.check_order(field.placed)

    def check_seats(self):
        seats = [seat for state in self.tables.values() for seat in state.seats.values()]
        seated = [seat.player_id for seat in seats]
        assert len(seated) == len(set(seated))
        waiting = {each.player_id for each in self.waiting}
        assert {number for number, each in self.entrants.items() if not each.place} - waiting <= set(seated)
        assert sum(seat.stack for seat in seats) == STACK * (len(self.entrants) - len(waiting))
        assert all(len(state.seats) <= self.tournament.seats for state in self.tables.values())
        self.check_balance()

    def check_balance(self):
        """A table with players to spare deals no new hand, unless as many as are ever called already wait to give."""
        sizes = [len(state.seats) for state in self.tables.values()]
        held = [
            state.instructions.stopped or state.instructions.stop_after is not None for state in self.tables.values()
        ]
        if self.tournament.hand_for_hand and all(held):
            return
        assert len(sizes) == ceil(sum(sizes) / self.tournament.seats), "A table should have broken."
        spare = [stops for size, stops in zip(sizes, held, strict=True) if size > max(min(sizes) + 1, mean(sizes))]
        assert all(spare) or sum(spare) >= 8, "The tables are uneven."
        assert spare or max(sizes) - min(sizes) <= 1

    def check_order(self, placed):
        for one in placed:
            for other in placed:
                (*hand, stack), (*other_hand, other_stack) = self.busts[one.player_id], self.busts[other.player_id]
                if hand == other_hand:
                    assert (one.place < other.place) == (stack > other_stack)
                self.seen["tie"] += one is not other and one.place == other.place

    def judge(self):
        self.run()
        places, expected = sorted(entrant.place for entrant in self.entrants.values()), 1
        for place, tied in groupby(places):
            assert place == expected
            expected += len(list(tied))
        [winner] = [entrant for entrant in self.entrants.values() if entrant.place == 1]
        assert winner.stack == STACK * len(places)
        assert sum(prizes.won(self.tournament.final_prizes, places)) == 97 * len(places)
        return self.seen


def judge_many(seeds, largest):
    seen = Counter()
    for seed in seeds:
        seen += Judged(seed, largest if seed % 25 == 0 else round(3 * (largest / 3) ** Random(seed).random())).judge()
    assert seen.keys() >= {"move", "late entry", "double bust", "tie", "round"}


def test_a_few_tournaments():
    judge_many(range(17), 60)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 400, 50))
def test_hundreds_of_tournaments(first):
    judge_many(range(first, first + 50), 200)


def test_the_judge_notices_tables_left_uneven(monkeypatch):
    monkeypatch.setattr(balancing.Field, "_oversized", lambda self, fair: [])
    with pytest.raises(AssertionError, match="uneven"):
        judge_many(range(17), 60)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "entries"), [("Slow", 6), ("Regular", 12), ("Turbo", 6), ("Turbo", 40)])
def test_the_bots_finish_in_about_the_estimated_time(db, name, entries):
    import_module("tables.tournaments.migrations.0002_structures").ship(apps, connection.schema_editor())
    rows = Structure.objects.get(name=name).rows
    seconds = mean(simulate(rows, entries, seed) for seed in range(4))
    assert seconds == pytest.approx(Tournament(rows=rows).estimate_seconds(entries), rel=0.25)

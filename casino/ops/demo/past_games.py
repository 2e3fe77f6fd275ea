"""The demo's scheduled games of the past month: one that fills, and one that is mostly called off."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from uuid import uuid4

from casino.clock import room_time
from casino.clock.tick import Tick
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.schedule.models import ScheduledGame, Series
from tables.schedule.services import reservations, series
from tables.schedule.timers import SCHEDULE
from tables.seats import seating

from . import hands
from .schedule import RAKE, fund, new_key

BUY_IN, HANDS = 500, 4
# Each game's name, seats and hour, and by the day of the month how many regulars sign up.
GAMES = [
    ("Early Bird", 6, 11, {6: 1, 13: 2, 20: 3, 27: 2}),
    ("Four at Two", 4, 14, {1: 2, 8: 4, 15: 3, 22: 3, 29: 2}),
]
VISITORS = {1: ["Drifter", "Tourist"], 22: ["Rookie"], 29: ["Fresh", "Newbie"]}  # who come just this once


class PastGames:
    def __init__(
        self,
        regulars: list[Player],
        first_day: date,
        *,
        move_to: Callable[[datetime], None],
        play_a_hand: Callable[[int], None],
    ) -> None:
        """Publishes them, on the month's first day."""
        self.regulars, self.move_to, self.play_a_hand = regulars, move_to, play_a_hand
        self.due: dict[int, tuple[ScheduledGame, int]] = {}
        for name, seats, hour, sign_ups in GAMES:
            first, *_, last = (first_day + timedelta(days=number) for number in sign_ups)
            when = {"weekdays": [first.weekday()], "starts": time(hour), "closes": time(hour + 2)}
            setup = {"name": name, "seats": seats, "min_buy_in": BUY_IN, **RAKE}
            weekly = series.publish(
                kind=Series.Kind.CASH, setup=setup, key=uuid4(), actor=SYSTEM, first_date=first, last_date=last, **when
            )
            for game, (number, count) in zip(weekly.games.order_by("date"), sign_ups.items(), strict=True):
                self.due[number] = game, count

    def play(self, number: int) -> None:
        """The game of this day of the month, if it has one. It is over before the evening."""
        if number not in self.due:
            return
        game, count = self.due[number]
        bots = [*self.regulars[:count], *(Player.objects.create_user(n, is_bot=True) for n in VISITORS.get(number, ()))]
        for bot in bots:
            reservations.reserve(game_id=game.pk, player_id=bot.pk)
        self._run_schedule(game.starts_at)
        if not (table := game.tables.first()):
            return
        for seat, bot in enumerate(bots, 1):
            fund(bot, BUY_IN)
            seating.sit(table_id=table.pk, player_id=bot.pk, seat=seat, amount=BUY_IN, key=new_key())
        for _ in range(HANDS):
            self.play_a_hand(table.pk)
        hands.stand_up(table.pk, bots)
        assert game.closes_at
        self._run_schedule(game.closes_at)

    def _run_schedule(self, at: datetime) -> None:
        self.move_to(at)
        for timer in SCHEDULE:
            timer.run(Tick(room_time.time()))

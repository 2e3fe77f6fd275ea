"""When a table next needs its dealer. Times are seconds since 1970."""

from msgspec.structs import replace

from casino.clock.tick import Tick

from .state import Seat, TableState

STAND_UP_SECONDS = 600  # of sitting out
RECONNECT_SECONDS = 5  # the least that an interrupted turn has left once the room is back
LEAST_PAUSE_SECONDS = 2  # a dealer may wait this long between hands, whatever the table's pause
BOT_SECONDS = (0.9, 1.5, 1.1, 2.2, 0.8, 1.3, 1.8)  # a bot's pause, which does not depend on its cards


def acts_at(state: TableState, number: int) -> float:
    """When the dealer acts for a seat that owes a decision."""
    seat = state.seats[number]
    if seat.bot:
        return state.turn_began + BOT_SECONDS[(state.version + number) % len(BOT_SECONDS)]
    return state.turn_ends + seat.time_bank


def stands_at(seat: Seat) -> float | None:
    return None if seat.sat_out_at is None else seat.sat_out_at + STAND_UP_SECONDS


def due_at(state: TableState) -> float | None:
    if state.hand is None:
        times = [time for time in [state.next_deal, *map(stands_at, state.seats.values())] if time is not None]
        return min(times, default=None)
    return min([acts_at(state, number) for number in state.hand.to_act], default=state.next_deal)


def pull_back(state: TableState, now: float) -> None:
    """After the time has stepped back, a wait that began in the future starts again."""
    state.turn_began = min(state.turn_began, now)
    if state.next_deal:
        state.next_deal = min(state.next_deal, now + max(state.setup.pause_seconds, LEAST_PAUSE_SECONDS))
    state.seats = {
        number: replace(seat, sat_out_at=now) if seat.sat_out_at and seat.sat_out_at > now else seat
        for number, seat in state.seats.items()
    }


def turn_began_after_outage(state: TableState, tick: Tick) -> float:
    """Moves the open turn's start by the time that the room was away during it."""
    if not (lost := tick.owed(state.lost_seconds, began=state.turn_began)):
        return state.turn_began
    shortfall = max(state.setup.turn_seconds - RECONNECT_SECONDS, 0)
    return max(state.turn_began + lost, tick.lost_until - shortfall)

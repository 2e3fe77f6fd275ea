"""A tournament's clock. These change the tournament in memory, and are told the time."""

from tables.tournaments.models import Tournament


def set_to(tournament: Tournament, *, level: int, on_break: bool = False, seconds: float | None = None) -> None:
    """Sets the clock and leaves it stopped, by default at the start of that level or of the break after it."""
    tournament.level, tournament.on_break, tournament.running_since = level, on_break, None
    whole = tournament.stakes.break_seconds if on_break else tournament.stakes.seconds
    tournament.seconds_left = whole if seconds is None else seconds


def advance(tournament: Tournament, now: float) -> None:
    if tournament.clock_ends is None or now < tournament.clock_ends:
        return
    if tournament.stakes.break_seconds and not tournament.on_break:
        set_to(tournament, level=tournament.level, on_break=True)
    else:
        set_to(tournament, level=tournament.level + 1)


def start(tournament: Tournament, now: float) -> None:
    if tournament.running_since is None:
        tournament.running_since = now


def stop(tournament: Tournament, now: float) -> None:
    if tournament.clock_ends is not None:
        tournament.seconds_left = min(max(tournament.clock_ends - now, 0), tournament.seconds_left)
        tournament.running_since = None

"""What the room's group chats are told of the schedule."""

from casino.notifications.chat_apps.models import News
from casino.notifications.chat_apps.queue import announce
from tables.models import Table
from tables.tournaments.directing.chat_posts import in_room_time, seats_left, terms
from tables.tournaments.models import Tournament

from .models import ScheduledGame, Series


def published(series: Series) -> None:
    """Once for the series, with a link to its first date."""
    first = series.games.earliest("starts_at")

    def text() -> str:
        when = f"{series.repeats}, from " * bool(series.weekdays) + in_room_time(first.starts_at)
        if not series.is_cash:
            return f"New tournament: {series}. {when}. {terms(Tournament(**series.setup))}."
        table = Table(**series.setup)
        stakes = f"ante {table.ante:,}, buy-in {table.min_buy_in:,} to {table.max_buy_in:,}"
        return f"New game: {series}. {when}. {table.get_game_display()}, {stakes}."

    announce(News.PUBLISHED, text, first.get_absolute_url(), key=f"series:{series.pk}:published")


def starting_soon(game: ScheduledGame) -> None:
    def text() -> str:
        reserved = game.reservations.count()
        seats, short = seats_left(game.series.setup["seats"] - reserved), game.series.min_players - reserved
        needs = f" It needs {short} more to go ahead." if short > 0 else ""
        return f"{game} starts soon: {in_room_time(game.starts_at)}. {seats}{needs}"

    key = f"game:{game.pk}:{game.revision}:soon"
    announce(News.SOON, text, game.get_absolute_url(), key=key, until=game.starts_at)

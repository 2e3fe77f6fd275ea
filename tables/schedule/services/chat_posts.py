"""What the room's group chats are told of the schedule, which is nothing of a private game."""

from collections.abc import Sequence
from dataclasses import replace

from casino.core import formats
from casino.notifications.chat_apps.models import News
from casino.notifications.chat_apps.queue import announce, correct
from tables.models import Table
from tables.tournaments.directing.chat_posts import has_changed, in_room_time, seats_left, terms, title
from tables.tournaments.models import Tournament

from ..models import ScheduledGame, Series
from ..planning import Date, Status


def published(series: Series) -> None:
    """Once for the series, with a link to its first date."""
    first = series.games.earliest("starts_at")

    def text() -> str:
        kind = "game" if series.is_cash else "tournament"
        return f"New {kind}: {series}. {_when(series, first)}. {_terms(series)}."

    if not series.private:
        announce(News.PUBLISHED, text, first.get_absolute_url(), key=f"series:{series.pk}:published")


def changed(old: Series, series: Series, dates: Sequence[tuple[Date, ScheduledGame]]) -> None:
    """One post for a whole edit, if it makes an earlier post untrue. `dates` has each as it was and as it is."""
    if series.private:
        return
    dates = [(was, game) for was, game in dates if not game.is_private]
    lines = {game: line for was, game in dates if (line := _date_news(old, was, game))}
    first = next((game for _, game in dates if game.status == Status.PLANNED), None)
    weekly = old.weekdays or series.weekdays
    news, about = list(lines.values()), list(lines)
    if weekly and replace(old.rule, closes=None) != replace(series.rule, closes=None):
        news, about = [_series_news(old, series, first)], [first, *about] if first else about
    elif first and (str(old), _terms(old)) != (str(series), _terms(series)):
        news, about = [*news, _series_news(old, series, first)], [first, *about]
    if links := [each.get_absolute_url() for game in about for each in (game.tournament, game) if each]:
        correct(lambda: "\n".join(news), links)


def called_off_at_start(game: ScheduledGame) -> None:
    link = game.get_absolute_url()
    if not game.is_private:
        correct(lambda: f"{title(game, game.starts_at)} is called off. {game.why_off}", [link], ahead=False)


def starting_soon(game: ScheduledGame) -> None:
    def text() -> str:
        reserved = game.reservations.count()
        seats, short = seats_left(game.series.setup["seats"] - reserved), game.series.min_players - reserved
        needs = f" It needs {short} more to go ahead." if short > 0 else ""
        return f"{game} starts soon: {in_room_time(game.starts_at)}. {seats}{needs}"

    key = f"game:{game.pk}:{game.revision}:soon"
    if not game.series.private:
        announce(News.SOON, text, game.get_absolute_url(), key=key, until=game.starts_at)


def _date_news(old: Series, was: Date, game: ScheduledGame) -> str:
    match was.status == Status.PLANNED, game.status == Status.PLANNED:
        case True, False:
            return f"{title(old, was.starts_at)} is called off."
        case False, True:
            return f"{title(game, game.starts_at)} is back on."
        case True, True if game.starts_at != was.starts_at:
            return f"{title(old, was.starts_at)} has moved to {in_room_time(game.starts_at)}."
    return ""


def _series_news(old: Series, series: Series, first: ScheduledGame | None) -> str:
    if not first:
        return f"{old} is off the schedule. Its dates to come are called off."
    return f"{old} {has_changed(old, series)} {_when(series, first)}. {_terms(series)}."


def _when(series: Series, first: ScheduledGame) -> str:
    if not series.weekdays:
        return in_room_time(first.starts_at)
    last = f", until {formats.when(series.last_date, 'day_of_month')}" if series.last_date else ""
    if first.starts_at == series.rule.span(first.date)[0]:
        return f"{series.repeats}, from {in_room_time(first.starts_at)}{last}"
    return f"{series.repeats} at {formats.when(series.starts)}{last}, but next on {in_room_time(first.starts_at)}"


def _terms(series: Series) -> str:
    return Table(**series.setup).summary if series.is_cash else terms(Tournament(**series.setup))

"""What the room's group chats are told of a tournament that is not private. Times are in the room's zone."""

from datetime import datetime

from django.template.defaultfilters import pluralize

from casino.core import formats
from casino.notifications.chat_apps.models import News
from casino.notifications.chat_apps.queue import announce, correct
from casino.players.mentions import mention
from casino.room.models import Room
from tables.tournaments.models import Tournament

PLACES = 10


def published(tournament: Tournament) -> None:
    key = f"tournament:{tournament.pk}:published"
    link = tournament.get_absolute_url()
    if not tournament.private:
        announce(News.PUBLISHED, lambda: f"New tournament: {tournament}. {_summary(tournament)}", link, key=key)


def changed(old: Tournament, new: Tournament) -> None:
    if not new.private and (str(old), _summary(old)) != (str(new), _summary(new)):
        text = f"{title(old, old.starts_at)} {has_changed(old, new)} {_summary(new)}"
        correct(lambda: text, [new.get_absolute_url()])


def called_off(tournament: Tournament, reason: str = "", *, ahead: bool = True) -> None:
    def text() -> str:
        return f"{title(tournament, tournament.starts_at)} is called off. {reason}".strip()

    if not tournament.private:
        correct(text, [tournament.get_absolute_url()], ahead=ahead)


def starting_soon(tournament: Tournament, start: datetime, key: str) -> None:
    def text() -> str:
        most, entered = tournament.max_entries, tournament.entry_count
        seats = seats_left(most - entered) if most else f"{formats.number(entered)} registered so far."
        return f"{tournament} starts soon: {in_room_time(start)}. {seats}"

    if not tournament.private:
        announce(News.SOON, text, tournament.get_absolute_url(), key=key, until=start)


def results(tournament: Tournament) -> None:
    """Only those who won a prize are named, or else the winner."""

    def text() -> str:
        placed = tournament.entries.filter(place__lte=PLACES).order_by("place", "pk")
        lines = [
            f"{entry.place}. {mention(entry.player_id)}{f' wins {formats.number(entry.prize)}' if entry.prize else ''}"
            for entry in placed
            if entry.prize or entry.place == 1
        ]
        return "\n".join([f"{tournament} is over, with {formats.number(tournament.entry_count)} entries.", *lines])

    if not tournament.private:
        announce(News.RESULTS, text, tournament.get_absolute_url(), key=f"tournament:{tournament.pk}:results")


def title(game: object, start: datetime | None) -> str:
    return f"{game} on {in_room_time(start)}" if start else str(game)


def has_changed(old: object, new: object) -> str:
    return "has changed. Now:" if str(old) == str(new) else f"is now called {new}."


def _summary(tournament: Tournament) -> str:
    when = in_room_time(tournament.starts_at) if tournament.starts_at else "It starts when it is full"
    return f"{when}. {terms(tournament)}."


def terms(tournament: Tournament) -> str:
    fee = f" + {formats.number(tournament.fee)}" if tournament.fee else ""
    price = f"buy-in {formats.number(tournament.buy_in)}{fee}" if tournament.buy_in else "freeroll"
    bounty = f", plus a bounty of {formats.number(tournament.bounty)}" if tournament.bounty else ""
    return f"{tournament.game_in_words}, {price}{bounty}"


def in_room_time(at: datetime) -> str:
    return formats.when(at, "long_day at time zone", Room.current().zone)


def seats_left(count: int) -> str:
    return f"{formats.number(count)} seat{pluralize(count)} left." if count > 0 else "It is full."

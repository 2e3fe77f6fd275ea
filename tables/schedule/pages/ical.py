"""The schedule as iCalendar (RFC 5545). An event keeps its UID for life, so a later copy replaces an earlier one."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils.crypto import constant_time_compare, salted_hmac
from icalendar import Calendar, Event

from casino.clock import room_time
from casino.core import formats
from casino.players.models import Player
from casino.room.models import Room
from casino.room.readers import in_room_formats
from tables.models import Table
from tables.tournaments.models import Tournament

from ..models import ScheduledGame
from ..selectors import Listing


@in_room_formats()
def calendar(listings: Iterable[Listing], site: str) -> bytes:
    room, file = Room.current().name, Calendar()
    file.add("version", "2.0")
    file.add("prodid", "-//Steelwheel//Schedule//EN")
    file.add("method", "PUBLISH")
    for listing in listings:
        own = _game(listing) if isinstance(listing, ScheduledGame) else _tournament(listing)
        shared = {"summary": str(listing), "dtstart": listing.starts_at, "dtstamp": room_time.now(), "location": room}
        event = Event()
        for name, value in (shared | own | {"url": site + listing.get_absolute_url()}).items():
            event.add(name, value)
        file.add_component(event)
    return bytes(file.to_ical())


def feed_key(player: Player) -> str:
    """A calendar program cannot sign in, so this goes in the feed's address. A new password changes it."""
    return f"{player.pk}-{_digest(f'{player.pk}:{player.password}')}"


def feed_owner(key: str) -> Player | None:
    pk = key.partition("-")[0]
    player = Player.objects.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 19 else None
    return player if player and player.is_active and constant_time_compare(key, feed_key(player)) else None


def _game(game: ScheduledGame) -> dict[str, object]:
    return {
        "uid": str(game.uid),
        "sequence": game.revision,
        "dtend": game.closes_at,
        "status": "CANCELLED" if game.is_off else "CONFIRMED",
        "description": game.why_off or f"{Table(**game.series.setup).summary}.",
    }


def _tournament(tournament: Tournament) -> dict[str, object]:
    length = tournament.estimate_seconds(max(tournament.entry_count, tournament.min_entries))
    return {
        "uid": _digest(f"tournament:{tournament.pk}"),
        "sequence": tournament.revision,
        "duration": timedelta(seconds=length),
        "status": "CANCELLED" if tournament.status == Tournament.Status.CANCELED else "CONFIRMED",
        "description": f"{tournament.game_in_words} tournament. Entry {formats.number(tournament.entry_cost)}.",
    }


def _digest(text: str) -> str:
    return salted_hmac("calendar", text, algorithm="sha256").hexdigest()[:32]

"""What a tournament tells its tables and its entrants."""

from collections.abc import Callable
from datetime import datetime, tzinfo
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from casino.core import formats
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.room.readers import in_room_formats
from tables.services import WAKE
from tables.tournaments.models import Chop, Tournament, TournamentEntry

from . import store


def notice(tournament: Tournament, chop: Chop | None = None) -> dict[str, Any]:
    """The `tournament` of docs/protocol.md. It holds nothing that a hand changes, since every table has a copy."""
    following, late = tournament.next_stakes, tournament.registration_open
    fields = {
        "id": tournament.pk,
        "name": tournament.name,
        "status": "paused" if tournament.play_state == Tournament.PlayState.STOPPED else str(tournament.status),
        "level": tournament.level,
        "next_ante": following.ante,
        "next_min_bet": following.min_bet,
        "next_big_bet": following.big_bet,
        "ends": tournament.clock_ends and int(tournament.clock_ends * 1000),
        "on_break": tournament.on_break,
        "hand_for_hand": tournament.hand_for_hand,
        "final_table": not late and 0 < tournament.remaining <= tournament.seats,
        "rebuys": late and tournament.rebuys > 0,
        "add_on": tournament.add_on_open,
        "bounty": tournament.bounty,
        "deal": chop and tournament.status not in Tournament.OVER and chop.pk,
    }
    return {name: value for name, value in fields.items() if value}


def post(tournament: Tournament, notice: dict[str, Any]) -> None:
    """Gives every table the notice, and the stakes for its next hand."""
    tournament.notice = notice
    store.tables_of(tournament).update(notice=notice, **tournament.table_stakes, **WAKE)


def notify_entrants(
    tournament: Tournament, text: str, event: str, *, mail: bool = True, push: Topic | None = None
) -> None:
    players = tournament.entries.filter(status__in=TournamentEntry.LIVE).values_list("player", flat=True)
    notify_all(
        list(players),
        text,
        tournament.get_absolute_url(),
        key=f"tournament:{tournament.pk}:{event}",
        mail=mail,
        push=push,
    )


@in_room_formats()
def notify_by_zone(
    tournament: Tournament,
    entries: QuerySet[TournamentEntry],
    text: Callable[[tzinfo], str],
    key: str,
    push: Topic | None = None,
) -> None:
    """`text` is given each reader's time zone."""
    in_order = entries.select_related("player").order_by("player__time_zone")
    for _, neighbors in groupby(in_order, lambda entry: entry.player.time_zone):
        players = [entry.player for entry in neighbors]
        news = text(players[0].zone).strip()
        notify_all([each.pk for each in players], news, tournament.get_absolute_url(), key=key, push=push)


def notify_of_revision(
    tournament: Tournament, entries: QuerySet[TournamentEntry], text: Callable[[tzinfo], str]
) -> None:
    notify_by_zone(tournament, entries, text, f"tournament:{tournament.pk}:revision:{tournament.revision}")


def title(tournament: Tournament, zone: tzinfo) -> str:
    """With its start, since every tournament of a series has the same name."""
    return f"{tournament} on {in_words(tournament.starts_at, zone)}" if tournament.starts_at else str(tournament)


def in_words(at: datetime, zone: tzinfo) -> str:
    return formats.when(at, "long_day at time", zone)

"""The games that a link can lead to, and the people who came by one."""

from datetime import date

from django.db.models import F, Q, QuerySet

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.players.models import Invitation, Player
from tables.schedule.models import START, ScheduledGame
from tables.schedule.selectors import Listing
from tables.tournaments.models import Tournament

from .models import Destination

MOST_CHOICES = 40
MOST_WAITING = 200  # on one page, whose form has a field for each


def invitations() -> QuerySet[Invitation]:
    """Those that still work come first."""
    return Invitation.objects.with_uses().select_related("created_by").order_by(F("is_usable").desc(), "-pk")


def waiting() -> QuerySet[Player]:
    return Player.objects.filter(status=Player.Status.PENDING).select_related("invitation").order_by("pk")


def choices() -> dict[str, Listing]:
    """What a new link can lead to, soonest first, by its value in a form."""
    tournaments = Prepared(lambda: _tournaments().filter(scheduled=None).order_by("starts_at"))[:MOST_CHOICES]
    found: dict[str, Listing] = {f"game-{game.pk}": game for game in Prepared(_games)[:MOST_CHOICES]}
    found |= {f"tournament-{tournament.pk}": tournament for tournament in tournaments}
    return dict(sorted(found.items(), key=lambda item: as_shown(item[1]).starts_at or room_time.now()))


def as_shown(listing: Listing) -> Listing:
    """Once a game has its tournament, that has the last word on its name, its time and its price."""
    return listing.tournament or listing if isinstance(listing, ScheduledGame) else listing


def leads_to(invitation: Invitation) -> Listing | None:
    """Its game or, once that is over or off, the next of the same series. So a link can stay pinned in a chat."""
    own = Prepared(lambda pk: Destination.objects.select_related("game").filter(invitation=pk), invitation.pk)
    if not (destination := own.first()):
        return None
    if not (first := destination.game):
        return _tournaments().filter(pk=destination.tournament_id or 0).first()
    game = Prepared(_games_from, first.series_id, first.date).first()
    return game and as_shown(game)


def _games() -> QuerySet[ScheduledGame]:
    """Those that are to come or being played."""
    is_on = Q(
        tournament=None,
        series__guest_list=None,
        status__in=[ScheduledGame.Status.PLANNED, ScheduledGame.Status.RUNNING],
    )
    found = ScheduledGame.objects.filter(is_on | Q(tournament__in=_tournaments()))
    return found.select_related("series", "tournament").order_by(START, "pk")


def _games_from(series_id: int, day: date) -> QuerySet[ScheduledGame]:
    return _games().filter(series=series_id, date__gte=day).order_by("date")


def _tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.filter(private=False).exclude(status__in=Tournament.OVER).exclude(starts_at=None)

"""Reads the schedule for players and staff. A listing is a scheduled game, or the tournament created for it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import groupby

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import Resolver404, resolve
from django.utils import timezone

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from tables.guests import GuestOf, lists_of, seen_by
from tables.models import Table
from tables.tournaments.models import Tournament, TournamentEntry

from .models import START, ScheduledGame, SeatReservation, Series

Listing = ScheduledGame | Tournament

OF_SERIES = "series__guest_list"


def games(player_id: int) -> QuerySet[ScheduledGame]:
    """Each has `reserved`, a count, `mine` and `open_tables`, which leaves out one that is more private than it."""
    its_own = SeatReservation.objects.filter(game=OuterRef("pk")).order_by()
    reserved = Coalesce(Subquery(its_own.values("game").annotate(n=Count("*")).values("n")), 0)
    same_guests = Exists(Series.objects.filter(games__tables=OuterRef("pk"), guest_list=OuterRef("guest_list")))
    open_tables = Table.objects.filter(Q(private=False) | same_guests, status=Table.Status.OPEN)
    open_tables = open_tables.defer("state").order_by("pk")
    found = ScheduledGame.objects.annotate(reserved=reserved, mine=Exists(its_own.filter(player_id=player_id)))
    return found.select_related("series").prefetch_related(Prefetch("tables", open_tables, to_attr="open_tables"))


def tournaments(player_id: int) -> QuerySet[Tournament]:
    """Each has `mine`, which a cancellation does not take away."""
    entries = TournamentEntry.objects.filter(TournamentEntry.SIGNED_UP, tournament=OuterRef("pk"), player_id=player_id)
    return Tournament.objects.exclude(starts_at=None).annotate(mine=Exists(entries))


def week(first: date, dropped: Collection[int] = (), guest_of: GuestOf = ()) -> list[tuple[date, list[Listing]]]:
    """Seven days in the current time zone, without the empty ones. Today's begin with what is still being played."""
    start = timezone.make_aware(datetime.combine(first, time()))
    within = Q(starts_at__gte=start, starts_at__lt=start + timedelta(days=7))
    game_on, tournament_on = Q(pk=None), Q(pk=None)
    if first == room_time.today():
        game_on = Q(due_at__isnull=False, starts_at__gt=start - timedelta(days=2), status=ScheduledGame.Status.RUNNING)
        tournament_on = Q(status__in=Tournament.UNDER_WAY)
    listed = games(0).filter(
        within | game_on, ~Q(status=ScheduledGame.Status.DROPPED) | Q(pk__in=dropped), tournament=None
    )
    not_dropped = ~Q(scheduled__status=ScheduledGame.Status.DROPPED) | Q(scheduled__in=dropped)
    listings = _in_order(
        listed.filter(seen_by(guest_of, OF_SERIES)),
        tournaments(0).filter(within | tournament_on, not_dropped, seen_by(guest_of)),
    )
    days = groupby(listings, lambda listing: max(timezone.localtime(listing.starts_at).date(), first))
    return [(day, list(its_own)) for day, its_own in days]


def coming_up(guest_of: GuestOf = (), most: int = 3) -> list[Listing]:
    """The next few that start within a day, or are due and have yet to start."""
    soon = room_time.now() + timedelta(days=1)
    planned, registering = Prepared(_planned, soon, guest_of=guest_of), Prepared(_registering, soon, guest_of=guest_of)
    return _in_order(planned[:most], registering[:most])[:most]


def _planned(until: datetime, guest_of: GuestOf) -> QuerySet[ScheduledGame]:
    planned = games(0).filter(seen_by(guest_of, OF_SERIES), status=ScheduledGame.Status.PLANNED, tournament=None)
    return planned.filter(starts_at__lte=until).prefetch_related(None).order_by("starts_at")


def _registering(until: datetime, guest_of: GuestOf) -> QuerySet[Tournament]:
    registering = tournaments(0).filter(seen_by(guest_of), status=Tournament.Status.REGISTERING)
    return registering.filter(starts_at__lte=until).order_by("starts_at")


def taking_answers(links: Collection[str], guest_of: GuestOf) -> dict[str, Listing]:
    """Those that these paths lead to, by path."""
    ids: dict[str, list[int]] = {"game": [], "tournament": []}
    for link in links:
        with suppress(Resolver404):
            if (match := resolve(link)).view_name in ids:
                ids[match.view_name] += match.kwargs.values()
    if not any(ids.values()):
        return {}
    listings = _in_order(
        games(0).filter(seen_by(guest_of, OF_SERIES), pk__in=ids["game"]),
        tournaments(0).filter(seen_by(guest_of), pk__in=ids["tournament"]),
    )
    return {each.get_absolute_url(): each for each in listings if not each.why_no_answers}


def signed_up(player_id: int, since: datetime) -> list[Listing]:
    entered = TournamentEntry.objects.filter(player_id=player_id).values("tournament")
    guest_of = lists_of(player_id)
    return _in_order(
        games(player_id).filter(seen_by(guest_of, OF_SERIES), reservations__player_id=player_id, starts_at__gte=since),
        tournaments(player_id).filter(Q(mine=True), seen_by(guest_of), pk__in=entered, starts_at__gte=since),
    )


def published() -> QuerySet[Series]:
    """Those with a game to come or being played. Each has `next_start`."""
    every = ScheduledGame.objects.annotate(start=START)
    on = Q(due_at__isnull=False) & ~Q(tournament__status__in=Tournament.OVER)
    skipped = Q(status=ScheduledGame.Status.SKIPPED) | Q(due_at__isnull=False, tournament__started_at=None)
    next_start = every.filter(on, series=OuterRef("pk")).order_by("start").values("start")[:1]
    live = every.filter(on | skipped & Q(start__gt=room_time.now()))
    found = Series.objects.filter(pk__in=live.values("series")).annotate(next_start=Subquery(next_start))
    return found.order_by("next_start", "pk")


def with_dates(series: Series) -> tuple[Series, list[ScheduledGame]]:
    """The series as it stands, and its dates from yesterday's on. A one-off has its own, however old."""
    found = games(0).filter(series=series).exclude(status=ScheduledGame.Status.DROPPED).annotate(start=START)
    if series.weekdays:
        found = found.filter(Q(start__gt=room_time.now() - timedelta(days=1)) | Q(due_at__isnull=False))
    dates: list[ScheduledGame] = list(found.select_related("tournament").order_by("start"))
    for game in dates:
        game.follow_tournament()
    series.follow_one_off(game for game in dates if game.is_to_come(room_time.now()))
    return series, dates


def _in_order(games: Iterable[ScheduledGame], tournaments: Iterable[Tournament]) -> list[Listing]:
    listings: list[Listing] = [*games, *tournaments]
    return sorted(listings, key=lambda listing: (listing.starts_at, str(listing), listing.pk))

"""What the clock does to the schedule. Each step looks again under its lock, so a second run finds nothing to do."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.forms import model_to_dict

from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.lateness import MISSED, is_missed
from tables.models import Drain, Table
from tables.services import close_table, lock, open_table
from tables.waitlist.beat import Beat, each_alone
from tables.waitlist.line import Line
from tables.waitlist.models import Place
from tables.waitlist.services import hold

from . import games, series, tournaments
from .models import Game, Series

LAST_OPENING = timedelta(minutes=15)  # before closing time, after which no other table opens
MAX_TABLES = 10
RETRY = timedelta(seconds=30)
BATCH = 50


def has_work(now: datetime) -> bool:
    others = [due.values("pk") for due in (_due_series(now), tournaments.to_remind(now + games.REMINDER))]
    return Game.objects.filter(due_at__lte=now).values("pk").union(*others, all=True).exists()


def run(beat: Beat) -> None:
    failed = each_alone(_batch(_due_series(beat.now)), lambda pk: _roll_on(pk, beat.now), "Series")
    _due_series(beat.now).filter(pk__in=failed).update(due_at=beat.now + RETRY)
    due = Game.objects.filter(due_at__lte=beat.now)
    failed = each_alone(_batch(due), lambda pk: _tend(pk, beat), "Scheduled game")
    due.filter(pk__in=failed).update(due_at=beat.now + RETRY)
    starting = tournaments.to_remind(beat.now + games.REMINDER).values_list("pk", flat=True)[:BATCH]
    each_alone(starting, lambda pk: tournaments.remind(pk, beat.now), "The reminder of tournament")
    if not Drain.objects.exists():
        each_alone(_crowded(beat.now), lambda pk: _overflow(pk, beat), "Opening another table for game")


def _due_series(now: datetime) -> QuerySet[Series]:
    return Series.objects.filter(due_at__lte=now)


def _batch(due: QuerySet[Series] | QuerySet[Game]) -> list[int]:
    return list(due.order_by("due_at").values_list("pk", flat=True)[:BATCH])


@transaction.atomic
def _roll_on(series_id: int, now: datetime) -> None:
    if (due := series.locked(series_id)).due_at:
        series.plan(due, now)


def _tend(game_id: int, beat: Beat) -> None:
    with games.locked(game_id) as game:
        if game.due_at is None or game.due_at > beat.now:
            return
        if game.status == Game.Status.RUNNING:
            _close(game)
        elif game.tournament:
            pass  # its own clock starts it
        elif game.starts_at <= beat.now:
            _start(game, beat)
        elif game.series.is_cash:
            game.reminded = True
            games.tell(game, "{game} starts soon: {start}.", about="reminder")
        else:
            tournaments.create(game)
        due_at = games.next_due(game)
        game.due_at = beat.now + RETRY if due_at and due_at <= beat.now else due_at
        game.save()


def _start(game: Game, beat: Beat) -> None:
    game.reservations.filter(player__in=Player.objects.kept_out()).delete()
    players, needed = list(game.reservations.values_list("player", flat=True)), game.series.min_players
    if not game.closes_at or beat.now > game.closes_at or is_missed(game.starts_at, beat.now):
        games.call_off(game, Game.Status.CALLED_OFF, MISSED, SYSTEM)
    elif len(players) < needed:
        why = f"Only {len(players)} of the {needed} players needed signed up." if players else "Nobody signed up."
        games.call_off(game, Game.Status.CALLED_OFF, why, SYSTEM)
    elif not Drain.objects.exists():  # or else it is tried again shortly
        table = open_table(actor=SYSTEM, **game.series.setup)
        game.tables.add(table)
        game.status = Game.Status.RUNNING
        seats = zip(players, range(1, table.seats + 1), strict=False)
        hold(table, seats, beat, timedelta(minutes=game.series.grace_minutes), mail=True)


def _close(game: Game) -> None:
    for table_id in game.tables.exclude(status=Table.Status.CLOSED).order_by("pk").values_list("pk", flat=True):
        close_table(actor=SYSTEM, table_id=table_id)
    game.status = Game.Status.DONE


def _crowded(now: datetime) -> list[int]:
    """The running games whose waitlists together are long enough for another table."""
    running = Game.objects.filter(due_at__gt=now + LAST_OPENING, tables__places__isnull=False, status="running")
    waiting = Count("tables__places__player", filter=Q(tables__places__seat=None, tables__status="open"), distinct=True)
    crowded = running.alias(waiting=waiting).filter(waiting__gte=F("series__overflow_at"))
    return list(crowded.values_list("pk", flat=True))


def _overflow(game_id: int, beat: Beat) -> None:
    """Offers those waiting the spare seats at one of the game's other tables, or else at a new one."""
    with games.locked(game_id) as game:
        open_tables = game.tables.filter(status=Table.Status.OPEN).order_by("pk").values_list("pk", flat=True)
        lines = [Line(lock(pk)) for pk in open_tables]
        stuck = [place for line in lines for place in line.waiting[len(line.free_seats) :]]
        players = list(dict.fromkeys(place.player_id for place in sorted(stuck, key=lambda place: place.pk)))
        if game.status != Game.Status.RUNNING or not game.series.overflow_at or len(players) < game.series.overflow_at:
            return
        target = next((line for line in lines if line.spare_seats and not all(map(line.has, players))), None)
        if not (target := target or _another_table(game, like=lines[0].table)):
            return
        seats = dict(zip([each for each in players if not target.has(each)], target.spare_seats, strict=False))
        Place.objects.filter(pk__in=[place.pk for place in stuck], player__in=seats).delete()
        hold(target.table, seats.items(), beat, timedelta(minutes=game.series.grace_minutes))


def _another_table(game: Game, like: Table) -> Line | None:
    if (number := game.tables.count() + 1) > MAX_TABLES:
        return None
    table = open_table(actor=SYSTEM, name=f"{str(game)[:37]} {number}", **model_to_dict(like, exclude=["id", "name"]))
    game.tables.add(table)
    return Line(table)

"""Plans dates, reminds players, and opens and closes the tables of scheduled games."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.forms import model_to_dict

from casino.clock.conditions import Condition, exists, moment, reached
from casino.clock.tick import Tick
from casino.clock.timers import Timer, one_by_one
from casino.notifications.push.models import Topic
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.missed_starts import MISSED, is_missed
from tables.models import Drain, Table
from tables.services import close_table, free_name, lock, open_table
from tables.tournaments.directing.notices import in_words
from tables.waitlist.admission import Waitlist
from tables.waitlist.models import WaitlistSpot
from tables.waitlist.services import hold

from .models import Reminder, ScheduledGame, Series
from .services import chat_posts, games, tournaments
from .services.edits import Edit

LAST_OPENING_SECONDS = 15 * 60  # before closing time, after which no other table opens
MAX_TABLES = 10
RETRY_SECONDS = 30
BATCH = 50

_REMINDED = f"SELECT 1 FROM {Reminder._meta.db_table} r WHERE r.tournament_id = t.id AND r.starts_at = t.starts_at"
_TO_REMIND = f"status = 'registering' AND starts_at <= %s AND NOT EXISTS ({_REMINDED})"
# Whether a timer here or a waitlist's may have anything due.
HAS_WORK = (
    reached(Series, "due_at")
    | reached(ScheduledGame, "due_at")
    | Condition(
        f"(SELECT COUNT(*) FROM tournaments_tournament t WHERE {_TO_REMIND}) > 0",
        (moment(games.REMINDER.total_seconds()),),
    )
    | exists(WaitlistSpot)
)


def _timer(model: type[Series] | type[ScheduledGame], process: Callable[[int, Tick], None]) -> Timer:
    """For rows with a `due_at`. One that fails is put off, so that it does not fill every batch."""

    def due(tick: Tick) -> QuerySet[Series] | QuerySet[ScheduledGame]:
        return model.objects.filter(due_at__lte=tick.now)

    def put_off(pk: int, tick: Tick) -> None:
        due(tick).filter(pk=pk).update(due_at=tick.now + RETRY_SECONDS)

    return Timer(
        lambda tick: list(due(tick).order_by("due_at").values_list("pk", flat=True)[:BATCH]),
        one_by_one(str(model._meta.verbose_name).capitalize(), process, on_failure=put_off),
        running=reached(model, "due_at"),
    )


@transaction.atomic
def _plan_ahead(series_id: int, tick: Tick) -> None:
    if (edit := Edit(series_id, SYSTEM, tick.at)).series.due_at:
        edit.apply()


def _advance(game_id: int, tick: Tick) -> None:
    with games.locked(game_id) as game:
        if game.due_at is None or game.due_at > tick.now:
            return
        if game.status == ScheduledGame.Status.RUNNING:
            _close(game)
        elif game.tournament:
            pass  # its own clock starts it
        elif game.starts_at <= tick.at:
            _start(game, tick)
        elif game.series.is_cash:
            _remind(game)
        else:
            tournaments.create(game)
        due_at = games.next_due(game)
        game.due_at = tick.now + RETRY_SECONDS if due_at and due_at <= tick.now else due_at
        game.save()


def _remind(game: ScheduledGame) -> None:
    game.reminded = True
    games.tell(
        game, lambda zone: f"{game} starts soon: {in_words(game.starts_at, zone)}.", about="reminder", push=Topic.GAME
    )
    chat_posts.starting_soon(game)


def _start(game: ScheduledGame, tick: Tick) -> None:
    game.reservations.filter(Player.objects.is_restricted()).delete()
    players, needed = list(game.reservations.values_list("player", flat=True)), game.series.min_players
    if not game.closes_at or tick.at > game.closes_at or is_missed(game.starts_at, tick.at):
        _call_off(game, MISSED)
    elif len(players) < needed:
        why = f"Only {len(players)} of the {needed} players needed signed up." if players else "Nobody signed up."
        _call_off(game, why)
    elif not Drain.objects.exists():  # or else it is tried again shortly
        table = open_table(
            actor=SYSTEM, guest_list=game.series.guest_list, **game.series.setup | {"name": free_name(str(game))}
        )
        game.tables.add(table)
        game.status = ScheduledGame.Status.RUNNING
        seats = zip(players, range(1, table.seats + 1), strict=False)
        hold(table, seats, tick, timedelta(minutes=game.series.grace_minutes), mail=True)


def _call_off(game: ScheduledGame, why: str) -> None:
    games.call_off(game, why)
    chat_posts.called_off_at_start(game)


def _close(game: ScheduledGame) -> None:
    for table_id in game.tables.exclude(status=Table.Status.CLOSED).order_by("pk").values_list("pk", flat=True):
        close_table(actor=SYSTEM, table_id=table_id)
    game.status = ScheduledGame.Status.DONE


def _to_remind(tick: Tick) -> list[int]:
    return list(tournaments.to_remind(tick.at + games.REMINDER).values_list("pk", flat=True)[:BATCH])


def _crowded(tick: Tick) -> list[int]:
    """The running games whose waitlists together are long enough for another table."""
    running = ScheduledGame.objects.filter(due_at__gt=tick.now + LAST_OPENING_SECONDS, status="running")
    if not running.exists() or Drain.objects.exists():
        return []
    waiting = Count(
        "tables__waitlist_spots__player",
        filter=Q(tables__waitlist_spots__seat=None, tables__status="open"),
        distinct=True,
    )
    crowded = running.alias(waiting=waiting).filter(waiting__gte=F("series__overflow_at"))
    return list(crowded.values_list("pk", flat=True))


def _overflow(game_id: int, tick: Tick) -> None:
    """Offers those waiting the spare seats at one of the game's other tables, or else at a new one."""
    with games.locked(game_id) as game:
        open_tables = game.tables.filter(status=Table.Status.OPEN).order_by("pk").values_list("pk", flat=True)
        waitlists = [Waitlist(lock(pk)) for pk in open_tables]
        stuck = [spot for waitlist in waitlists for spot in waitlist.waiting[len(waitlist.free_seats) :]]
        players = list(dict.fromkeys(spot.player_id for spot in sorted(stuck, key=lambda spot: spot.pk)))
        if (
            game.status != ScheduledGame.Status.RUNNING
            or not game.series.overflow_at
            or len(players) < game.series.overflow_at
        ):
            return
        target = next(
            (waitlist for waitlist in waitlists if waitlist.spare_seats and not all(map(waitlist.has, players))), None
        )
        if not (target := target or _another_table(game, like=waitlists[0].table)):
            return
        seats = dict(zip([each for each in players if not target.has(each)], target.spare_seats, strict=False))
        WaitlistSpot.objects.filter(pk__in=[spot.pk for spot in stuck], player__in=seats).delete()
        hold(target.table, seats.items(), tick, timedelta(minutes=game.series.grace_minutes))


def _another_table(game: ScheduledGame, like: Table) -> Waitlist | None:
    if game.tables.count() >= MAX_TABLES:
        return None
    settings = model_to_dict(like, exclude=["id"]) | {"name": free_name(str(game)), "guest_list": like.guest_list}
    table = open_table(actor=SYSTEM, **settings)
    game.tables.add(table)
    return Waitlist(table)


SCHEDULE = [
    _timer(Series, _plan_ahead),
    _timer(ScheduledGame, _advance),
    Timer(_to_remind, one_by_one("The reminder of tournament", lambda pk, tick: tournaments.remind(pk, tick.at))),
    Timer(_crowded, one_by_one("Opening another table for game", _overflow)),
]

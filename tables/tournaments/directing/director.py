"""The director runs a tournament one step at a time. A step that is late, lost or doubled does no harm."""

import logging
import random
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from casino.clock import room_time
from casino.clock.tick import Tick
from casino.clock.timers import rechecked
from casino.core.db import sql
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.prepared import Prepared
from casino.core.errors import FailedCheck, describe
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from tables.missed_starts import MISSED, is_missed
from tables.models import Drain
from tables.tournaments.books import payments
from tables.tournaments.models import Chop, Payout, Tournament, TournamentEntry
from tables.tournaments.models.locks import locked
from tables.tournaments.rules import prizes
from tables.tournaments.rules.field import Field

from . import decisions, finishing, level_clock, notices, store

logger = logging.getLogger(__name__)

CALM_SECONDS = 5  # after an outage, before the tables are told of the time given back
CHOP_SECONDS = 120  # to answer
PAYOUT_BATCH = 200

rng = random.SystemRandom()


def due_ids(tick: Tick) -> list[int]:
    """The tournaments that have a deadline past, lost time to get back, or a stopped table."""
    directed = "SELECT id FROM tournaments_tournament WHERE stop_reason = '' AND"
    rows = sql.select(
        f"{directed} status IN ('registering', 'running', 'paused') AND due_at <= %s "
        f"UNION {directed} status IN ('running', 'paused') AND lost_seconds < %s "
        f"UNION SELECT ({directed} id = n.tournament_id AND status IN ('running', 'paused')) "
        "FROM tournaments_tournamenttable n WHERE table_id IN (SELECT id FROM tables_table WHERE needs_director)",
        [tick.now, tick.lost_seconds],
    )
    return [pk for (pk,) in rows if pk]


def direct(tournament_id: int, tick: Tick) -> None:
    """If the tournament is locked, this step is left to the next tick."""
    with _stopping_on_failure(tournament_id), transaction.atomic():
        free = Tournament.objects.select_for_update(no_key=True, skip_locked=True)
        unfinished = free.filter(stop_reason="").exclude(status__in=Tournament.OVER)
        if not (tournament := unfinished.filter(pk=tournament_id).first()):
            return
        if tournament.status == Tournament.Status.REGISTERING:
            _start_if_due(tournament, tick)
        if tournament.status in Tournament.UNDER_WAY:
            _step(tournament, rechecked(tick))
        tournament.save()


def pay_due() -> None:
    """Each payout has its own transaction. Those of a tournament that has failed a check wait for the floor."""
    for pk, tournament_id in _due_payouts().order_by("due_at").values_list("pk", "entry__tournament")[:PAYOUT_BATCH]:
        with _stopping_on_failure(tournament_id), locked(tournament_id) as tournament:
            if payout := Prepared(lambda pk: _due_payouts().filter(pk=pk).select_related("entry"), pk).first():
                payments.pay(tournament, payout)


def _due_payouts() -> QuerySet[Payout]:
    return Payout.objects.filter(paid_at=None, entry__tournament__stop_reason="")


def withdraw_restricted_players() -> None:
    """Refunds registered players who may not play any more. Once seated, they are merely absent."""
    waiting = TournamentEntry.objects.filter(status=TournamentEntry.Status.WAITING)
    entries = waiting.filter(Player.objects.is_restricted(), tournament__status=Tournament.Status.REGISTERING)
    for tournament_id in set(entries.values_list("tournament", flat=True)):
        with _stopping_on_failure(tournament_id), locked(tournament_id) as tournament:
            _withdraw_restricted(tournament)
            tournament.save()


def _withdraw_restricted(tournament: Tournament) -> None:
    if tournament.status == Tournament.Status.REGISTERING:
        payments.withdraw(tournament, tournament.entries.filter(Player.objects.is_restricted()))


def _start_if_due(tournament: Tournament, tick: Tick) -> None:
    now = tick.at
    if tournament.starts_at and is_missed(tournament.starts_at, now):
        finishing.call_off(tournament, Tournament.CalledOff.LATE, MISSED)
        return
    if tournament.starts_by(now):
        if Drain.objects.exists():
            tournament.due_at = tick.now + 1
            return
        _withdraw_restricted(tournament)
    if not tournament.starts_by(now):
        tournament.due_at = tournament.starts_at.timestamp() if tournament.starts_at else None
    elif tournament.entry_count < tournament.min_entries:
        reason = f"It had {tournament.entry_count} of the {tournament.min_entries} entries it needed."
        finishing.call_off(tournament, Tournament.CalledOff.SHORT, reason)
    else:
        tournament.status, tournament.started_at = Tournament.Status.RUNNING, room_time.now()
        tournament.lost_seconds = tick.lost_seconds
        level_clock.set_to(tournament, level=1)
        notices.notify_entrants(
            tournament, f"{tournament} has started. Take your seat.", "started", mail=False, push=Topic.GAME
        )


def _step(tournament: Tournament, tick: Tick) -> None:
    was_away = tick.lost_seconds > tournament.lost_seconds
    if was_away:
        _give_back_lost_time(tournament, tick)
    was_open = tournament.registration_open
    chop = _chop_on_offer(tournament, tick.now)
    field = store.load(tournament)
    if field.chips != tournament.chips:
        raise FailedCheck(f"Its tables hold {field.chips:,} chips, and should hold {tournament.chips:,}.")
    if was_away:
        decisions.repeat_offers(field, tick.now)
    decisions.decide(tournament, field, tick.now, rng, chop_on_offer=chop is not None)
    if chop and field.tables and field.stopped:
        _offer_chop(tournament, field, chop, tick.now)
    if was_open and not tournament.registration_open:
        payments.book_pool(tournament)
    _announce(tournament, chop, tick)
    store.save(tournament, field)
    if field.placed or was_open:
        payments.award_places(tournament)
    if tournament.status == Tournament.Status.FINISHED:
        finishing.finish(tournament)
    else:
        tournament.due_at = _next_deadline(tournament, field, chop, tick)


def _give_back_lost_time(tournament: Tournament, tick: Tick) -> None:
    if tournament.running_since is not None:
        tournament.running_since += tick.owed(tournament.lost_seconds, began=tournament.running_since)
    lost = tick.owed(tournament.lost_seconds)
    if tournament.rebuys:
        tournament.entries.filter(status=TournamentEntry.Status.PLAYING, rebuy_by__gt=0).update(
            rebuy_by=F("rebuy_by") + lost
        )
    tournament.chops.filter(status=Chop.Status.OPEN).update(expires_at=F("expires_at") + lost)
    tournament.lost_seconds = tick.lost_seconds


def _chop_on_offer(tournament: Tournament, now: float) -> Chop | None:
    chop = Chop.open_in(tournament) if tournament.remaining <= tournament.seats else None
    if chop and chop.expires_at and chop.expires_at <= now and len(chop.accepted) < len(chop.shares):
        finishing.drop_chop(tournament)
        return None
    return chop


def _offer_chop(tournament: Tournament, field: Field, chop: Chop, now: float) -> None:
    if not chop.shares:
        _work_out_shares(chop, tournament, field, now)
    if set(chop.accepted) == {entrant.entry_id for entrant in field.standings()}:
        chop.status = Chop.Status.AGREED
        decisions.end(tournament, field, Tournament.Status.FINISHED)
        payments.award({entry_id: share for entry_id, _, share in chop.shares})
    chop.save()


def _work_out_shares(chop: Chop, tournament: Tournament, field: Field, now: float) -> None:
    """Sets each player's share, once the table has stopped. Bots accept at once."""
    entrants = field.standings()
    shares = prizes.chop(chop.method, tournament.prizes, [entrant.stack for entrant in entrants])
    chop.shares = [[each.entry_id, each.stack, share] for each, share in zip(entrants, shares, strict=True)]
    bots = TournamentEntry.objects.filter(pk__in=[each.entry_id for each in entrants], player__is_bot=True)
    chop.accepted, chop.expires_at = list(bots.values_list("pk", flat=True)), now + CHOP_SECONDS


def _announce(tournament: Tournament, chop: Chop | None, tick: Tick) -> None:
    """Gives every table the stakes and the state of play, when these have changed."""
    notice = notices.notice(tournament, chop)
    changes = {name for name in notice.keys() | tournament.notice if notice.get(name) != tournament.notice.get(name)}
    if changes == {"ends"} and tick.now < tick.lost_until + CALM_SECONDS:
        return  # a room that is struggling should not also wake every table
    if changes:
        notices.post(tournament, notice)


def _next_deadline(tournament: Tournament, field: Field, chop: Chop | None, tick: Tick) -> float | None:
    waits = [entrant.rebuy_by for table in field.tables for entrant in table.entrants]
    waits += [chop.expires_at if chop else None, tick.lost_until + CALM_SECONDS]
    ahead = [time for time in waits if time and time > tick.now]
    return min([*ahead, tournament.clock_ends] if tournament.clock_ends else ahead, default=None)


@contextmanager
def _stopping_on_failure(tournament_id: int) -> Iterator[None]:
    try:
        yield
    except UNAVAILABLE:
        raise
    except Exception as error:
        reason = describe(error)
        logger.error("Tournament %s is stopped: %s", tournament_id, reason)
        _stop(tournament_id, reason)


def _stop(tournament_id: int, reason: str) -> None:
    """Stops a tournament that has failed a check. Its tables play out their hands, and the floor is told."""
    with locked(tournament_id) as tournament:
        now = room_time.now()
        tournament.stop_reason = reason[:200]
        level_clock.stop(tournament, now.timestamp())
        store.tables_of(tournament).update(stop_after=0)
        notices.post(tournament, notices.notice(tournament))
        tournament.save()
        floor = staff_who(Can.RUN_TOURNAMENTS)
        text = f"{tournament} has failed a check and is stopped: {tournament.stop_reason}"
        notify_all(floor, text, tournament.get_absolute_url(), key=f"fault:{tournament.pk}:{now.timestamp()}")

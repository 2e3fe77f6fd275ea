"""Finishing and canceling a tournament. The caller locks it first and saves it afterward."""

from math import inf

from casino.clock import room_time
from casino.notifications import events
from tables.models import Table
from tables.tournaments.books import payments
from tables.tournaments.models import Chop, Payout, Tournament, TournamentEntry
from tables.tournaments.rules import prizes

from . import chat_posts, decisions, notices, store


def call_off(tournament: Tournament, cause: Tournament.CalledOff, reason: str) -> None:
    """For the clock, at the start."""
    tournament.called_off = cause
    cancel(tournament, reason)
    chat_posts.called_off(tournament, reason, ahead=False)


def cancel(tournament: Tournament, reason: str = "") -> None:
    tournament.revision += 1
    entries = tournament.entries.filter(status__in=TournamentEntry.LIVE)
    notices.notify_of_revision(
        tournament, entries, lambda zone: f"{notices.title(tournament, zone)} is canceled. {reason}"
    )
    entries.filter(status=TournamentEntry.Status.WAITING).update(called_off=True)
    payments.withdraw(tournament, tournament.entries.all())
    if tournament.status in Tournament.UNDER_WAY:
        _pay_those_still_in(tournament)
    tournament.status = Tournament.Status.CANCELED
    finish(tournament)


def finish(tournament: Tournament) -> None:
    """The one place where a tournament is finished or canceled, with all its places and payouts decided."""
    drop_chop(tournament)
    tournament.ended_at, tournament.due_at = room_time.now(), None
    facts = {"id": tournament.pk, "status": tournament.status, "entry_count": tournament.entry_count}
    events.emit(events.Kind.TOURNAMENT, **facts)
    if tournament.status == Tournament.Status.FINISHED:
        chat_posts.results(tournament)


def drop_chop(tournament: Tournament) -> None:
    tournament.chops.filter(status=Chop.Status.OPEN).update(status=Chop.Status.LAPSED)


def _pay_those_still_in(tournament: Tournament) -> None:
    """Voids the hands in progress, and divides the unpaid prizes by the stacks with which those hands began."""
    store.tables_of(tournament).update(stopped_after=0)
    field = store.load(tournament)
    if tournament.registration_open:
        decisions.close_registration(tournament)
        payments.book_pool(tournament)
    decisions.place_busted(tournament, field, now=inf)
    stacks = {entrant.entry_id: entrant.stack for entrant in field.standings()}
    shares = prizes.on_canceling(tournament.prizes, list(stacks.values()))
    fee = 0 if prizes.in_the_money(tournament.prizes, len(stacks)) else tournament.fee
    payments.award(dict(zip(stacks, shares, strict=True)), Payout.Kind.REFUND, fee)
    decisions.end(tournament, field, Tournament.Status.CANCELED)
    notices.post(tournament, notices.notice(tournament))
    store.save(tournament, field)
    frozen = [table.table_id for table in field.broken if table.frozen]
    Table.objects.filter(pk__in=frozen).update(status=Table.Status.CLOSED)  # their dealers cannot be trusted to close
    payments.award_places(tournament)

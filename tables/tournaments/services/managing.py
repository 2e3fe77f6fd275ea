"""Creating, changing and canceling tournaments, and saving their structures."""

from collections.abc import Sequence
from copy import copy
from datetime import UTC, tzinfo
from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core import formats
from casino.core.db.errors import validating
from casino.core.errors import Invalid, Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.notifications import events
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from tables import guests
from tables import services as tables
from tables.attendance import answers
from tables.changes_in_words import changes_in_words
from tables.models import GuestList, new_token
from tables.tournaments.directing import chat_posts, finishing, notices
from tables.tournaments.models import Structure, Tournament, TournamentEntry
from tables.tournaments.models.locks import lock_for_change
from tables.tournaments.rules.levels import Level

SETTINGS = [field.name for field in Tournament._meta.fields if field.editable and not field.primary_key]
TERMS = ["game", "limit", "buy_in", "fee", "bounty", "starting_stack"]  # what entrants have paid for
UNANNOUNCED = {"max_entries"}


@transaction.atomic
def save_structure(
    *, actor: Actor, name: str, levels: Sequence[Sequence[int]], structure_id: int | None = None
) -> Structure:
    """A new one, or new levels for the tournaments that are created from now on."""
    require(actor, Can.RUN_TOURNAMENTS)
    structure = Structure.objects.get(pk=structure_id) if structure_id else Structure()
    before = model_to_dict(structure) if structure_id else {}
    structure.name, structure.rows = name, [level.row if isinstance(level, Level) else list(level) for level in levels]
    with validating():
        structure.full_clean()
    if model_to_dict(structure) == before:
        return structure.as_repeat()
    structure.save()
    log.record(
        actor=actor, action=Action.STRUCTURE_SAVED, target=structure, before=before, after=model_to_dict(structure)
    )
    return structure


def draft(**settings: Any) -> Tournament:
    """A tournament with these settings, checked and not saved."""
    return _apply_settings(Tournament(), settings)


@transaction.atomic
def create(base: Tournament | None = None, /, *, actor: Actor, **settings: Any) -> Tournament:
    """Registration opens at once. `base` is unsaved, and has what a series or a season gives besides the settings."""
    require(actor, Can.RUN_TOURNAMENTS)
    tournament = _apply_settings(base or Tournament(), settings)
    guests.match_setting(tournament)
    tournament.due_at = tables.AT_ONCE
    tournament.save()
    log.record(
        actor=actor, action=Action.TOURNAMENT_CREATED, target=tournament, after=model_to_dict(tournament, SETTINGS)
    )
    if actor.person_id:  # the room makes those of a series, which was announced as a whole
        chat_posts.published(tournament)
    return tournament


def change(
    *, actor: Actor, tournament_id: int, by_series: bool = False, guest_list: GuestList | None = None, **settings: Any
) -> Tournament:
    """Before the start. Entrants are told, so that they can unregister. `guest_list` is its series'."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        if tournament.status != Tournament.Status.REGISTERING:
            raise Refused("A tournament can be changed only before it starts.")
        old, before = copy(tournament), model_to_dict(tournament, SETTINGS)
        after = model_to_dict(_apply_settings(tournament, settings), SETTINGS)
        if after == before:
            return tournament.as_repeat()
        if tournament.entry_count and (fixed := [name for name in TERMS if before[name] != after[name]]):
            raise Invalid(dict.fromkeys(fixed, "This cannot change once a player has registered."))
        if tournament.entry_count > tournament.max_entries:
            raise Invalid({"max_entries": f"{formats.number(tournament.entry_count)} players have already registered."})
        if changed := [name for name in SETTINGS if before[name] != after[name]]:
            tournament.revision += 1
            _match_guests(tournament, guest_list)
            if not by_series:
                tournament.edited = sorted({*tournament.edited, *changed} - {"starts_at"})
                chat_posts.changed(old, tournament)
            if set(changed) - UNANNOUNCED:
                _notify_of_changes(old, tournament, changed)
            if "starts_at" in changed and tournament.starts_at:
                answers.ask_again(tournament)
            log.record(actor=actor, action=Action.TOURNAMENT_CHANGED, target=tournament, before=before, after=after)
    return tournament


def reopen(*, actor: Actor, tournament_id: int, guest_list: GuestList | None = None, **settings: Any) -> Tournament:
    """Undoes a cancellation before the start. Its entrants were refunded, and are asked to register again."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        if tournament.status != Tournament.Status.CANCELED or tournament.started_at:
            raise Refused("Only a tournament that was canceled before its start can be reopened.")
        before = model_to_dict(tournament, SETTINGS) | {"status": tournament.status}
        tournament.status, tournament.called_off, tournament.ended_at = Tournament.Status.REGISTERING, "", None
        after = model_to_dict(_apply_settings(tournament, settings), SETTINGS) | {"status": tournament.status}
        tournament.revision += 1
        _match_guests(tournament, guest_list)
        entries, news = tournament.entries.filter(called_off=True), "is back on. Register again if you can still come."
        to_tell = entries.filter(player__in=guests.may_see(tournament.guest_list_id))
        notices.notify_of_revision(tournament, to_tell, lambda zone: f"{notices.title(tournament, zone)} {news}")
        entries.update(called_off=False)
        events.emit(events.Kind.TOURNAMENT_REOPENED, id=tournament.pk, status=tournament.status)
        log.record(actor=actor, action=Action.TOURNAMENT_CHANGED, target=tournament, before=before, after=after)
    return tournament


def share_clock(*, actor: Actor, tournament_id: int, wanted: bool) -> bool:
    """Makes or revokes the link with which any screen can show the clock."""
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        if bool(tournament.clock_token) == wanted:
            return False
        tournament.clock_token = new_token() if wanted else ""
        log.record(actor=actor, action=Action.TOURNAMENT_CLOCK_SHARED, target=tournament, after={"shared": wanted})
    return True


def canceling_terms(tournament: Tournament) -> Terms:
    return {"players_get": "shares" if tournament.started_at else "refunds"}


def cancel(
    *, actor: Actor, tournament_id: int, why: str = "", shown: Terms | None = None, by_series: bool = False
) -> bool:
    require(actor, Can.RUN_TOURNAMENTS)
    with lock_for_change(tournament_id) as tournament:
        if tournament.status == Tournament.Status.FINISHED:
            raise Refused("This tournament has finished.")
        if (status := tournament.status) != Tournament.Status.CANCELED:
            since = "It has started, so the players still in would share its prizes, and not be refunded."
            require_unchanged(shown, canceling_terms(tournament), since)
            tournament.stop_reason = ""
            finishing.cancel(tournament)
            if not (by_series or tournament.started_at):
                chat_posts.called_off(tournament)
            before, after = {"status": status}, {"status": tournament.status}
            log.record(
                actor=actor, action=Action.TOURNAMENT_CANCELED, target=tournament, before=before, after=after, why=why
            )
    return status != Tournament.Status.CANCELED


def _apply_settings(tournament: Tournament, settings: dict[str, Any]) -> Tournament:
    if unknown := settings.keys() - {*SETTINGS, "structure_id"}:
        raise TypeError(f"A tournament has no setting {min(unknown)}.")
    structure_id = tournament.structure_id
    for name, value in settings.items():
        setattr(tournament, name, value)
    with validating():
        tournament.clean_fields()
    if tournament.structure_id != structure_id:
        tournament.rows = tournament.structure.rows
    with validating():
        tournament.clean()
    tournament.set_part_for_fund()
    if start := tournament.starts_at:
        if timezone.is_naive(start):
            raise Invalid({"starts_at": "The start needs a time zone."})
        if start.astimezone(UTC).astimezone(start.tzinfo).time() != start.time():
            raise Invalid(
                {"starts_at": f"There is no {formats.when(start.time())} on that day: the clocks go forward."}
            )
        if start <= room_time.now():
            raise Invalid({"starts_at": "The start is in the past."})
        tournament.starts_at = start.astimezone(UTC)  # a local time that happens twice equals none in another zone
    return tournament


def _match_guests(tournament: Tournament, of_series: GuestList | None) -> None:
    """A date that was made private by itself keeps its own list. The clock's link ends with being public."""
    if tournament.private and not tournament.guest_list:
        tournament.clock_token = ""
    if of_series and not (tournament.guest_list and "private" in tournament.edited):
        tournament.guest_list = of_series
    guests.match_setting(tournament, tournament.players_in().values_list("pk", flat=True))


def _notify_of_changes(old: Tournament, new: Tournament, changed: list[str]) -> None:
    def text(zone: tzinfo) -> str:
        if "starts_at" not in changed:
            news = "has changed"
        elif new.starts_at:
            news = f"has moved to {notices.in_words(new.starts_at, zone)}"
        else:
            news = "now starts when it is full"
        return f"{notices.title(old, zone)} {news}. {terms and f'{terms} '}You can unregister until it starts."

    terms = changes_in_words(old, new, [name for name in changed if name != "starts_at"])
    notices.notify_of_revision(new, new.entries.filter(status=TournamentEntry.Status.WAITING), text)

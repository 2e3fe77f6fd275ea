"""What staff do to seasons."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.errors import validating
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Invalid, Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.notifications.outbox import notify_all
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from tables.models import new_token
from tables.tournaments.models import Season, Tournament
from tables.tournaments.models.tournaments import MIN_ENTRIES
from tables.tournaments.services import managing, season_events

from . import fund, selectors

SETTINGS = [field.name for field in Season._meta.fields if field.editable and not field.primary_key]


def create(*, actor: Actor, key: UUID, event_ids: Collection[int] = (), **settings: Any) -> Season:
    require(actor, Can.RUN_TOURNAMENTS)
    with one_at_a_time(season_events.LOCK):
        if made := Season.objects.filter(key=key).first():
            return made.as_repeat()
        season = Season(key=key)
        _apply(season, set(event_ids), settings)
        log.record(actor=actor, action=Action.SEASON_CREATED, target=season, after=_logged(season))
    return season


def change(*, actor: Actor, season_id: int, event_ids: Collection[int], **settings: Any) -> Season:
    """New scoring applies to every event, past ones too."""
    with _locked(actor, season_id) as season:
        if season.status != Season.Status.OPEN:
            raise Refused(f"{season} is over, so it cannot be changed.")
        before = _logged(season)
        _apply(season, set(event_ids), settings)
        if (after := _logged(season)) == before:
            return season.as_repeat()
        log.record(actor=actor, action=Action.SEASON_CHANGED, target=season, before=before, after=after)
    return season


def ending_terms(season: Season) -> Terms:
    """What the manager has seen when they end or cancel it."""
    finished = season.events.filter(status=Tournament.Status.FINISHED).order_by("pk").values_list("pk", flat=True)
    scoring = f"{season.scheme} {season.for_playing} {season.for_knockout} {season.best} {season.shares}"
    use = f"{season.status} {season.fund_use} {season.qualifiers}"
    return {"fund": selectors.fund_of(season), "events": " ".join(map(str, finished)), "scoring": scoring, "use": use}


def end(*, actor: Actor, season_id: int, shown: Terms | None = None) -> Season:
    """Makes the standings final, and pays the fund by rank unless it waits for a final."""
    with _locked(actor, season_id) as season:
        if season.status != Season.Status.OPEN:
            return season.as_repeat()
        _end(season, Season.Status.CLOSED if season.has_final else Season.Status.ENDED, actor, shown)
    return season


def pay_by_rank(*, actor: Actor, season_id: int, shown: Terms | None = None) -> bool:
    """In place of the final that it waits for."""
    with _locked(actor, season_id) as season:
        if season.status == Season.Status.ENDED:
            return False
        _require_waiting(season)
        _end(season, Season.Status.ENDED, actor, shown)
    return True


def cancel(*, actor: Actor, season_id: int, shown: Terms | None = None) -> bool:
    """Everyone gets back what their entries put into the fund. The tournaments themselves stand."""
    with _locked(actor, season_id) as season:
        if season.status == Season.Status.CANCELED:
            return False
        if season.status == Season.Status.ENDED:
            raise Refused(f"{season} has ended, and its fund has been paid.")
        _stop_counting(season, shown)
        fund.pay(season, [], actor)
        season.status = Season.Status.CANCELED
        season.save()
        log.record(actor=actor, action=Action.SEASON_CANCELED, target=season)
    return True


def schedule_final(*, actor: Actor, season_id: int, **settings: Any) -> Tournament:
    """A freeroll for the qualifiers. The fund becomes its prize pool when it starts."""
    with _locked(actor, season_id) as season:
        _require_waiting(season)
        if final := selectors.final_of(season):
            raise Refused(f"{season} already has its final, {final}.")
        players = fund.qualifiers(season, selectors.standings_of(season).lines)
        if len(players) < MIN_ENTRIES:
            raise Refused(f"A final needs {MIN_ENTRIES} qualifiers. Pay the fund by rank instead.")
        terms = {"name": f"{season.name[:34]} final", "max_entries": len(players), "shares": season.shares}
        base = Tournament(final_of=season, from_fund=selectors.fund_of(season))
        final = managing.create(base, actor=actor, **terms | settings)
        final.qualifiers.set(players)
        text = f"You have qualified for {final}. Register to take your seat."
        notify_all(players, text, final.get_absolute_url(), key=f"qualified:{final.pk}")
    return final


def share(*, actor: Actor, season_id: int, wanted: bool) -> bool:
    """Makes or revokes the link with which anyone can read the standings."""
    with _locked(actor, season_id) as season:
        if bool(season.share_token) == wanted:
            return False
        season.share_token = new_token() if wanted else ""
        season.save()
        log.record(actor=actor, action=Action.SEASON_SHARED, target=season, after={"shared": wanted})
    return True


@contextmanager
def _locked(actor: Actor, season_id: int) -> Iterator[Season]:
    require(actor, Can.RUN_TOURNAMENTS)
    with one_at_a_time(season_events.LOCK):
        if not (season := Season.objects.filter(pk=season_id).first()):
            raise Refused("There is no such season.")
        yield season


def _apply(season: Season, event_ids: set[int], settings: dict[str, Any]) -> None:
    old_series = season.series_id
    for name, value in settings.items():
        setattr(season, name, value)
    with validating():
        season.full_clean(exclude=["key"])
    others = Season.objects.filter(status=Season.Status.OPEN).exclude(pk=season.pk)
    if others.filter(name__iexact=season.name).exists():
        raise Invalid({"name": "A season of that name is under way."})
    if season.series_id and (other := others.filter(series_id=season.series_id).first()):
        raise Invalid({"series_id": f"That series already counts toward {other}."})
    season.save()
    if season.series_id and season.series_id != old_series:
        coming = Tournament.objects.filter(
            scheduled__series=season.series_id, started_at=None, season=None, private=False
        )
        event_ids |= set(coming.values_list("pk", flat=True))
    starts = dict(season.events.values_list("pk", "started_at"))
    unchanged = {pk for pk in event_ids if starts.get(pk)}  # they stay, and their part for the fund is fixed
    for pk in sorted((event_ids | starts.keys()) - unchanged):
        season_events.place_in(season if pk in event_ids else None, pk)


def _require_waiting(season: Season) -> None:
    if season.status != Season.Status.CLOSED:
        raise Refused(f"{season} is not waiting for a final.")


def _end(season: Season, status: Season.Status, actor: Actor, shown: Terms | None) -> None:
    _stop_counting(season, shown)
    if status == Season.Status.ENDED:
        fund.pay(season, selectors.standings_of(season).lines, actor)
    season.status = status
    season.save()
    log.record(actor=actor, action=Action.SEASON_ENDED, target=season, after={"status": status})


def _stop_counting(season: Season, shown: Terms | None) -> None:
    """Events that have yet to start go on outside the season."""
    for pk in season.events.filter(started_at=None).order_by("pk").values_list("pk", flat=True):
        season_events.place_in(None, pk)
    if playing := season.events.filter(status__in=Tournament.UNDER_WAY).first():
        raise Refused(f"{playing} is being played. Wait until it is over.")
    if final := selectors.final_of(season):
        raise Refused(f"The fund {'has gone' if final.started_at else 'is promised'} to {final}.")
    require_unchanged(shown, ending_terms(season), "Look at the standings and the fund again.")
    season.ended_at = season.ended_at or room_time.now()


def _logged(season: Season) -> dict[str, Any]:
    return model_to_dict(season, SETTINGS) | {"events": sorted(season.events.values_list("pk", flat=True))}

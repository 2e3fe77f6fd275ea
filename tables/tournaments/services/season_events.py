"""Which season a tournament counts toward, and what its entries then give to the fund."""

from casino.core import formats
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.room.readers import in_room_formats
from tables.tournaments.directing import notices
from tables.tournaments.models import Season, Tournament, TournamentEntry
from tables.tournaments.models.locks import locked

LOCK = "seasons"  # taken before a tournament's


def place_in(season: Season | None, tournament_id: int) -> None:
    """Hold `LOCK`. Only a tournament that has yet to start has its part for the fund set or changed."""
    with locked(tournament_id) as tournament:
        if season and (reason := why_not_event(tournament, season)):
            raise Refused(f"{tournament} cannot count toward {season}: {reason}")
        if not season and tournament.started_at and tournament.to_fund:
            raise Refused(f"{tournament} pays into the season's fund, so it cannot be taken out.")
        tournament.season, before = season, tournament.to_fund
        if not tournament.started_at:
            tournament.set_part_for_fund()
        if tournament.to_fund != before:
            _tell_entrants(tournament)
        tournament.save()


def why_not_event(tournament: Tournament, season: Season) -> str:
    if tournament.season_id not in (None, season.pk):
        return "it is in another season."
    if tournament.final_of_id:
        return "it is a season's final."
    return "it is private." if tournament.private else ""


def follow_series(tournament: Tournament, series_id: int) -> None:
    """Puts a series' new tournament in the season that takes that series' dates, if there is one."""
    with one_at_a_time(LOCK):  # a season that is being saved cannot see this tournament yet
        season = Season.objects.filter(series_id=series_id, status=Season.Status.OPEN).first()
        if season and not tournament.private:
            place_in(season, tournament.pk)
            tournament.refresh_from_db()


@in_room_formats()
def _tell_entrants(tournament: Tournament) -> None:
    part = f"{formats.number(tournament.to_fund)} of each buy-in now go" if tournament.to_fund else "Nothing now goes"
    news = f"has changed. {part} to a season's fund. You can unregister until it starts."
    tournament.revision += 1
    entries = tournament.entries.filter(status=TournamentEntry.Status.WAITING)
    notices.notify_of_revision(tournament, entries, lambda zone: f"{notices.title(tournament, zone)} {news}")

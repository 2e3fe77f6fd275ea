from collections.abc import Sequence
from datetime import datetime
from math import ceil

from django import template
from django.utils import timezone

from casino.clock import room_time
from casino.core import formats
from casino.ledger.models import Line
from tables.attendance.models import Occasion
from tables.tournaments.books import memos
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Purchase, Tournament, TournamentEntry
from tables.tournaments.pages.participation import Contest
from tables.tournaments.rules.levels import Level

register = template.Library()


@register.filter
def with_memos(lines: Sequence[Line]) -> list[tuple[Line, str]]:
    """Each line of a statement, with its entry's memo as a page shows it."""
    return list(zip(lines, memos.with_names([line.entry for line in lines]), strict=True))


@register.filter
def countdown(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(ceil(seconds), 60))


@register.filter
def minutes(seconds: float) -> str:
    """Of a level or a break."""
    return f"{formats.minutes(seconds)} min"


@register.filter
def roughly(seconds: float) -> str:
    """Of a whole tournament, to five minutes."""
    hours, rest = divmod(5 * max(round(seconds / 300), 1), 60)
    return " ".join(f"{formats.number(count)} {unit}" for count, unit in ((hours, "h"), (rest, "min")) if count)


@register.filter
def usual_length(tournament: Tournament) -> str:
    """With the field as it stands, or as it must be at least."""
    least = tournament.min_entries if tournament.starts_at else tournament.max_entries
    return roughly(tournament.estimate_seconds(max(tournament.entry_count, least)))


@register.filter
def price(tournament: Tournament) -> str:
    """The buy-in, then any bounty and fee."""
    parts = [tournament.buy_in, tournament.bounty, tournament.fee]
    return " + ".join(formats.number(part) for part in parts if part) or "Free"


@register.filter
def average_stack(tournament: Tournament) -> int:
    return round(tournament.chips / tournament.remaining) if tournament.remaining else tournament.starting_stack


@register.filter
def rank_of(contest: Contest, entry: TournamentEntry) -> int | None:
    return entry.place or (contest.rank_of(entry.sitting.stack) if entry.sitting else None)


@register.filter
def entry_offer(occasion: Occasion) -> Offer | None:
    """What saying In buys, if anything."""
    return Offer.of(occasion, Purchase.Kind.ENTRY) if isinstance(occasion, Tournament) else None


@register.filter
def bets(level: Level) -> str:
    """Such as "500/1,000"."""
    return "/".join(map(formats.number, level.bets))


@register.filter
def near(at: datetime, style: str) -> str:
    """Such as "tomorrow", or else its date in that style."""
    days = (timezone.localtime(at).date() - room_time.today(timezone.get_current_timezone())).days
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(days) or formats.when(at, style)

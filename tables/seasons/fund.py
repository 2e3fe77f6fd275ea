"""Paying out a season's fund, to its last chip. Hold the seasons' lock."""

from collections.abc import Collection

from django.contrib.humanize.templatetags.humanize import ordinal

from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import Leg, post
from casino.notifications.outbox import notify
from casino.players.actors import Actor
from casino.players.models import Player
from tables.tournaments.models import Season, SeasonPayment
from tables.tournaments.rules import prizes
from tables.tournaments.rules.standings import Line

from . import selectors


def eligible(lines: list[Line]) -> list[tuple[int, Line]]:
    """Each with its rank for the fund. A closed account can take nothing, so those below it move up."""
    closed = _closed([line.player_id for line in lines])
    kept = [line for line in lines if line.player_id not in closed]
    return list(zip(prizes.places([-line.rank for line in kept]), kept, strict=True))


def by_rank(season: Season, lines: list[Line]) -> list[SeasonPayment]:
    """As the fund stands, and not yet saved. Those who share a rank share the prizes of the ranks they fill."""
    ranked = eligible(lines)
    ladder = prizes.prize_list(selectors.fund_of(season), len(ranked), season.shares)
    shares = prizes.won(ladder, [rank for rank, _ in ranked])
    return [
        SeasonPayment(season=season, player_id=line.player_id, rank=line.rank, amount=share)
        for (_, line), share in zip(ranked, shares, strict=True)
        if share
    ]


def refunds(season: Season) -> list[SeasonPayment]:
    parts = selectors.paid_in(season)
    closed = _closed(parts)
    return [SeasonPayment(season=season, player_id=pk, amount=chips) for pk, chips in parts.items() if pk not in closed]


def pay(season: Season, payments: list[SeasonPayment], actor: Actor) -> None:
    """What only a closed account could have had goes to the house."""
    if not selectors.fund_of(season):
        return
    fund = accounts.season_fund(season.pk)
    for each in SeasonPayment.objects.bulk_create(sorted(payments, key=lambda each: each.player_id)):
        legs = [Leg(fund.pk, -each.amount), Leg(accounts.wallet(each.player_id).pk, each.amount)]
        post(key=each.key, kind=Entry.Kind.SEASON_PRIZE if each.rank else Entry.Kind.REFUND, legs=legs, actor=actor)
        why = f"You finished {ordinal(each.rank)} in {season}" if each.rank else f"{season} is canceled"
        notify(
            each.player_id, f"{why}. {each.amount:,} chips are in your wallet.", season.get_absolute_url(), key=each.key
        )
    if left := selectors.fund_of(season):
        legs = [Leg(fund.pk, -left), Leg(accounts.house(Account.Kind.ADJUSTMENTS).pk, left)]
        post(key=unclaimed_key(season), kind=Entry.Kind.FUND, legs=legs, actor=actor)


def unclaimed_key(season: Season) -> str:
    return f"season:{season.pk}:unclaimed"


def _closed(player_ids: Collection[int]) -> set[int]:
    return set(Player.objects.filter(status=Player.Status.CLOSED).values_list("pk", flat=True)) & set(player_ids)

"""Paying out a season's fund, to its last chip. Hold the seasons' lock."""

from collections.abc import Collection

from django.contrib.humanize.templatetags.humanize import ordinal

from casino.core import formats
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import Leg, post
from casino.notifications import events
from casino.notifications.models import Notice
from casino.notifications.outbox import notify_each
from casino.players.actors import Actor
from casino.players.models import Player
from casino.room.readers import in_room_formats
from tables.tournaments.models import Season, SeasonPayment
from tables.tournaments.rules import prizes
from tables.tournaments.rules.standings import Line

from . import selectors


def eligible(lines: list[Line]) -> list[tuple[int, Line]]:
    """Each with its rank for the fund. A closed account can take nothing, so those below it move up."""
    closed = _closed([line.player_id for line in lines])
    kept = [line for line in lines if line.player_id not in closed]
    return list(zip(prizes.places([-line.rank for line in kept]), kept, strict=True))


def qualifiers(season: Season, lines: list[Line]) -> list[int]:
    return [line.player_id for rank, line in eligible(lines) if rank <= season.qualifiers]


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


def pay(season: Season, lines: list[Line], actor: Actor) -> None:
    """By rank, or back to those who paid in if nobody has a rank. A closed account's refund goes to the house."""
    if not selectors.fund_of(season):
        return
    entrants = Player.objects.filter(pk__in={*selectors.paid_in(season), *(line.player_id for line in lines)})
    list(entrants.select_for_update(no_key=True).order_by("pk").values("pk"))  # no account closes until this commits
    fund, payments = accounts.season_fund(season.pk), by_rank(season, lines) or refunds(season)
    _pay_players(SeasonPayment.objects.bulk_create(sorted(payments, key=lambda each: each.player_id)), fund, actor)
    if left := selectors.fund_of(season):
        legs = [Leg(fund.pk, -left), Leg(accounts.house(Account.Kind.ADJUSTMENTS).pk, left)]
        post(key=unclaimed_key(season), kind=Entry.Kind.FUND, legs=legs, actor=actor)


def unclaimed_key(season: Season) -> str:
    return f"season:{season.pk}:unclaimed"


def _pay_players(payments: list[SeasonPayment], fund: Account, actor: Actor) -> None:
    wallets = accounts.of_players(Account.Kind.WALLET, [each.player_id for each in payments])
    for each in payments:
        legs = [Leg(fund.pk, -each.amount), Leg(wallets[each.player_id].pk, each.amount)]
        kind = Entry.Kind.SEASON_PRIZE if each.rank else Entry.Kind.REFUND
        post(key=each.key, kind=kind, legs=legs, actor=actor, memo="From a season's fund")
    events.emit_all(events.Kind.SEASON_PAYMENT, map(_facts, payments))
    with in_room_formats():
        notify_each([_notice(each) for each in payments])


def _facts(payment: SeasonPayment) -> dict[str, object]:
    who = {"id": payment.pk, "season": payment.season_id, "player": payment.player_id, "rank": payment.rank}
    return {**who, "amount": payment.amount, "entry_key": payment.key}


def _notice(payment: SeasonPayment) -> Notice:
    season = payment.season
    why = f"You finished {ordinal(payment.rank)} in {season}" if payment.rank else f"The fund of {season} is refunded"
    text = f"{why}. {formats.number(payment.amount)} chips are in your wallet."
    return Notice(player_id=payment.player_id, key=payment.key, text=text, link=season.get_absolute_url())


def _closed(player_ids: Collection[int]) -> set[int]:
    return Player.objects.closed_ids() & set(player_ids)

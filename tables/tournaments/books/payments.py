"""Charging a tournament's players and paying them, through the ledger. Each runs with the tournament locked."""

from collections.abc import Iterable

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import QuerySet

from casino.clock import room_time
from casino.core.errors import FailedCheck
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger import accounts, limits
from casino.ledger import models as books
from casino.ledger.services import Leg, post
from casino.notifications import events
from casino.notifications.outbox import notify
from casino.players.actors import SYSTEM, Authorized
from tables.tournaments.models import Payout, Purchase, Tournament, TournamentEntry
from tables.tournaments.rules import prizes

from .offers import Offer

Booked = books.Entry.Kind
BOUGHT = {Purchase.Kind.ENTRY: Booked.ENTRY, Purchase.Kind.REBUY: Booked.REBUY, Purchase.Kind.ADD_ON: Booked.ADD_ON}


def charge(tournament: Tournament, entry: TournamentEntry, offer: Offer, *, key: str, shown: Terms | None) -> None:
    """Charges for an entry, rebuy or add-on. Every purchase comes through here, so limits are always checked."""
    kind, chips, price, fee = offer.kind, offer.chips, offer.price, offer.fee
    require_unchanged(shown, offer.terms, f"It now costs {offer.cost:,} for {chips:,} tournament chips.")
    if price:
        legs = [Leg(accounts.wallet(entry.player_id).pk, -price - fee), *_legs(tournament, price, fee)]
        post(key=key, kind=BOUGHT[kind], legs=legs, actor=Authorized(person_id=entry.player_id))
    else:
        limits.admit(player_id=entry.player_id)
    Purchase.objects.create(entry=entry, kind=kind, key=key, price=price, fee=fee, chips=chips)
    tournament.collected += price


def withdraw(tournament: Tournament, entries: QuerySet[TournamentEntry]) -> None:
    """Withdraws those of these entries that were never seated, and refunds all that they paid."""
    waiting = entries.filter(status=TournamentEntry.Status.WAITING)
    paid = list(Purchase.objects.filter(entry__in=waiting))
    add_payouts(
        Payout(entry_id=each.entry_id, kind=Payout.Kind.REFUND, amount=each.price, fee=each.fee) for each in paid
    )
    tournament.collected -= sum(each.price for each in paid)
    tournament.entry_count -= waiting.update(status=TournamentEntry.Status.WITHDRAWN)


def overlay_key(tournament: Tournament) -> str:
    return f"overlay:{tournament.pk}"


def book_overlay(tournament: Tournament) -> None:
    """Makes the pool up to the guarantee."""
    if overlay := tournament.pool - tournament.collected:
        legs = [Leg(accounts.overlay(tournament.pk).pk, -overlay), *_legs(tournament, overlay)]
        post(key=overlay_key(tournament), kind=Booked.OVERLAY, legs=legs, actor=SYSTEM)


def award_places(tournament: Tournament) -> None:
    """Creates payouts for those who have a paid place, once the prizes are final."""
    if tournament.final_prizes and tournament.remaining < len(tournament.final_prizes):
        unpaid = tournament.entries.filter(place__lte=len(tournament.final_prizes), prize=None)
        places = dict(unpaid.order_by("place", "pk").values_list("pk", "place"))
        won = prizes.won(tournament.final_prizes, [place or 0 for place in places.values()])
        award(dict(zip(places, won, strict=True)))


def award(shares: dict[int, int], kind: Payout.Kind = Payout.Kind.PRIZE, fee: int = 0) -> None:
    """Stores each entry's prize and creates its payout. `shares` is by entry id."""
    TournamentEntry.objects.bulk_update(
        [TournamentEntry(pk=pk, prize=share) for pk, share in shares.items()], ["prize"], batch_size=200
    )
    add_payouts(Payout(entry_id=pk, kind=kind, amount=share, fee=fee) for pk, share in shares.items())


def add_payouts(payouts: Iterable[Payout]) -> None:
    Payout.objects.bulk_create([payout for payout in payouts if payout.amount or payout.fee])


def pay(tournament: Tournament, payout: Payout) -> None:
    """The one place where a tournament's chips reach a wallet."""
    entry, total = payout.entry, payout.amount + payout.fee
    legs = [*_legs(tournament, -payout.amount, -payout.fee), Leg(accounts.wallet(entry.player_id).pk, total)]
    if post(key=payout.key, kind=Booked(payout.kind), legs=legs, actor=SYSTEM) is None:
        raise FailedCheck(f"Entry {entry.pk} is owed a payout that the books have already made.")
    payout.paid_at = room_time.now()
    payout.save(update_fields=["paid_at"])
    facts = {"id": payout.pk, "kind": payout.kind, "tournament": tournament.pk, "player": entry.player_id}
    events.emit(events.Kind.PAYOUT, **facts, amount=payout.amount, fee=payout.fee, entry_key=payout.key)
    if payout.kind == Payout.Kind.PRIZE:
        text = f"You finished {ordinal(entry.place)} in {tournament} and won {total:,} chips. They are in your wallet."
    else:
        text = f"{total:,} chips from {tournament} are back in your wallet."
    notify(entry.player_id, text, tournament.get_absolute_url(), key=payout.key)


def _legs(tournament: Tournament, pool: int, fee: int = 0) -> list[Leg]:
    legs = [Leg(accounts.prize_pool(tournament.pk).pk, pool)] if pool else []
    return [*legs, Leg(accounts.fees(tournament.pk).pk, fee)] if fee else legs

"""Charging a tournament's players and paying them, through the ledger. Each runs with the tournament locked."""

from collections.abc import Iterable

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import QuerySet

from casino.clock import room_time
from casino.core import formats
from casino.core.errors import FailedCheck
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger import accounts, limits
from casino.ledger import models as books
from casino.ledger.services import Leg, post
from casino.notifications import events
from casino.notifications.outbox import notify
from casino.players.actors import SYSTEM, Actor, Authorized
from casino.players.mentions import mention
from casino.room.readers import in_room_formats
from tables.tournaments.models import Payout, Purchase, Tournament, TournamentEntry
from tables.tournaments.rules import prizes

from .offers import Offer

Booked = books.Entry.Kind
BOUGHT = {Purchase.Kind.ENTRY: Booked.ENTRY, Purchase.Kind.REBUY: Booked.REBUY, Purchase.Kind.ADD_ON: Booked.ADD_ON}


def charge(
    tournament: Tournament,
    entry: TournamentEntry,
    offer: Offer,
    *,
    key: str,
    shown: Terms | None,
    actor: Actor | None = None,
) -> None:
    """Charges for an entry, rebuy or add-on. Every purchase comes through here, so limits are always checked."""
    require_unchanged(
        shown,
        offer.terms,
        f"It now costs {formats.number(offer.cost)} for {formats.number(offer.chips)} tournament chips.",
    )
    amounts = {"price": offer.price, "fee": offer.fee, "bounty": offer.bounty}
    if offer.cost:
        legs = [Leg(accounts.wallet(entry.player_id).pk, -offer.cost), *_legs(tournament, **amounts)]
        post(key=key, kind=BOUGHT[offer.kind], legs=legs, actor=actor or Authorized(person_id=entry.player_id))
    else:
        limits.admit(player_id=entry.player_id)
    Purchase.objects.create(entry=entry, kind=offer.kind, key=key, chips=offer.chips, **amounts)
    tournament.collected += offer.price


def withdraw(tournament: Tournament, entries: QuerySet[TournamentEntry]) -> None:
    """Withdraws those of these entries that were never seated, and refunds all that they paid."""
    waiting = entries.filter(status=TournamentEntry.Status.WAITING)
    paid = list(Purchase.objects.filter(entry__in=waiting))
    add_payouts(
        Payout(entry_id=each.entry_id, kind=Payout.Kind.REFUND, amount=each.price, fee=each.fee) for each in paid
    )
    add_payouts(bounty_payout(each.entry_id, each.entry_id, each.bounty) for each in paid)
    tournament.collected -= sum(each.price for each in paid)
    tournament.entry_count -= waiting.update(status=TournamentEntry.Status.WITHDRAWN)


def overlay_key(tournament: Tournament) -> str:
    return f"overlay:{tournament.pk}"


def fund_key(tournament: Tournament) -> str:
    return f"fund:{tournament.pk}"


def book_pool(tournament: Tournament) -> None:
    """As registration closes: settles with a season's fund, and makes the pool up to the guarantee."""
    if moved := tournament.fund_transfer:
        fund = accounts.season_fund(tournament.season_id or tournament.final_of_id or 0)
        post(
            key=fund_key(tournament),
            kind=Booked.FUND,
            legs=[Leg(fund.pk, -moved), *_legs(tournament, moved)],
            actor=SYSTEM,
        )
    if overlay := tournament.overlay:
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


def bounty_payout(of_entry_id: int, to_entry_id: int, amount: int) -> Payout:
    return Payout(entry_id=to_entry_id, bounty_of_id=of_entry_id, kind=Payout.Kind.BOUNTY, amount=amount)


def add_payouts(payouts: Iterable[Payout]) -> None:
    Payout.objects.bulk_create([payout for payout in payouts if payout.amount or payout.fee])


def pay(tournament: Tournament, payout: Payout) -> None:
    """The one place where a tournament's chips reach a wallet."""
    entry, total = payout.entry, payout.amount + payout.fee
    source = {"bounty" if payout.bounty_of_id else "price": -payout.amount}
    legs = [*_legs(tournament, fee=-payout.fee, **source), Leg(accounts.wallet(entry.player_id).pk, total)]
    kind = Booked.REFUND if payout.bounty_of_id == entry.pk else Booked(payout.kind)
    if post(key=payout.key, kind=kind, legs=legs, actor=SYSTEM) is None:
        raise FailedCheck(f"Entry {entry.pk} is owed a payout that the books have already made.")
    payout.paid_at = room_time.now()
    payout.save(update_fields=["paid_at"])
    facts = {"id": payout.pk, "kind": payout.kind, "tournament": tournament.pk, "player": entry.player_id}
    events.emit(events.Kind.PAYOUT, **facts, amount=payout.amount, fee=payout.fee, entry_key=payout.key)
    notify(
        entry.player_id,
        _news(tournament, payout),
        tournament.get_absolute_url(),
        key=payout.key,
        mail=not payout.bounty_of_id,
    )


@in_room_formats()
def _news(tournament: Tournament, payout: Payout) -> str:
    total = formats.number(payout.amount + payout.fee)
    if payout.kind == Payout.Kind.PRIZE:
        place = ordinal(payout.entry.place)
        return f"You finished {place} in {tournament} and won {total} chips. They are in your wallet."
    if not payout.bounty_of:
        return f"{total} chips from {tournament} are back in your wallet."
    if payout.bounty_of == payout.entry:
        return f"Your own bounty of {total} chips in {tournament} is back in your wallet."
    return f"You knocked out {mention(payout.bounty_of.player_id)} in {tournament}. {total} chips are in your wallet."


def _legs(tournament: Tournament, price: int = 0, fee: int = 0, bounty: int = 0) -> list[Leg]:
    parts = [(accounts.prize_pool, price), (accounts.fees, fee), (accounts.bounties, bounty)]
    return [Leg(account(tournament.pk).pk, amount) for account, amount in parts if amount]

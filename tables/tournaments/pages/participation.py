"""A player's own part in a tournament, as JSON for their lobby and their table. It is read for many players at once."""

from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from typing import Any

from casino.ledger.accounts import wallet_balances
from casino.room.page_urls import TABLE_PAGE, address
from tables import guests
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Chop, Purchase, Tournament, TournamentEntry
from tables.tournaments.services import chops, entering

Json = dict[str, Any]

OUT, PLAYING = TournamentEntry.Status.OUT, TournamentEntry.Status.PLAYING


def at_tables(player_ids: Collection[int], tournament_id: int) -> dict[int, Json]:
    found = {pk: own.at_table() for pk, own in _participations(player_ids, tournament_id).items()}
    buyers = [pk for pk, own in found.items() if own["offers"]]
    wallets = wallet_balances(buyers)
    return found | {pk: found[pk] | {"wallet": wallets.get(pk, 0)} for pk in buyers}


def in_lobby(player_ids: Collection[int], tournament_id: int) -> dict[int, Json]:
    return {pk: own.in_lobby() for pk, own in _participations(player_ids, tournament_id).items()}


def _participations(player_ids: Collection[int], tournament_id: int) -> dict[int, "Participation"]:
    if not (tournament := Tournament.objects.filter(pk=tournament_id).first()):
        return {}
    entries: dict[int, list[TournamentEntry]] = {pk: [] for pk in guests.admitted(tournament.guest_list_id, player_ids)}
    made = tournament.entries.filter(player__in=entries).exclude(status=TournamentEntry.Status.WITHDRAWN)
    for entry in made.select_related("sitting").prefetch_related("payouts").order_by("pk"):
        entries[entry.player_id].append(entry)
    contest = Contest(tournament)
    return {pk: Participation(contest, pk, own) for pk, own in entries.items()}


class Contest:
    """What is the same for everyone, and so is read once."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    def rank_of(self, stack: int) -> int:
        return len(self._stacks) - bisect_right(self._stacks, stack) + 1

    @cached_property
    def _stacks(self) -> list[int]:
        still_in = self.tournament.entries.filter(status=PLAYING, place=None)
        return sorted(still_in.values_list("sitting__stack", flat=True))

    @cached_property
    def places_paid(self) -> int:
        return len(self.tournament.prizes)

    @cached_property
    def chop(self) -> Chop | None:
        return Chop.open_in(self.tournament) if self.tournament.status in Tournament.UNDER_WAY else None

    @cached_property
    def shares(self) -> dict[int, Json]:
        """The open deal's figures by entry, once the table has stopped."""
        rows, accepted = (self.chop.shares, self.chop.accepted) if self.chop else ([], [])
        entries = TournamentEntry.objects.select_related("player").in_bulk([pk for pk, _, _ in rows])
        return {
            pk: {"name": entries[pk].player.username, "bot": entries[pk].player.is_bot, "accepted": pk in accepted}
            | {"stack": stack, "prize": prize, "terms": chops.terms(prize)}
            for pk, stack, prize in rows
        }


class Participation:
    """One player's entries in a tournament, and what they can do."""

    def __init__(self, contest: Contest, player_id: int, entries: list[TournamentEntry]) -> None:
        self.contest, self.tournament, self.entries = contest, contest.tournament, entries
        self.player_id = player_id
        self.entry = entries[-1] if entries else None
        self.stack = self.entry.sitting.stack if self.entry and self.entry.sitting else 0

    @property
    def state(self) -> str:
        """Empty, waiting, playing or out."""
        if not self.entry:
            return ""
        return OUT if self.entry.place or self.entry.removed else self.entry.status

    def at_table(self) -> Json:
        tournament = self.tournament
        field = {"entries": tournament.entry_count, "remaining": tournament.remaining, "pool": tournament.pool}
        declined = bool(self.entry and self.entry.rebuy_by == 0)
        return (
            self._common()
            | field
            | {"declined_rebuy": declined}
            | {"paid": self.contest.places_paid, "offers": self._offers()}
        )

    def in_lobby(self) -> Json:
        """It holds only what the reader's card shows, so that most cards are alike and seldom change."""
        tournament, chop, own = self.tournament, self.contest.chop, self._common()
        own["tournament"] = {
            "pk": tournament.pk,
            "name": tournament.name,
            "scheduled": bool(tournament.starts_at),
            "started": bool(tournament.started_at),
            "ended": bool(tournament.ended_at),
        }
        if self.state == PLAYING:
            allowed = {name: offer for name, offer in self._offers().items() if not offer["why_not"]}
            own |= {"remaining": tournament.remaining, "stack": self.stack}
            own |= {"rebuy": allowed.get("rebuy"), "add_on": allowed.get("add-on")}
        else:
            own["registration"] = self._registration()
        if own.get("may_propose"):
            own["methods"] = [(method.value, str(method.label)) for method in Chop.ON_OFFER]
        if chop:
            own |= {"deal_expires": chop.expires_at, "share": self.entry and self.contest.shares.get(self.entry.pk)}
        return own

    def _common(self) -> Json:
        tournament, entry = self.tournament, self.entry
        own: Json = {"status": tournament.status, "open": tournament.registration_open, "state": self.state}
        if won := sum(each.amount for made in self.entries for each in made.payouts.all() if each.is_won_bounty):
            own["bounties"] = won
        if entry and self.state == OUT:
            payout = entry.payout
            own |= {"place": entry.place, "removed": entry.removed, "prize": entry.prize}
            own |= {"won": payout and payout.amount + payout.fee, "in_wallet": bool(payout and payout.paid_at)}
            own["refunded"] = bool(payout and payout.kind == payout.Kind.REFUND)
        elif entry and entry.sitting:
            own |= {"place": self.contest.rank_of(self.stack), "table": address(TABLE_PAGE, entry.sitting.table_id)}
            own["may_propose"] = self.state == PLAYING and not chops.why_not_propose(tournament, entry)
        if chop := self.contest.chop:
            shares = [each | {"yours": bool(entry and entry.pk == pk)} for pk, each in self.contest.shares.items()]
            ends = chop.expires_at and chop.expires_at * 1000
            own["deal"] = {"id": chop.pk, "method": chop.get_method_display(), "shares": shares, "ends": ends}
        return own

    def _offers(self) -> dict[str, Json]:
        """What an entrant has still to buy, by its action, and why they cannot just now."""
        tournament, offers = self.tournament, {}
        if not (entry := self.entry) or not tournament.registration_open:
            return {}
        if self.state == OUT and not (registration := self._registration())["why_not"]:
            offers["register"] = registration
        if self.state == PLAYING and entry.rebuys < tournament.rebuys:
            offers["rebuy"] = self._offer(Purchase.Kind.REBUY, entering.why_not_rebuy(tournament, entry, self.stack))
        if self.state == PLAYING and tournament.add_on_chips and not entry.added_on:
            offers["add-on"] = self._offer(Purchase.Kind.ADD_ON, entering.why_not_add_on(tournament, entry, self.stack))
        return offers

    def _registration(self) -> Json:
        return self._offer(
            Purchase.Kind.ENTRY, entering.why_not_register(self.tournament, self.player_id, self.entries)
        )

    def _offer(self, kind: Purchase.Kind, why_not: str) -> Json:
        offer = Offer.of(self.tournament, kind)
        return {"kind": kind.value, "price": offer.cost, "chips": offer.chips, "terms": offer.terms, "why_not": why_not}

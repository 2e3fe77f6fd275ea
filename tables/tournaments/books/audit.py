"""Auditing each tournament: its pool against the books, its chips in play, its places and its prizes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from casino.core.console.progress import progress
from casino.core.db import sql
from casino.core.db.prepared import Prepared
from casino.ledger.lines import of_entries
from casino.ledger.models import Account
from gameplay.engine import even_shares
from tables.models import Sitting
from tables.tournaments.models import Chop, Knockout, Payout, Purchase, Tournament, TournamentEntry
from tables.tournaments.rules import prizes

from .payments import fund_key, overlay_key


def problems() -> Iterator[str]:
    for tournament in progress(Tournament.objects.order_by("pk"), "Proving tournaments"):
        for problem in TournamentAudit(tournament).problems():
            yield f"Tournament {tournament.pk}: {problem}"


class TournamentAudit:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        entries = Prepared(
            lambda pk: TournamentEntry.objects.filter(tournament=pk).select_related("sitting").order_by("pk"),
            tournament.pk,
        )
        self.entries = {entry.pk: entry for entry in entries}
        self.purchases = list(Prepared(lambda pk: Purchase.objects.filter(entry__tournament=pk), tournament.pk))
        payouts = Prepared(lambda pk: Payout.objects.filter(entry__tournament=pk), tournament.pk)
        self.payouts = [each for each in payouts if not each.bounty_of_id]
        self.bounties = [each for each in payouts if each.bounty_of_id]
        self.paid_in = {each.entry_id: each.bounty for each in self.purchases if each.kind == Purchase.Kind.ENTRY}
        self.placed = sorted((each for each in self.entries.values() if each.place), key=lambda each: each.place or 0)

    def problems(self) -> Iterator[str]:
        if self.tournament.is_stopped:
            yield f"it is stopped: {self.tournament.stop_reason}"
        for check in (self._books, self._pool, self._chips, self._places, self._prizes, self._bounties):
            yield from check()

    def _books(self) -> Iterator[str]:
        """Checks that the ledger holds exactly its purchases, its overlay and the payouts marked paid."""
        tournament = self.tournament
        pool, fees, overlay, bounties = (
            (kind, tournament.pk, None)
            for kind in (Account.Kind.PRIZE_POOL, Account.Kind.FEES, Account.Kind.OVERLAY, Account.Kind.BOUNTIES)
        )
        moves = [
            (each.key, each.entry_id, {pool: each.price, fees: each.fee, bounties: each.bounty})
            for each in self.purchases
        ]
        moves += [
            (each.key, each.entry_id, {bounties if each.bounty_of_id else pool: -each.amount, fees: -each.fee})
            for each in self.payouts + self.bounties
            if each.paid_at
        ]
        expected: set[tuple[object, object, int]] = set()
        for key, entry_id, parts in moves:
            wallet = (Account.Kind.WALLET, None, self.entries[entry_id].player_id)
            expected |= {(key, wallet, -sum(parts.values())), *((key, *part) for part in parts.items())}
        if tournament.final_prizes is not None:
            for key, source, added in (
                (overlay_key(tournament), overlay, tournament.overlay),
                (fund_key(tournament), (Account.Kind.SEASON_FUND, None, None), tournament.fund_transfer),
            ):
                expected |= {(key, pool, added), (key, source, -added)}
        own = sql.select_among("SELECT id FROM ledger_account", "tournament_id", [tournament.pk])
        keys = sql.select_among("SELECT DISTINCT entry_key FROM ledger_line", "account_id", [pk for (pk,) in own])
        posted = {
            (key, (line.account_kind, line.tournament_id, line.player), line.amount)
            for key, lines in of_entries([key for (key,) in keys]).items()
            for line in lines
        }
        for disputed in sorted({str(key) for key, _, amount in expected ^ posted if amount}):
            yield f"the books and its records disagree about {disputed}."

    def _pool(self) -> Iterator[str]:
        tournament = self.tournament
        counted = {pk for pk, entry in self.entries.items() if entry.status != TournamentEntry.Status.WITHDRAWN}
        collected = sum(each.price for each in self.purchases if each.entry_id in counted)
        if (tournament.entry_count, tournament.collected) != (len(counted), collected):
            yield f"{len(counted):,} entries have paid {collected:,} chips into its pool, which is not what it shows."
        if tournament.final_prizes is not None:
            if tournament.final_prizes != prizes.prize_list(tournament.pool, len(counted), tournament.shares):
                yield f"its prizes are not its payout table's shares of the pool of {tournament.pool:,}."
            awarded = sum(each.amount for each in self.payouts if each.entry_id in counted)
            if tournament.status in Tournament.OVER and awarded != tournament.pool:
                yield f"it has awarded {awarded:,} chips from a pool of {tournament.pool:,}."

    def _chips(self) -> Iterator[str]:
        """Checks that the chips brought to seats equal those bought. Hands only move chips around a table."""
        sittings = Prepared(lambda pk: Sitting.objects.filter(table__in_tournament__tournament=pk), self.tournament.pk)
        latest = {entry.sitting_id for entry in self.entries.values()}
        unexplained: Counter[int] = Counter()
        for sitting in sittings:
            unexplained[sitting.player_id] += sitting.brought - (0 if sitting.pk in latest else sitting.stack)
        for purchase in self.purchases:
            if (entry := self.entries[purchase.entry_id]).sitting_id:
                unexplained[entry.player_id] -= purchase.chips
        for player_id, chips in unexplained.items():
            if chips:
                yield f"player {player_id} was given {chips:+,} chips besides those bought."
        seated = [sitting for sitting in sittings if sitting.ended_at is None]
        if (in_play := sum(sitting.stack for sitting in seated)) != self.tournament.chips:
            yield f"its tables hold {in_play:,} chips, and should hold {self.tournament.chips:,}."
        playing = {each.sitting_id for each in self.entries.values() if each.status == TournamentEntry.Status.PLAYING}
        if playing != {sitting.pk for sitting in seated}:
            yield "those seated are not exactly those playing."

    def _places(self) -> Iterator[str]:
        unplaced = Counter(entry.status for entry in self.entries.values() if not entry.place)
        live = unplaced[TournamentEntry.Status.PLAYING]
        left_in = self.tournament.status in Tournament.OVER and (live or unplaced[TournamentEntry.Status.WAITING])
        if unplaced[TournamentEntry.Status.OUT] or left_in or live != self.tournament.remaining:
            yield "an entry is neither placed nor counted as still in."
        expected = live + 1
        for place, tied in groupby(entry.place for entry in self.placed):
            if place != expected:
                yield f"place {place} is given where place {expected} should be."
                return
            expected += len(list(tied))

    def _prizes(self) -> Iterator[str]:
        """What each entry is owed, worked out again."""
        shares, fee = self._shares()
        due = {pk: (share, fee.get(pk, 0)) for pk, share in shares.items()}
        for purchase in self.purchases:
            if self.entries[purchase.entry_id].status == TournamentEntry.Status.WITHDRAWN:
                due[purchase.entry_id] = (purchase.price, purchase.fee)
        owed = {payout.entry_id: (payout.amount, payout.fee) for payout in self.payouts}
        for pk, entry in self.entries.items():
            if owed.get(pk, (0, 0)) != due.get(pk, (0, 0)) or (entry.prize or 0) != shares.get(pk, 0):
                yield f"entry {pk} has not been given the {sum(due.get(pk, (0, 0))):,} chips that it is due."

    def _bounties(self) -> Iterator[str]:
        """Each bounty must have gone, whole, to those who took the entry's last chips, or else back to its owner."""
        takers = defaultdict(list)
        for knockout in Prepared(
            lambda pk: Knockout.objects.filter(entry__tournament=pk).order_by("pk"), self.tournament.pk
        ):
            takers[knockout.entry_id].append(knockout.by_id)
        due: set[tuple[int | None, int, int]] = set()
        for pk, entry in self.entries.items():
            noted = (entry.place and entry.sitting and not entry.sitting.stack and entry.sitting.busted_by) or []
            if noted != [self.entries[each].player_id for each in takers[pk]]:
                yield f"the knockout of entry {pk} is not given to those who took its chips."
            if entry.place or entry.status == TournamentEntry.Status.WITHDRAWN:
                winners = takers[pk] or [pk]
                due |= {
                    (pk, *share)
                    for share in zip(winners, even_shares(self.paid_in.get(pk, 0), len(winners)), strict=True)
                }
        owed = {(each.bounty_of_id, each.entry_id, each.amount) for each in self.bounties}
        for disputed in sorted({pk or 0 for pk, _, amount in due ^ owed if amount}):
            yield f"the bounty of entry {disputed} has not gone where it is due."

    def _shares(self) -> tuple[dict[int, int], dict[int, int]]:
        """Of the pool and of the fees, by entry."""
        tournament, ladder = self.tournament, self.tournament.final_prizes or []
        by_place = prizes.won(ladder, [entry.place or 0 for entry in self.placed])
        shares = {entry.pk: share for entry, share in zip(self.placed, by_place, strict=True)}
        stacks = {
            entry.pk: entry.sitting.stack
            for entry in self.placed
            if entry.sitting and entry.sitting.stack and (entry.place == 1 or not entry.removed)
        }
        fees = {}
        if stacks and tournament.status == Tournament.Status.CANCELED:
            shares |= zip(stacks, prizes.on_canceling(ladder, list(stacks.values())), strict=True)
            fees = {} if prizes.in_the_money(ladder, len(stacks)) else dict.fromkeys(stacks, tournament.fee)
        elif len(stacks) > 1 and (chop := tournament.chops.filter(status=Chop.Status.AGREED).first()):
            shares |= zip(stacks, prizes.chop(chop.method, ladder, list(stacks.values())), strict=True)
        return shares, fees

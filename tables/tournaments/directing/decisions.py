"""The director's decisions: rebuys, places, balancing and who plays on. They change only objects in memory."""

from itertools import groupby
from random import Random

from tables.tournaments.models import Tournament
from tables.tournaments.rules import prizes
from tables.tournaments.rules.field import Entrant, Field, FieldTable

from . import level_clock

REBUY_SECONDS = 30  # for which a table waits for a player with no chips left, their showdown included


def decide(tournament: Tournament, field: Field, now: float, rng: Random, *, chop_on_offer: bool = False) -> None:
    """Moves the clock on, places whoever is out, balances the tables and says which may play.

    Nobody plays while a chop is on offer.
    """
    level_clock.advance(tournament, now)
    tournament.remaining += len(field.newcomers)
    tournament.chips += sum(entrant.stack for entrant in field.newcomers)
    if tournament.level > tournament.late_levels:
        close_registration(tournament)
    _offer_rebuys(tournament, field, now)
    place_busted(tournament, field, now)
    if tournament.remaining == 1 and field.stopped and not field.newcomers:
        return end(tournament, field, Tournament.Status.FINISHED)
    mid_round = tournament.hand_for_hand and not field.stopped
    wanted = [] if mid_round else field.balance(rng)
    tournament.hand_for_hand = _on_the_bubble(tournament, field)
    interrupted = chop_on_offer or tournament.status == Tournament.Status.PAUSED
    last_hands = tournament.on_break and not all(table.stopped or table.frozen for table in field.tables)
    (level_clock.stop if interrupted or last_hands else level_clock.start)(tournament, now)
    hold = interrupted or tournament.on_break or (tournament.hand_for_hand and not field.stopped)
    for table in field.tables:
        table.stopping = hold or tournament.hand_for_hand or table in wanted
        if table.settled and table.size > 1 and not hold:
            table.stopped = False
    return None


def repeat_offers(field: Field, now: float) -> None:
    """Tells those who may still rebuy their new deadline, after an outage has extended it."""
    for table in field.tables:
        field.offered += [(each, table) for each in table.entrants if each.rebuy_by and each.rebuy_by > now]


def close_registration(tournament: Tournament) -> None:
    tournament.final_prizes = tournament.prizes


def place_busted(tournament: Tournament, field: Field, now: float) -> None:
    """Ranks the busted, hand by hand or a whole round at once, and unseats them where the table has stopped."""
    busted = [
        (entrant.busted_at, table.number, entrant)
        for table in field.tables
        if not any(_may_rebuy(tournament, each, now) for each in table.entrants)
        for entrant in table.entrants
        if entrant.busted_at is not None and entrant.place is None
    ]
    busted.sort(key=lambda bust: bust[:2])
    hands = [[entrant for *_, entrant in hand] for _, hand in groupby(busted, key=lambda bust: bust[:2])]
    while hands and not _on_the_bubble(tournament, field):
        _place(tournament, field, hands.pop(0))
    if field.stopped:
        _place(tournament, field, [entrant for hand in hands for entrant in hand])
    for table in field.tables:
        if table.stopped:
            _unseat_placed(tournament, field, table)
    tournament.hand_for_hand = _on_the_bubble(tournament, field)


def end(tournament: Tournament, field: Field, status: Tournament.Status) -> None:
    """Places those still in by their stacks, and breaks every table. All must have stopped."""
    close_registration(tournament)
    survivors = [(entrant, table) for table in field.tables for entrant in table.entrants]
    for (entrant, _), place in zip(survivors, prizes.places([each.stack for each, _ in survivors]), strict=True):
        entrant.place = place
        field.placed.append(entrant)
    field.gone += survivors
    field.broken += field.tables
    field.tables, field.seated = [], []
    tournament.status, tournament.running_since = status, None
    tournament.remaining, tournament.chips, tournament.hand_for_hand, tournament.on_break = 0, 0, False, False


def _on_the_bubble(tournament: Tournament, field: Field) -> bool:
    paid = len(tournament.final_prizes or ())
    return paid > 0 and tournament.remaining == paid + 1 and len(field.tables) > 1


def _offer_rebuys(tournament: Tournament, field: Field, now: float) -> None:
    for table in field.tables:
        for entrant in table.entrants:
            if entrant.rebuy_by is None and _may_rebuy(tournament, entrant, now):
                entrant.rebuy_by = now + REBUY_SECONDS
                field.offered.append((entrant, table))


def _may_rebuy(tournament: Tournament, entrant: Entrant, now: float) -> bool:
    if entrant.stack or entrant.place or not entrant.has_rebuy or not tournament.registration_open:
        return False
    return entrant.rebuy_by is None or now < entrant.rebuy_by


def _place(tournament: Tournament, field: Field, together: list[Entrant]) -> None:
    tournament.remaining -= len(together)
    places = prizes.places([entrant.busted_with for entrant in together], first=tournament.remaining + 1)
    for entrant, place in zip(together, places, strict=True):
        entrant.place = place
    field.placed += together


def _unseat_placed(tournament: Tournament, field: Field, table: FieldTable) -> None:
    """Unseats those who have a place. A removed player first takes the next place, and their chips leave play."""
    mid_round = _on_the_bubble(tournament, field) and not field.stopped
    for entrant in table.entrants.copy():
        if entrant.removed and entrant.stack and tournament.remaining > 1 and not mid_round:
            _place(tournament, field, [entrant])
        if entrant.place:
            table.unseat(entrant)
            tournament.chips -= entrant.stack
            field.gone.append((entrant, table))

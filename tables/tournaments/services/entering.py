"""What players do in a tournament. `key` names a request that buys chips, so that a repeat does nothing."""

from collections.abc import Iterable

from casino.core import formats
from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from casino.players.actors import Actor
from tables import guests
from tables import services as tables
from tables.attendance import answers
from tables.models import Sitting
from tables.seats import play_chips
from tables.tournaments.books import payments
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Purchase, Tournament, TournamentEntry
from tables.tournaments.models.locks import lock_for_change


def register(
    *, tournament_id: int, player_id: int, key: str, shown: Terms | None = None, actor: Actor | None = None
) -> TournamentEntry:
    """Registers before the start or during late registration. For a player who is out, this is a re-entry."""
    key = f"entry:{tournament_id}:{player_id}:{key}"
    with lock_for_change(tournament_id) as tournament:
        if earlier := TournamentEntry.objects.filter(purchases__key=key).first():
            return earlier.as_repeat()
        guests.require_guest(tournament.guest_list_id, player_id)
        if reason := why_not_buy(tournament, player_id, Purchase.Kind.ENTRY):
            raise Refused(reason)
        entry = TournamentEntry.objects.create(tournament=tournament, player_id=player_id)
        payments.charge(tournament, entry, Offer.of(tournament, Purchase.Kind.ENTRY), key=key, shown=shown, actor=actor)
        tournament.entry_count += 1
        answers.clear(tournament, player_id)
    return entry


def unregister(*, tournament_id: int, player_id: int) -> bool:
    with lock_for_change(tournament_id) as tournament:
        tournament.require_not_over()
        if tournament.status in Tournament.UNDER_WAY:
            raise Refused("The tournament has started, so it is too late to unregister.")
        own = tournament.entries.filter(player_id=player_id, status=TournamentEntry.Status.WAITING)
        if not own.exists():
            return False
        payments.withdraw(tournament, own)
    return True


def rebuy(*, tournament_id: int, player_id: int, key: str, shown: Terms | None = None) -> bool:
    """A hand in progress is played without the new chips."""
    return _buy_chips(tournament_id, player_id, Purchase.Kind.REBUY, key, shown)


def add_on(*, tournament_id: int, player_id: int, key: str, shown: Terms | None = None) -> bool:
    return _buy_chips(tournament_id, player_id, Purchase.Kind.ADD_ON, key, shown)


def decline_rebuy(*, tournament_id: int, player_id: int) -> bool:
    """A player with no chips left goes out now, so that the table need not wait."""
    with lock_for_change(tournament_id) as tournament:
        busted = tournament.entries.filter(status=TournamentEntry.Status.PLAYING, sitting__stack=0)
        return bool(busted.filter(player_id=player_id).exclude(rebuy_by=0).update(rebuy_by=0))


def why_not_buy(tournament: Tournament, player_id: int, kind: Purchase.Kind) -> str:
    if kind == Purchase.Kind.ENTRY:
        return why_not_register(tournament, player_id, list(tournament.entries.filter(player_id=player_id)))
    try:
        entry = playing(tournament, player_id)
    except Refused as refusal:
        return str(refusal)
    assert entry.sitting
    return (why_not_rebuy if kind == Purchase.Kind.REBUY else why_not_add_on)(tournament, entry, entry.sitting.stack)


def why_barred(tournament: Tournament, player_id: int, own_entries: Iterable[TournamentEntry]) -> str:
    """Why this tournament is not for this player at all, or empty."""
    if any(entry.removed for entry in own_entries):
        return "The floor has removed you from this tournament."
    return "" if tournament.is_open_to(player_id) else "This final is only for the season's qualifiers."


def why_not_register(tournament: Tournament, player_id: int, own_entries: list[TournamentEntry]) -> str:
    """Why a player with these entries cannot register, or empty. Funds and limits are checked on payment."""
    played = [entry for entry in own_entries if entry.status == TournamentEntry.Status.OUT]
    if reason := why_barred(tournament, player_id, own_entries):
        return reason
    if any(entry.status in TournamentEntry.LIVE for entry in own_entries):
        return "You are already in this tournament."
    if not tournament.registration_open:
        return "Registration has closed."
    if tournament.is_stopped:
        return "This tournament is stopped until the floor has looked at it."
    if len(played) > tournament.re_entries:
        return "You have no re-entries left." if tournament.re_entries else "This tournament has no re-entry."
    if tournament.entry_count >= tournament.max_entries:
        return "This tournament is full."
    return ""


def why_not_rebuy(tournament: Tournament, entry: TournamentEntry, stack: int) -> str:
    if not tournament.rebuys:
        return "This tournament has no rebuys."
    if not tournament.registration_open:
        return "The time for rebuys is over."
    if entry.rebuy_by == 0:
        return "You have declined the rebuy."
    if entry.rebuys >= tournament.rebuys:
        return "You have no rebuys left."
    if stack > tournament.starting_stack:
        return f"You can rebuy only with {formats.number(tournament.starting_stack)} chips or fewer."
    return ""


def why_not_add_on(tournament: Tournament, entry: TournamentEntry, stack: int) -> str:
    if not tournament.add_on_chips:
        return "This tournament has no add-on."
    if entry.added_on:
        return "You have had your add-on."
    if not tournament.add_on_open:
        return f"The add-on is sold only in level {tournament.late_levels} and any break after it."
    return "" if stack else "You need chips to take the add-on."


def playing(tournament: Tournament, player_id: int) -> TournamentEntry:
    """The entry with which the player is still in, and its sitting."""
    entries = tournament.entries.filter(
        player_id=player_id, status=TournamentEntry.Status.PLAYING, place=None, removed=False
    )
    if not (entry := entries.select_related("sitting").first()):
        raise Refused("You are not playing in this tournament.")
    if tournament.is_stopped:
        raise Refused("This tournament is stopped until the floor has looked at it.")
    return entry


def _buy_chips(tournament_id: int, player_id: int, kind: Purchase.Kind, key: str, shown: Terms | None) -> bool:
    key = f"{kind}:{tournament_id}:{player_id}:{key}"
    with lock_for_change(tournament_id) as tournament:
        if Purchase.objects.filter(key=key).exists():
            return False
        entry = playing(tournament, player_id)
        offer = Offer.of(tournament, kind)
        assert entry.sitting
        with tables.lock_for_change(entry.sitting.table_id):
            sitting = Sitting.objects.get(pk=entry.sitting.pk)  # no hand can end now
            if kind == Purchase.Kind.REBUY:
                reason = why_not_rebuy(tournament, entry, sitting.stack)
                entry.rebuys += 1
            else:
                reason = why_not_add_on(tournament, entry, sitting.stack)
                entry.added_on = True
            if reason:
                raise Refused(reason)
            play_chips.add_chips(sitting_id=sitting.pk, amount=offer.chips)
        payments.charge(tournament, entry, offer, key=key, shown=shown)
        entry.rebuy_by = None
        entry.save()
        tournament.chips += offer.chips
    return True

"""The best few of each kind of thing, among those that the reader may open."""

from itertools import islice

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from casino.cashier import selectors as cage
from casino.cashier.models import Receipt
from casino.core.db.matching import with_words
from casino.core.db.prepared import Prepared
from casino.ledger.selectors import with_wallets
from casino.players.models import Player
from gameplay.history.selectors import with_tables
from gameplay.models import PlayedHand
from gameplay.runtime.voiding import running_hand
from tables.guests import GuestOf, seen_by
from tables.models import Table, VoidedHand

from .terms import Terms

MOST = cage.MATCHES


def players(terms: Terms) -> list[Player]:
    """Their number also finds a closed account, which has no other name."""
    closed = Q(status=Player.Status.CLOSED, username__iexact=terms.text, pk=terms.number)
    wanted = Q(pk=terms.number_of("player")) | closed
    numbered = list(with_wallets(Player.objects.filter(wanted))) if terms.number else []
    named = [] if "#" in terms.text else cage.find_players(terms.text)
    return list(dict.fromkeys([*numbered, *named]))[:MOST]


def receipts(terms: Terms) -> list[Receipt]:
    number = terms.number_of("receipt")
    return list(cage.latest_receipts().filter(number=number)) if number else []


def tables(terms: Terms, guest_of: GuestOf) -> list[Table]:
    """An exact name comes first, then the tables in play, then the newest."""
    found = _tables(guest_of).filter(with_words(terms.text, "name") | Q(pk=terms.number_of("table")))
    rank = Case(When(name__iexact=terms.text, then=0), When(status__in=Table.UNCLOSED, then=1), default=2)
    ids = list(found.order_by(rank, "-pk").values_list("pk", flat=True)[:MOST])
    best = Prepared(lambda ids: Table.objects.defer("state").filter(pk__in=ids), ids) if ids else ()
    return sorted(best, key=lambda table: ids.index(table.pk))


def hands(terms: Terms, guest_of: GuestOf) -> list[PlayedHand | VoidedHand]:
    """Each table counts its own hands, so a number alone finds one at each: the voided, and then the latest played."""
    if not (number := terms.number_of("hand")):
        return []
    at = _tables_for_hand(terms, guest_of).values("pk")
    is_there = Exists(at.filter(pk=OuterRef("table")))  # few hands are voided, so it starts from those
    voided = VoidedHand.objects.filter(is_there, number=number).select_related("table", "log_entry")
    played = PlayedHand.objects.filter(table__in=at, number=number).order_by("-pk").values_list("pk", flat=True)
    latest = with_tables(PlayedHand.objects.defer("record", "deck")).filter(pk__in=list(played[:MOST])).order_by("-pk")
    found: list[PlayedHand | VoidedHand] = [*voided.defer("table__state").order_by("-pk")[:MOST], *latest]
    return found[:MOST]


def live_hands(terms: Terms, guest_of: GuestOf) -> list[Table]:
    """The tables that are playing that hand. Only those whose last was the one before have their state read."""
    if not (number := terms.number_of("hand")):
        return []
    found = _tables_for_hand(terms, guest_of).filter(~_has_ended(number), status__in=Table.UNCLOSED)
    found = found.filter(_has_ended(number - 1) if number > 1 else Q())
    running = ((table, *running_hand(table)) for table in found.only("name").order_by("-pk"))
    return list(islice((table for table, state, playing in running if state and playing == number), MOST))


def _has_ended(number: int) -> Q:
    hand = Q(table=OuterRef("pk"), number=number)
    return Q(Exists(PlayedHand.objects.filter(hand))) | Q(Exists(VoidedHand.objects.filter(hand)))


def _tables_for_hand(terms: Terms, guest_of: GuestOf) -> QuerySet[Table]:
    named = with_words(terms.table, "name") | Q(pk=Terms.read(terms.table).number_of("table"))
    return _tables(guest_of).filter(named if terms.table else Q())


def _tables(guest_of: GuestOf) -> QuerySet[Table]:
    return Table.objects.filter(seen_by(guest_of)).exclude(kind=Table.Kind.PRACTICE)

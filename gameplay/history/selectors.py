"""A player's hands and results, and the floor's disputes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Q, QuerySet

from casino.cashier.selectors import Correction, corrections
from casino.core.db.prepared import Prepared
from casino.core.http.paging import PAGE_SIZE
from casino.ledger.models import Entry
from casino.room.models import Room
from gameplay.models import Dispute, HandPlayer, PlayedHand
from tables.models import Table

Outcome = HandPlayer.Outcome

SHOWDOWNS = [Outcome.HIGH, Outcome.LOW, Outcome.BOTH, Outcome.LOST]
RESULTS = {
    "up": Q(net__gt=0),
    "down": Q(net__lt=0),
    "showdown": Q(outcome__in=SHOWDOWNS),
    **{outcome.value: Q(outcome=outcome) for outcome in Outcome},
}


def hands_of(
    player_id: int,
    *,
    q: str = "",
    kind: str = "",
    game: str = "",
    result: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[HandPlayer]:
    """The latest first. Dates are gaming days, and both are included."""
    hands = HandPlayer.objects.filter(RESULTS.get(result, Q()), player_id=player_id).order_by("-ended_at", "-pk")
    wanted: dict[str, object] = {
        "table__in": Table.objects.filter(name__icontains=q).values("pk") if q else None,
        "kind": kind or None,
        "game": game or None,
    }
    if since or until:
        room = Room.current()
        wanted["ended_at__gte"] = since and room.day_starts(since)
        wanted["ended_at__lt"] = until and room.day_starts(until + timedelta(days=1))
    return hands.filter(**{lookup: value for lookup, value in wanted.items() if value is not None})


def hands_by_id(ids: Iterable[int]) -> dict[int, PlayedHand]:
    hands = Prepared(lambda ids: with_tables(PlayedHand.objects.filter(pk__in=ids)), list(ids))
    return {hand.pk: hand for hand in hands}


def in_brief(ids: Iterable[int]) -> QuerySet[PlayedHand]:
    return PlayedHand.objects.filter(pk__in=ids).select_related("table").only("number", "pot", "table__name")


def latest_hands(*, q: str = "", number: int | None = None) -> list[PlayedHand]:
    """At the tables with `q` in their names. With a `number`, only the hands that have it."""
    ids = Prepared(_latest_ids, q=q or None, number=number)[:PAGE_SIZE]
    return sorted(hands_by_id(ids).values(), key=lambda hand: -hand.pk)


def _latest_ids(q: str | None, number: int | None) -> QuerySet[PlayedHand, int]:
    hands = PlayedHand.objects.order_by("-pk")
    if q or number:  # in the order of their index
        tables = Table.objects.filter(name__icontains=q or "").values("pk")
        hands = hands.filter(table__in=tables).order_by("-table_id", "-number")
    return (hands.filter(number=number) if number else hands).values_list("pk", flat=True)


def with_tables(hands: QuerySet[PlayedHand]) -> QuerySet[PlayedHand]:
    return hands.select_related("table").defer("table__state")


def neighbors(played: PlayedHand) -> dict[str, int | None]:
    """The numbers of the table's finished hands on either side."""
    numbers = PlayedHand.objects.filter(table=played.table_id).values_list("number", flat=True)
    return {
        "previous": numbers.filter(number__lt=played.number).order_by("-number").first(),
        "next": numbers.filter(number__gt=played.number).order_by("number").first(),
    }


class OutcomeTotal(NamedTuple):
    outcome: Outcome
    hands: int
    net: int


class Results(NamedTuple):
    hands: int
    net: int
    showdowns: int
    shares: list[OutcomeTotal]
    running: list[int]  # the net before the first hand, and after each
    has_earlier: bool  # hands, which were left out


def results(hands: QuerySet[HandPlayer], most: int | None = None) -> Results:
    """Of the latest so many, or of all."""
    rows = list(hands.values_list("outcome", "net")[: most and most + 1])
    latest, nets = rows[:most], defaultdict(list)
    for outcome, net in latest:
        nets[outcome].append(net)
    shares = [OutcomeTotal(outcome, len(nets[outcome]), sum(nets[outcome])) for outcome in Outcome]
    running = list(accumulate((net for _, net in reversed(latest)), initial=0))
    showdowns = sum(len(nets[outcome]) for outcome in SHOWDOWNS)
    return Results(len(latest), running[-1], showdowns, shares, running, len(rows) > len(latest))


def disputes() -> QuerySet[Dispute]:
    return Dispute.objects.select_related("player", "table", "ruled_by").defer("table__state")


def open_disputes() -> QuerySet[Dispute]:
    """The longest-waiting first."""
    return disputes().filter(ruled_at=None).order_by("pk")


def part_in(dispute: Dispute) -> HandPlayer | None:
    """How the hand went for its player, if it was finished."""
    hand = PlayedHand.objects.filter(table=dispute.table_id, number=dispute.number).values("pk", "ended_at").first()
    parts = HandPlayer.objects.filter(player=dispute.player_id)
    return parts.filter(hand=hand["pk"], ended_at=hand["ended_at"]).first() if hand else None


def with_compensation(some: Sequence[Dispute]) -> list[tuple[Dispute, list[Correction]]]:
    """Each with what has been paid or asked for it. The cashier's records name the player and the hand, as it does."""
    players, numbers = {each.player_id for each in some}, {each.number for each in some}
    found = defaultdict(list)
    for each in corrections(kind=Entry.Kind.COMPENSATION, player__in=players, corrects_hand__in=numbers):
        found[each.record.player_id, each.record.corrects_table_id, each.record.corrects_hand].append(each)
    return [(each, found[each.player_id, each.table_id, each.number]) for each in some]


def compensation_for(dispute: Dispute) -> list[Correction]:
    return with_compensation([dispute])[0][1]


def corrections_of_hand(table_id: int, number: int) -> list[Correction]:
    """To any of its players."""
    kinds = [Entry.Kind.COMPENSATION, Entry.Kind.ADJUSTMENT]
    return corrections(kind__in=kinds, corrects_table=table_id, corrects_hand=number)

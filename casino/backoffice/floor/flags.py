"""Signs of collusion, for a person to judge. Families share an address and luck is lopsided, so none is proof."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations

from django.db import transaction
from django.db.models import F, Max, QuerySet, Sum

from casino.accounting.models import ChipFlow
from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core import formats
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.hashed import networks
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room
from casino.room.readers import in_room_formats
from tables.models import Sitting

from .models import Flag

QUIET = timedelta(days=30)  # after a dismissal, before the same players can be flagged again
CROWD = 5  # in a club, an address that this many people have come from is where it meets
WINDOW_DAYS = 7
LEAST_ANTES = 250  # lost to the one player, of which no single hand is more than half
LEAST_RATIO = 4  # of what they lost to what they won back
LEAST_SHARE = 0.6  # of all that they lost to anyone


def flag_shared_addresses() -> None:
    """Flags a group only if two of them were not yet flagged together, so a family is not flagged again."""
    seated = Sitting.objects.current().exclude_practice().filter(player__is_bot=False)
    tables_of = defaultdict(list)
    for player_id, table_id, name in seated.values_list("player", "table", "table__name"):
        tables_of[player_id].append((table_id, name))
    together, crowd = defaultdict(list), CROWD if Room.current().is_club else None
    for number, group in enumerate(networks.groups_sharing(tables_of.keys(), crowd=crowd)):
        for player_id in sorted(group):
            for table in tables_of[player_id]:
                together[number, table].append(player_id)
    if not (groups := [(name, ids) for (_, (_, name)), ids in together.items() if len(ids) > 1]):
        return
    with one_at_a_time("flags"):
        known = {pair for ids in _flagged(Flag.Kind.ADDRESS) for pair in combinations(ids, 2)}
        for name, ids in groups:
            if not known.issuperset(combinations(ids, 2)):
                known.update(combinations(ids, 2))
                evidence = f"They sat together at {name}, and have lately come from the same network address."
                Flag.objects.create(kind=Flag.Kind.ADDRESS, player_ids=ids, evidence=evidence)


@in_room_formats()
def flag_lopsided_flows() -> None:
    today = Room.current().gaming_day(room_time.now())
    ChipFlow.objects.filter(day__lte=today - timedelta(days=WINDOW_DAYS)).delete()
    found = list(_lopsided())
    with one_at_a_time("flags"):
        Flag.objects.filter(dismissed_at__lt=room_time.now() - QUIET).delete()
        known = _flagged(Flag.Kind.FLOW)
        Flag.objects.bulk_create(flag for flag in found if flag.player_ids not in known)


@transaction.atomic
def dismiss(*, flag_id: int, actor: Player, why: str = "") -> bool:
    require(actor, Can.RUN_TABLES)
    if not (flag := open_flags().select_for_update().filter(pk=flag_id).first()):
        return False
    if actor.pk in flag.player_ids and Room.current().two_person:
        raise Refused("This flag is about you, so somebody else must judge it.")
    flag.dismissed_at, flag.dismissed_by = room_time.now(), actor
    flag.save()
    for player_id in flag.player_ids:  # so that it is in each one's own log
        change = {"before": {"flag": flag.kind, "evidence": flag.evidence}, "after": {"flag": "dismissed"}}
        log.record(actor=actor, action=Action.FLAG_DISMISSED, target=flag, player_id=player_id, why=why, **change)
    return True


def open_flags() -> QuerySet[Flag]:
    return Flag.objects.filter(dismissed_at=None).order_by("pk")


def with_players(flags: list[Flag]) -> list[tuple[Flag, list[Player]]]:
    players = Player.objects.in_bulk({pk for flag in flags for pk in flag.player_ids})
    return [(flag, [players[pk] for pk in flag.player_ids]) for flag in flags]


def _flagged(kind: Flag.Kind) -> list[list[int]]:
    return list(Flag.objects.filter(kind=kind).values_list("player_ids", flat=True))


def _lopsided() -> Iterator[Flag]:
    pairs = ChipFlow.objects.values_list("giver_id", "taker_id").annotate(total=Sum("antes"))
    heavy = pairs.alias(most=Max("largest")).filter(total__gte=LEAST_ANTES).filter(total__gte=2 * F("most"))
    suspects = [(giver, taker) for giver, taker, _ in heavy]
    involved = Player.objects.filter(pk__in={pk for pair in suspects for pk in pair}, is_bot=False)
    people = set(involved.values_list("pk", flat=True))
    sums, lost = {}, Counter[int]()
    rows = pairs.filter(giver_id__in=people).annotate(in_chips=Sum("chips"), in_hands=Sum("hands"))
    for giver, taker, antes, chips, hands in rows:
        sums[giver, taker] = (antes, chips, hands)
        lost[giver] += antes
    for giver, taker in suspects:
        if {giver, taker} <= people:
            (antes, chips, hands), (antes_back, back, _) = sums[giver, taker], sums.get((taker, giver), (0, 0, 0))
            if antes >= LEAST_RATIO * antes_back and antes >= LEAST_SHARE * lost[giver]:
                evidence = (
                    f"In {WINDOW_DAYS} gaming days the first lost {formats.number(round(chips))} "
                    f"chips to the second over {formats.number(hands)} hands"
                    f" and won back {formats.number(round(back))}. "
                    f"That is {antes / lost[giver]:.0%} of what they lost to anyone."
                )
                yield Flag(kind=Flag.Kind.FLOW, player_ids=[giver, taker], evidence=evidence)

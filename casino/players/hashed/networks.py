"""Which players share a network. Only a keyed hash of each address is kept, and only for a while."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from ipaddress import IPv6Address, ip_address

from django.db.models import Count, QuerySet
from django.utils.crypto import salted_hmac

from casino.clock import room_time

from ..models import Address, Player

RETENTION = timedelta(days=30)


def digest(text: str) -> str:
    """Empty for what is no address. The devices of one IPv6 household share their first 64 bits."""
    try:
        address = ip_address(text)
    except ValueError:
        return ""
    network = str(address)
    if isinstance(address, IPv6Address):
        network = str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))
    return salted_hmac("casino.players.address", network, algorithm="sha256").hexdigest()[:32]


def note(player_id: int, digest: str) -> None:
    Address.objects.update_or_create(player_id=player_id, digest=digest, defaults={"seen_at": room_time.now()})


def forget_old() -> None:
    Address.objects.filter(seen_at__lte=room_time.now() - RETENTION).delete()


def groups_sharing(player_ids: Collection[int], *, crowd: int | None = None) -> list[set[int]]:
    """The groups among these players who have lately come from one address, unless a `crowd` of people have."""
    groups, addresses = defaultdict(set), _recent().filter(player__in=player_ids)
    if crowd:
        crowded = _recent().values("digest").annotate(people=Count("player")).filter(people__gte=crowd)
        addresses = addresses.exclude(digest__in=crowded.values("digest"))
    for shared, player_id in addresses.values_list("digest", "player"):
        groups[shared].add(player_id)
    return [set(group) for group in sorted({tuple(sorted(group)) for group in groups.values() if len(group) > 1})]


def players_sharing_with(player_id: int) -> QuerySet[Player]:
    shared = _recent().filter(digest__in=_recent().filter(player_id=player_id).values("digest"))
    return Player.objects.filter(pk__in=shared.values("player")).exclude(pk=player_id).order_by("username")


def _recent() -> QuerySet[Address]:
    return Address.objects.filter(seen_at__gt=room_time.now() - RETENTION)

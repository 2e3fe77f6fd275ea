"""What the lobby and the floor show of the tables. Nothing here loads a table's state, which holds live cards."""

from django.db.models import F, Prefetch, QuerySet

from .models import Sitting, Table
from .waitlist.models import Place
from .waitlist.selectors import count_at


def tables(*, q: str = "") -> QuerySet[Table]:
    """Each has `taken`, its number of players."""
    taken = count_at(Sitting.objects.current(), table="pk")
    return Table.objects.defer("state").filter(name__icontains=q).annotate(taken=taken)


def lobby_tables(*, q: str = "", game: str = "", free: bool = False) -> QuerySet[Table]:
    """Each also has `seated`, its sittings, `held`, its held seats, `waiting` and `spare`, the seats anyone may take.

    The order ignores them all, so that no table moves under a finger.
    """
    found = tables(q=q).filter(status=Table.Status.OPEN, kind=Table.Kind.CASH)
    found = found.annotate(
        waiting=count_at(Place.objects.waiting(), table="pk"),
        spare=F("seats") - F("taken") - count_at(Place.objects.all(), table="pk"),
    )
    if game:
        found = found.filter(game=game)
    if free:
        found = found.filter(spare__gt=0)
    sittings = Sitting.objects.current().select_related("player").order_by("seat")
    return found.order_by("ante", "pk").prefetch_related(
        Prefetch("sittings", sittings, to_attr="seated"), Prefetch("places", Place.objects.held(), to_attr="held")
    )


def frozen_count() -> int:
    return Table.objects.filter(status=Table.Status.FROZEN).count()


def seats_of(player_id: int) -> QuerySet[Sitting]:
    sittings = Sitting.objects.current().in_earnest().filter(player_id=player_id)
    return sittings.select_related("table").defer("table__state").order_by("pk")

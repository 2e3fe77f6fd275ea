"""What the lobby and the floor show of the tables. Nothing here loads a table's state, which holds live cards."""

from django.db.models import Case, Count, F, OuterRef, Prefetch, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from .models import Sitting, Table

FLOOR_ORDER = [Table.Status.FROZEN, Table.Status.OPEN, Table.Status.CLOSING, Table.Status.CLOSED]


def tables(*, q: str = "") -> QuerySet[Table]:
    """Each has `taken`, its number of players."""
    seated = Sitting.objects.current().filter(table=OuterRef("pk")).values("table").annotate(n=Count("*")).values("n")
    return Table.objects.defer("state").filter(name__icontains=q).annotate(taken=Coalesce(Subquery(seated), 0))


def lobby_tables(*, q: str = "", game: str = "", free: bool = False) -> QuerySet[Table]:
    """Each also has `seated`, its sittings. The order ignores them, so that no table moves under a finger."""
    found = tables(q=q).filter(status=Table.Status.OPEN, kind=Table.Kind.CASH)
    if game:
        found = found.filter(game=game)
    if free:
        found = found.filter(seats__gt=F("taken"))
    sittings = Sitting.objects.current().select_related("player").order_by("seat")
    return found.order_by("ante", "pk").prefetch_related(Prefetch("sittings", sittings, to_attr="seated"))


def floor_tables(*, q: str = "") -> QuerySet[Table]:
    """The cash tables, and any other that is frozen."""
    shown = Q(kind=Table.Kind.CASH) | Q(status=Table.Status.FROZEN)
    urgency = Case(*[When(status=status, then=rank) for rank, status in enumerate(FLOOR_ORDER)])
    return tables(q=q).filter(shown).order_by(urgency, "name", "pk")


def frozen_count() -> int:
    return Table.objects.filter(status=Table.Status.FROZEN).count()


def seats_of(player_id: int) -> QuerySet[Sitting]:
    sittings = Sitting.objects.current().filter(player_id=player_id)
    return sittings.select_related("table").defer("table__state").order_by("pk")

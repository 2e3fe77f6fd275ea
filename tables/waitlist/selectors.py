from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from tables.models import Sitting

from .models import Place


def count_at(rows: QuerySet[Sitting] | QuerySet[Place], table: str = "table") -> Coalesce:
    """How many of the rows are at the table that the outer query has in that column."""
    here = rows.filter(table=OuterRef(table)).order_by().values("table")
    return Coalesce(Subquery(here.annotate(n=Count("*")).values("n")), 0)


def places_of(player_id: int) -> QuerySet[Place]:
    """Each that is waiting has `position`, from 1."""
    position = count_at(Place.objects.waiting().filter(pk__lte=OuterRef("pk")))
    places = Place.objects.filter(player_id=player_id).annotate(position=position)
    return places.select_related("table").defer("table__state")

"""Queries about tables and seats. Nothing here loads a table's state, which holds live cards."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.core.db.prepared import Prepared

from .models import Drain, Sitting, Table


def count_at(rows: QuerySet[Any], table: str = "table") -> Coalesce:
    """A subquery that counts the rows at each table. `table` is the outer query's column for the table's id."""
    here = rows.filter(table=OuterRef(table)).order_by().values("table")
    return Coalesce(Subquery(here.annotate(n=Count("*")).values("n")), 0)


def tables(*, q: str = "") -> QuerySet[Table]:
    """Each has `taken`, its number of players."""
    taken = count_at(Sitting.objects.current(), table="pk")
    return Table.objects.defer("state").filter(name__icontains=q).annotate(taken=taken)


def frozen_count() -> int:
    return Prepared(lambda: Table.objects.filter(status=Table.Status.FROZEN)).count()


def count_yet_to_accept(table: Table) -> int:
    """The seated players who have new terms to accept."""
    return sum(sitting.must_accept(table) for sitting in table.sittings.current().filter(player__is_bot=False))


def seats_of(player_id: int) -> QuerySet[Sitting]:
    sittings = Sitting.objects.current().exclude_practice().filter(player_id=player_id)
    return sittings.select_related("table").defer("table__state").order_by("pk")


def with_drained(tables: QuerySet[Table]) -> QuerySet[Table]:
    return tables.annotate(drained=Exists(Drain.objects.all()))  # type: ignore[no-redef]

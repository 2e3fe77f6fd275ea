from django.db.models import OuterRef, QuerySet

from tables.selectors import count_at

from .models import Place


def places_of(player_id: int) -> QuerySet[Place]:
    """Each that is waiting has `position`, from 1."""
    position = count_at(Place.objects.waiting().filter(pk__lte=OuterRef("pk")))
    places = Place.objects.filter(player_id=player_id).annotate(position=position)
    return places.select_related("table").defer("table__state")

from collections.abc import Collection
from typing import Any

from django.db.models import OuterRef, QuerySet

from tables.selectors import count_at

from .models import WaitlistSpot


def spots_of(player_ids: Collection[int]) -> QuerySet[Any]:
    """Each that is waiting has `position`, from 1."""
    position = count_at(WaitlistSpot.objects.waiting().filter(pk__lte=OuterRef("pk")))
    return WaitlistSpot.objects.filter(player__in=player_ids).annotate(position=position)

from collections.abc import Iterable

from django import template

from tables.models import Sitting

register = template.Library()


@register.filter
def round_the_table(sittings: Iterable[Sitting], seats: int) -> list[Sitting | None]:
    """Every seat in order, with None for an empty one."""
    taken = {sitting.seat: sitting for sitting in sittings}
    return [taken.get(seat) for seat in range(1, seats + 1)]

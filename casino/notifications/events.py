"""Events for outside systems, which the webhooks deliver."""

from collections.abc import Iterable, Mapping

from .models import Event

Kind = Event.Kind


def emit(kind: Kind, /, **data: object) -> None:
    """Call it in the transaction of its cause. `data` names people only by id, and holds no typed text."""
    Event.objects.create(kind=kind, data=data)


def emit_all(kind: Kind, data: Iterable[Mapping[str, object]]) -> None:
    Event.objects.bulk_create(Event(kind=kind, data=each) for each in data)

from typing import Any

from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "casino.accounting.webhooks"

    def ready(self) -> None:
        """After the books' own receiver, which gives the day its hash."""
        from casino.ledger import signals

        signals.day_closed.connect(announce_day)


def announce_day(day: Any, **_: Any) -> None:
    from casino.notifications import events

    numbers = {"first_number": day.first_number, "last_number": day.last_number}
    events.emit(events.Kind.DAY, date=day.date, **numbers, hash=day.closing.hash)

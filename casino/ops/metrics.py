"""What Prometheus is told: this process's own counts, and the whole room's stats, read from the database."""

from dataclasses import dataclass
from math import inf

from django.db.models import Count
from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from casino.clock.models import Downtime
from casino.clock.outages import seconds_since_tick
from tables.models import Sitting, Table


def read_room() -> list[Metric]:
    unclosed = {status: 0 for status in Table.Status.values if status != Table.Status.CLOSED}
    counted = Table.objects.filter(status__in=unclosed).values_list("status").annotate(Count("pk"))
    tables = GaugeMetricFamily("steelwheel_room_tables", "Tables that are not closed.", labels=["status"])
    for status, count in (unclosed | dict(counted)).items():
        tables.add_metric([status], count)
    seated = Sitting.objects.current().exclude_practice().count()
    lost = Downtime.objects.values_list("lost_seconds", flat=True).first() or 0
    age = inf if (seconds := seconds_since_tick()) is None else seconds
    return [
        tables,
        GaugeMetricFamily("steelwheel_room_seated_players", "Seats taken.", seated),
        GaugeMetricFamily("steelwheel_room_lost_seconds", "All the time ever lost to outages.", lost),
        GaugeMetricFamily("steelwheel_room_sweep_age_seconds", "Time since the clock's last sweep.", age),
    ]


@dataclass
class RoomCollector(Collector):
    room: list[Metric]  # empty if the database did not answer

    def collect(self) -> list[Metric]:
        up = GaugeMetricFamily("steelwheel_database_up", "Whether this process can read the database.", bool(self.room))
        return [up, *self.room]


def exposition(room: list[Metric]) -> bytes:
    return generate_latest(REGISTRY) + generate_latest(RoomCollector(room))

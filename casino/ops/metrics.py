"""What Prometheus is told: this process's own counts, and the whole room's stats, read from the database."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count
from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from casino.clock.models import Downtime
from casino.clock.outages import seconds_since_tick
from tables.models import Sitting, Table


class RoomStats(NamedTuple):
    tables: dict[str, int]  # by status
    seated: int
    tick_age: float | None
    lost_seconds: float


def read_room() -> RoomStats:
    unclosed = dict.fromkeys(Table.Status.values, 0)
    del unclosed[Table.Status.CLOSED]
    counted = Table.objects.filter(status__in=unclosed).values_list("status").annotate(Count("pk"))
    lost = Downtime.objects.values_list("lost_seconds", flat=True).first()
    seated = Sitting.objects.current().exclude_practice().count()
    return RoomStats(unclosed | dict(counted), seated, seconds_since_tick(), lost or 0)


class RoomCollector(Collector):
    def __init__(self, stats: RoomStats | None) -> None:
        self.stats = stats

    def collect(self) -> Iterator[Metric]:
        room = self.stats
        yield GaugeMetricFamily("steelwheel_database_up", "Whether this process can read the database.", bool(room))
        if room is None:
            return
        tables = GaugeMetricFamily("steelwheel_room_tables", "Tables that are not closed.", labels=["status"])
        for status, count in room.tables.items():
            tables.add_metric([status], count)
        yield tables
        yield GaugeMetricFamily("steelwheel_room_seated_players", "Seats taken.", room.seated)
        yield GaugeMetricFamily("steelwheel_room_lost_seconds", "All the time ever lost to outages.", room.lost_seconds)
        age = float("inf") if room.tick_age is None else room.tick_age
        yield GaugeMetricFamily("steelwheel_room_sweep_age_seconds", "Time since the clock's last sweep.", age)


def exposition(stats: RoomStats | None) -> bytes:
    return generate_latest(REGISTRY) + generate_latest(RoomCollector(stats))

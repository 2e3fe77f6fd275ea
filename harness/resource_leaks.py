"""Tells from a series of readings whether a resource leaks."""

from collections.abc import Sequence
from statistics import median

from .clients import Json

Sample = dict[str, float]

WARM_UP = 1 / 2  # of the run. The caches of a web process fill over its first few thousand hands.
# The growth that still counts as flat, by the end of a gauge's name. PostgreSQL's follows its connections.
ALLOWED = {"postgresql_mb": 20, "redis_data_mb": 1, "_mb": 5, "_files": 10, "_threads": 5, "_connections": 5}


def trends(samples: Sequence[Sample]) -> dict[str, Json]:
    """Each gauge's median in the first and in the last quarter of the time after warming up."""
    warm = samples[int(WARM_UP * len(samples)) :]
    quarter = max(len(warm) // 4, 1)
    found = {}
    for name in warm[0]:
        readings = [each[name] for each in warm]
        first, last = median(readings[:quarter]), median(readings[-quarter:])
        allowed = next(growth for ending, growth in ALLOWED.items() if name.endswith(ending))
        figures = {"warm": first, "end": last, "growth": last - first, "peak": max(readings)}
        found[name] = {key: round(value, 1) for key, value in figures.items()} | {"flat": last - first <= allowed}
    return found

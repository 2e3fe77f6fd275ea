"""Charts that the server draws. parts/chart.html turns one into SVG."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

MAX_POINTS = 400
MAX_STEPS = 4  # between the highest and lowest values


class AxisLabel(NamedTuple):
    at: str  # as a percentage of the plot
    label: str


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    label: str


class Chart(NamedTuple):
    """Its coordinates run from 0 to 100 both ways, downward."""

    points: str
    zero: str
    levels: list[AxisLabel]
    marks: list[AxisLabel]  # along the bottom: the first, the last and perhaps one between
    bars: Sequence[Bar] = ()  # in place of the points
    traces: Sequence[str] = ()  # likewise: the points of several lines


def line_chart(values: Sequence[int], label_at: Callable[[int], str]) -> Chart:
    """For two values or more, evenly spaced. `label_at` names an index. The axis always includes zero."""
    chart = lines_chart([values], label_at)
    return chart._replace(points=chart.traces[0], traces=())


def lines_chart(series: Sequence[Sequence[int]], label_at: Callable[[int], str]) -> Chart:
    """As `line_chart`, for several runs of values of one length."""
    (bottom, top, step), last = _axis([*map(min, series), *map(max, series)]), len(series[0]) - 1

    def across(index: int) -> str:
        return f"{100 * index / last:.2f}"

    def down(value: int) -> str:
        return f"{100 * (top - value) / (top - bottom):.2f}"

    return Chart(
        "",
        down(0),
        [AxisLabel(down(level), _abbreviated(level)) for level in range(bottom, top + 1, step)],
        [AxisLabel(across(index), label_at(index)) for index in sorted({0, last // 2, last})],
        traces=[" ".join(f"{across(index)},{down(values[index])}" for index in _thinned(values)) for values in series],
    )


def bar_chart(values: Sequence[int], label_at: Callable[[int], str]) -> Chart:
    """On the axes of `line_chart`, for values that are never negative."""
    chart, slot = line_chart(values, label_at), 100 / len(values)
    top, gap = _axis(values)[1], slot * 0.2 * (len(values) <= 100)
    bars = [
        Bar(index * slot + gap / 2, 100 - height, slot - gap, height, f"{label_at(index)}: {value:,}")
        for index, value in enumerate(values)
        if (height := 100 * value / top)
    ]
    middle = (len(values) - 1) // 2
    marks = [chart.marks[0], AxisLabel(f"{(middle + 0.5) * slot:.2f}", label_at(middle)), chart.marks[-1]]
    return chart._replace(points="", marks=marks, bars=bars)


def _axis(values: Sequence[int]) -> tuple[int, int, int]:
    """The bottom, the top and the step between levels."""
    least, most = min(0, min(values)), max(0, max(values))
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if most - least <= MAX_STEPS * step)
    bottom = least // step * step
    return bottom, max(-(-most // step) * step, bottom + step), step


def _thinned(values: Sequence[int]) -> list[int]:
    """The indexes to draw: both ends, and the peak and trough of each bucket."""
    kept, bucket = {0, len(values) - 1}, -(-2 * len(values) // MAX_POINTS)
    for start in range(0, len(values), bucket):
        part = values[start : start + bucket]
        kept |= {start + part.index(min(part)), start + part.index(max(part))}
    return sorted(kept)


def _abbreviated(value: int) -> str:
    for size, letter in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{letter}".replace("-", "\N{MINUS SIGN}")
    return str(value).replace("-", "\N{MINUS SIGN}")

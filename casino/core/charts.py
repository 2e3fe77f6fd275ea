"""Charts that the server draws. parts/chart.html turns one into SVG."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from html import escape
from itertools import accumulate, count
from typing import NamedTuple

from django.utils.safestring import SafeString

from casino.core import formats

MAX_POINTS = 400
MAX_MARKS = 7
MAX_STEPS = 4  # between the highest and lowest values
RECTANGLE = '<rect class="{5}" x="{0}" y="{1}" width="{2}" height="{3}"><title>{4}</title></rect>'


class AxisLabel(NamedTuple):
    at: str  # as a percentage of the plot
    label: str


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    label: str
    style: str = ""  # its class

    def rounded(self) -> "Bar":
        return Bar(round(self.x, 2), round(self.y, 2), round(self.width, 2), round(self.height, 2), *self[4:])


class Piece(NamedTuple):
    """One value in a column or a strip."""

    value: float
    label: str
    style: str


class Chart(NamedTuple):
    """Its coordinates run from 0 to 100 both ways, downward."""

    points: str
    zero: str
    levels: list[AxisLabel]
    marks: list[AxisLabel]  # along the bottom: the first, the last and perhaps one between
    bars: Sequence[Bar] = ()  # in place of the points
    traces: Sequence[str] = ()  # likewise: the points of several lines
    centered: bool = False  # each mark stands under the middle of a column

    def rectangles(self) -> SafeString:
        """The bars. A template takes ten times as long over a year of them."""
        return SafeString("\n".join(RECTANGLE.format(*bar[:4], escape(bar.label), bar.style) for bar in self.bars))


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
        Bar(
            index * slot + gap / 2, 100 - height, slot - gap, height, f"{label_at(index)}: {formats.number(value)}"
        ).rounded()
        for index, value in enumerate(values)
        if (height := 100 * value / top)
    ]
    middle = (len(values) - 1) // 2
    marks = [chart.marks[0], AxisLabel(f"{(middle + 0.5) * slot:.2f}", label_at(middle)), chart.marks[-1]]
    return chart._replace(points="", marks=marks, bars=bars)


def column_chart(columns: Sequence[Sequence[Piece]], names: Sequence[str], *, stacked: bool = False) -> Chart:
    """A column's pieces stand side by side, or on each other. Negative ones hang below the line."""
    ends = [[_ends(column, at, stacked) for at in range(len(column))] for column in columns]
    reached = [end for column in ends for piece in column for end in piece]
    bottom, top, step = _axis([math.floor(min(reached, default=0)), math.ceil(max(reached, default=0))])
    slot, scale, bars = 100 / len(columns), 100 / (top - bottom), []
    for index, column in enumerate(columns):
        for at, (piece, (low, high)) in enumerate(zip(column, ends[index], strict=True)):
            width = 0.76 * slot / (1 if stacked else len(column))
            x = (index + 0.12) * slot + (0 if stacked else at * width)
            if piece.value:
                bars.append(Bar(x, (top - high) * scale, width, (high - low) * scale, piece.label, piece.style))
    every = 1 if len(names) <= MAX_MARKS else math.ceil(len(names) / (MAX_MARKS - 2))
    return Chart(
        "",
        f"{top * scale:.2f}",
        [AxisLabel(f"{(top - level) * scale:.2f}", _abbreviated(level)) for level in range(bottom, top + 1, step)],
        [AxisLabel(f"{(index + 0.5) * slot:.2f}", names[index]) for index in range(0, len(names), every)],
        [bar.rounded() for bar in bars],
        centered=True,
    )


def strip(pieces: Sequence[Piece], whole: float) -> list[Bar]:
    """Pieces end to end, across a width that stands for `whole`."""
    starts = accumulate((piece.value for piece in pieces), initial=0.0)
    return [
        Bar(100 * start / whole, 0, 100 * piece.value / whole, 100, piece.label, piece.style).rounded()
        for piece, start in zip(pieces, starts, strict=False)
        if piece.value
    ]


def _ends(column: Sequence[Piece], at: int, stacked: bool) -> tuple[float, float]:
    """The lower and the upper end of a piece."""
    value = column[at].value
    base = sum(piece.value for piece in column[:at] if piece.value * value > 0) if stacked else 0
    return base + min(value, 0), base + max(value, 0)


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
            return formats.number(Decimal(f"{value / size:g}")) + letter
    return formats.number(value)

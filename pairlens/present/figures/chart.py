"""A chart as plain marks in the units of its axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from pairlens.present.figures.style import NEUTRAL, PIXELS_PER_CELL, widest
from pairlens.present.numbers import round_step
from pairlens.present.statement import Target

Line = list[tuple[float, float]]

MOST_TICKS = 7
MOST_TICK_CELLS = 30  # what fits side by side on a phone
PADDING = 0.05


@dataclass(frozen=True)
class Axis:
    """From the left or the bottom. One without a title is not drawn."""

    start: float
    end: float
    title: str = ""

    def percent(self, value: float) -> str:
        """How far along the axis a value stands."""
        return f"{100 * (value - self.start) / (self.end - self.start):z.2f}"

    def percents(self, values: Sequence[float]) -> str:
        return " ".join([f"{self.percent(value)}%" for value in values])

    @property
    def reversed(self) -> "Axis":
        return Axis(self.end, self.start, self.title)

    @property
    def ticks(self) -> dict[float, str]:
        if not self.title:
            return {}
        ticks = self._ticks(MOST_TICKS)
        return ticks if len("".join(ticks.values())) <= MOST_TICK_CELLS else self._ticks(4)

    def _ticks(self, most: int) -> dict[float, str]:
        step = round_step((self.end - self.start) / most)
        places = range(math.ceil(self.start / step), math.floor(self.end / step) + 1)
        return {place * step: f"{place * step:,.12g}".replace("-", "−") for place in places}


def axis_around(values: ArrayLike, title: str) -> Axis:
    low, high = float(np.min(values)), float(np.max(values))
    # Values that differ only by floating-point noise get the room of a single one.
    size = max(abs(low), abs(high))
    room = PADDING * (high - low if high - low > 1e-10 * size else size or 1)
    return Axis(low - room, high + room, title)


@dataclass(frozen=True)
class Lines:
    lines: Sequence[Line]
    colour: str = NEUTRAL
    width: float = 1
    dash: str = "solid"  # or "dot" or "dash"
    name: str = ""  # for the legend


@dataclass(frozen=True)
class Points:
    x: Sequence[float]
    y: Sequence[float]
    colour: str = NEUTRAL
    symbol: str = "●"
    size: int = 9
    hints: Sequence[str] = ()
    queries: Sequence[str] = ()  # the ids that a click opens


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    align: str = "center"  # which end of the text stands at x: "left", "center" or "right"
    target: Target = field(default_factory=dict)


@dataclass(frozen=True)
class Chart:
    """Sizes are in pixels. `height` and `least_width` are those of the area within the axes."""

    title: str
    x: Axis
    y: Axis
    height: float
    lines: Sequence[Lines] = ()
    points: Sequence[Points] = ()
    labels: Sequence[Label] = ()
    band: float = 0  # shaded from minus this to plus this on y
    beside: tuple[float, float] = (16, 16)  # room for labels on the left and the right
    least_width: float = 0  # any narrower and labels would collide, so the page scrolls instead

    @property
    def margins(self) -> tuple[float, float, float, float]:
        """Top, right, bottom and left."""
        left, right = self.beside
        if self.y.title:
            left = PIXELS_PER_CELL * widest(["0", *self.y.ticks.values()]) + 14
            left += _title_height(self.y)
        top = 28 if any(lines.name for lines in self.lines) else 5
        return top, right, 30 + _title_height(self.x) if self.x.title else 5, left


def _title_height(axis: Axis) -> int:
    return 18 * len(axis.title.splitlines())


def guide(start: tuple[float, float], end: tuple[float, float]) -> Lines:
    return Lines([[start, end]], dash="dot")

"""How numbers are printed."""

import math
from dataclasses import dataclass

import numpy as np

from pairlens.analysis.comparison import Comparison

MISSING = "–"
SMALLEST_P = 0.0001


@dataclass(frozen=True)
class Digits:
    """Prints a metric's values with about three digits of its usual size."""

    usual_size: float
    noise: float = 0  # what the tool that wrote the scores adds to them

    def score(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return MISSING
        if abs(value) <= self.noise:
            return "0" if self.usual_size < 1e-4 else f"{0:.{self._decimals}f}"
        if not 1e-5 <= abs(value) < 1e12:
            return f"{'−' if value < 0 else ''}{abs(value):.2e}"
        # A difference that is not zero never reads as zero.
        decimals = max(self._decimals, -math.floor(math.log10(abs(value))))
        decimals = min(decimals, 1) if abs(value) >= 100 else decimals
        return f"{value:,.{decimals}f}".replace("-", "−")

    def delta(self, value: float | None) -> str:
        return f"{'+' if value and value > self.noise else ''}{self.score(value)}"

    def interval(self, low: float | None, high: float | None) -> str:
        return MISSING if low is None else f"{self.delta(low)} to {self.delta(high)}"

    @property
    def _decimals(self) -> int:
        if self.usual_size <= 1:
            return min(7, max(3, 1 - math.floor(math.log10(self.usual_size))))
        return 2 if self.usual_size < 20 else 1 if self.usual_size < 2000 else 0


def digits_for(comparison: Comparison, metric: str = "") -> Digits:
    name = metric or comparison.metric
    found = comparison.dataset.metrics[name]

    def usual_size() -> Digits:
        scores, noise = found.scores, found.default_epsilon
        sizes = np.abs(scores[:: 1 + len(scores) // 2000])
        return Digits(float(np.median(sizes[sizes > 0])) if (sizes > 0).any() else 1.0, noise)

    return comparison.memo.get(("digits", name), usual_size)


def round_step(least: float) -> float:
    """The smallest of ..., 0.5, 1, 2, 5, 10, ... that is no less."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)


def p_value(value: float | None) -> str:
    if value is None:
        return MISSING
    if value < SMALLEST_P:
        return f"< {SMALLEST_P}"
    return f"{value:.4f}" if value < 0.1 else f"{value:.2f}"


def p_is(value: float) -> str:
    return f"p {'' if value < SMALLEST_P else '= '}{p_value(value)}"


def effect(value: float) -> str:
    return "0.00" if abs(value) < 0.005 else f"{value:+.2f}".replace("-", "−")


def level(alpha: float) -> str:
    return f"{100 * (1 - alpha):.6g}%"


def size_word(rank_biserial: float) -> str:
    """Cohen's conventions for a correlation: a hint, never the conclusion."""
    limits = {0.1: "negligible", 0.3: "small", 0.5: "medium"}
    return next((word for limit, word in limits.items() if abs(rank_biserial) < limit), "large")

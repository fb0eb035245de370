"""Whether different groups are better served by different systems."""

from dataclasses import dataclass, replace

import numpy as np

from pairlens import stats
from pairlens.analysis.comparison import Comparison
from pairlens.analysis.groups import systems_by_group
from pairlens.model.dataset import Floats, Ints

LOW_AGREEMENT = 0.3  # Kendall's W
# Folds share their training data, so held-out gains vary more than their interval knows.
STRICTER_ALPHA = 0.2


@dataclass(frozen=True)
class Routing:
    gain: float  # over the best single system, on held-out units; positive is better
    gain_low: float
    gain_high: float
    confidence: float

    @property
    def pays(self) -> bool:
        return self.gain_low > 0


@dataclass(frozen=True)
class HeldOut:
    gain: float
    scores: Floats  # per unit, of the best single system and of its group's best


def winners(comparison: Comparison, column: str) -> dict[str, str]:
    """The system with the best mean in each group."""
    units, by_name = systems_by_group(comparison, column), _by_name(comparison)
    best = by_name[(comparison.primary.matrix.direction * units.means[:, by_name]).argmax(axis=1)]
    return dict(zip(units.names, map(comparison.systems.__getitem__, best), strict=True))


def routing(comparison: Comparison, column: str) -> Routing:
    result = comparison.primary
    method = replace(result.method, alpha=result.method.alpha * STRICTER_ALPHA, pass_score=None)
    held_out = _held_out(comparison, column)
    low, high = comparison.memo.get(
        ("routing", result.matrix.selection, column, method),
        lambda: stats.intervals(held_out.scores, method)[:, 0].tolist(),
    )
    return Routing(held_out.gain, low, high, 1 - method.alpha)


def is_a_routing_problem(comparison: Comparison, column: str) -> bool:
    """The queries agree little on the order, and routing pays. The costly test comes last."""
    return (
        comparison.primary.friedman.kendalls_w < LOW_AGREEMENT
        and len(set(winners(comparison, column).values())) > 1
        and _held_out(comparison, column).gain > 0
        and routing(comparison, column).pays
    )


def _held_out(comparison: Comparison, column: str) -> HeldOut:
    matrix, seed = comparison.primary.matrix, comparison.settings.seed

    def compute() -> HeldOut:
        units = systems_by_group(comparison, column)
        scores = matrix.direction * units.scores[:, _by_name(comparison)]
        pair = stats.routed_and_single(scores, units.groups, seed)
        return HeldOut(stats.mean_deltas(pair).item(), pair)

    return comparison.memo.get(("held out", matrix.selection, column, seed), compute)


def _by_name(comparison: Comparison) -> Ints:
    """So that the order of the input breaks no tie."""
    return np.argsort(comparison.systems)

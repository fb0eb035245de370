"""The studentized range at infinite degrees of freedom: the range of k standard normals."""

from functools import lru_cache, partial

import numpy as np
from scipy.special import ndtr

from .arrays import CELLS_PER_BATCH, Floats, in_threads

# The integrand is smooth and vanishes at both ends, where the trapezoid rule converges fastest.
STEP = 0.125
OFFSETS = np.arange(-8, 8 + STEP, STEP)


def range_tails(q: Floats, k: int) -> Floats:
    """P(range > q) for each q."""
    cells = len(q) * len(OFFSETS)
    batches = np.array_split(q, 1 + cells // CELLS_PER_BATCH)
    return np.concatenate(in_threads(partial(_tails, k=k), batches, cells))


def _tails(q: Floats, k: int) -> Floats:
    """k ∫ φ(z) [Φ(z)^(k-1) - (Φ(z) - Φ(z-q))^(k-1)] dz, with z the largest."""
    z = q[:, None] / 2 + OFFSETS
    below = ndtr(z)
    far_below = np.minimum(ndtr(z - q[:, None]) / below, 1 - 1e-16)
    # expm1 and log1p keep tiny tails from cancelling to zero.
    bracket = below ** (k - 1) * -np.expm1((k - 1) * np.log1p(-far_below))
    integral = (np.exp(-(z**2) / 2) * bracket).sum(axis=1) * STEP / np.sqrt(2 * np.pi)
    return np.where(q == 0, 1.0, np.minimum(k * integral, 1.0))


@lru_cache(maxsize=256)
def range_quantile(alpha: float, k: int) -> float:
    """The q with P(range > q) = alpha, by bisection: scipy.optimize is slow to import."""
    low, high = 0.0, 60.0
    while high - low > 1e-13:
        middle = (low + high) / 2
        too_small = _tails(np.array([middle]), k)[0] > alpha
        low, high = (middle, high) if too_small else (low, middle)
    return high

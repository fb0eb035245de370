"""Nemenyi's comparison of mean ranks, as in Demšar (2006), section 3.2.2."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, pairs_of
from .friedman import Friedman
from .studentized_range import range_quantile, range_tails


@dataclass(frozen=True)
class Nemenyi:
    critical_difference: float
    critical_difference_tie_corrected: float
    rank_gaps: Floats
    p_values: Floats


def nemenyi(ranking: Friedman, n: int, alpha: float) -> Nemenyi:
    k = len(ranking.mean_ranks)
    standard_error = np.sqrt(k * (k + 1) / (12 * n))
    tie_corrected_error = np.sqrt(ranking.rank_variation / (n**2 * (k - 1)))
    q = range_quantile(alpha, k)
    first, second = pairs_of(k)
    # Rank totals are whole halves, so many pairs share a gap and one integral serves them.
    gaps = np.rint(2 * n * np.abs(ranking.mean_ranks[first] - ranking.mean_ranks[second])) / (2 * n)
    distinct, position = np.unique(gaps, return_inverse=True)
    return Nemenyi(
        critical_difference=float(q * standard_error),
        critical_difference_tie_corrected=float(q * tie_corrected_error),
        rank_gaps=gaps,
        p_values=range_tails(distinct / standard_error, k)[position],
    )

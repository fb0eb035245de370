"""Wilcoxon's signed-rank test (1945) and the rank-biserial correlation (Kerby 2014)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, ndtr

from .arrays import Floats, Ints, Progress, by_system, over_pairs
from .noise import tie_bands
from .signed_ranks import SignedRanks, signed_ranks

EXACT_UP_TO = 50


@dataclass(frozen=True)
class Wilcoxon:
    wins: Ints
    losses: Ints
    rank_biserial: Floats
    p_values: Floats


def wilcoxon(scores: Floats, epsilon: float, progress: Progress | None = None) -> Wilcoxon:
    """The two-sided test for every pair of systems, on the units where they do not tie."""
    rows = by_system(scores)
    low, high = tie_bands(rows, epsilon)
    magnitudes = np.abs(rows)

    def test(first: int, seconds: slice) -> Floats:
        untied = (low[seconds] > high[first]) | (low[first] > high[seconds])
        gains = (rows[seconds] - rows[first]) * untied
        return summarise(signed_ranks(gains, np.maximum(magnitudes[seconds], magnitudes[first])))

    wins, losses, rank_biserial, p_values = over_pairs(test, rows.shape, progress)
    return Wilcoxon(wins.astype(np.int64), losses.astype(np.int64), rank_biserial, p_values)


def summarise(ranks: SignedRanks) -> Floats:
    """Wins, losses, rank-biserial and p. The method follows m, the number of untied units."""
    m = ranks.total(ranks.count)
    wins = ranks.total(ranks.wins)
    rank_total = m * (m + 1) / 2
    signed_total = 2 * ranks.total(ranks.wins * ranks.rank) - rank_total
    variance = ranks.total(ranks.count * ranks.rank**2)

    p_values = 2 * ndtr(-np.abs(signed_total) / np.sqrt(np.maximum(variance, 1)))
    one_size = ranks.total(ranks.count > 0) <= 1
    p_values[one_size] = sign_test(wins[one_size], m[one_size])
    for pair in np.flatnonzero(~one_size & (m <= EXACT_UP_TO)):
        smaller_sum = (rank_total[pair] - abs(signed_total[pair])) / 2
        p_values[pair] = 2 * exact_lower_tail(ranks.doubled(pair))[round(2 * smaller_sum)]
    rank_biserial = signed_total / np.maximum(rank_total, 1)
    return np.stack([wins, m - wins, rank_biserial, np.minimum(p_values, 1)])


def sign_test(wins: Floats, m: Floats) -> Floats:
    """Exact at any m. On pass/fail scores this is McNemar's test."""
    return 2 * bdtr(np.minimum(wins, m - wins), m.astype(np.int64), 0.5)


@lru_cache(maxsize=1024)
def exact_lower_tail(doubled_ranks: tuple[int, ...]) -> Floats:
    """P(sum of positive ranks ≤ s) under sign flips, for each s up to the centre.

    Ranks and s are doubled, which makes mid-ranks whole numbers.
    """
    ways = np.zeros(sum(doubled_ranks) // 2 + 1)
    ways[0] = 1
    for rank in doubled_ranks:
        ways[rank:] = ways[rank:] + ways[:-rank]
    return ways.cumsum() / 2.0 ** len(doubled_ranks)


def fewest_changes_for_significance(alpha: float) -> int:
    """Even when all m changes agree, p is 2 / 2^m."""
    return int(np.floor(np.log2(2 / alpha))) + 1

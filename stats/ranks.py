"""Ranks within each unit, under a tie threshold."""

import numpy as np

from .arrays import CELLS_PER_BATCH, Floats, by_system, in_threads
from .noise import tie_bands

FEWEST_UNITS_PER_BATCH = 4096  # NumPy is slow on shorter rows


def ranks_within_units(scores: Floats, epsilon: float) -> Floats:
    """1 + the systems that beat this one + half the others that tie with it.

    Ties under epsilon are not transitive, so this counts instead of sorting. At epsilon 0 it
    gives ordinary mid-ranks.
    """
    n, k = scores.shape
    rows, ranks = by_system(scores), np.empty((k, n))
    width = max(FEWEST_UNITS_PER_BATCH, CELLS_PER_BATCH // k)

    def rank(start: int) -> None:
        low, high = tie_bands(rows[:, start : start + width], epsilon)
        losses_less_wins = np.zeros(low.shape, np.int16)
        for system in range(k):
            beats_it = low > high[system]
            losses_less_wins[system] += beats_it.sum(axis=0, dtype=np.int16)
            losses_less_wins -= beats_it
        ranks[:, start : start + width] = (k + 1 + losses_less_wins) / 2

    in_threads(rank, range(0, n, width), n * k)
    return ranks.T

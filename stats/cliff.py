"""Cliff's delta (1993), which ignores the pairing."""

from functools import partial

import numpy as np

from .arrays import Floats, by_system, in_threads, pairs_of
from .noise import tie_bands


def cliffs_delta(scores: Floats, epsilon: float) -> Floats:
    """(better - worse) / n² over all pairings of two systems' scores, from sorted values."""
    n, k = scores.shape
    tallies = in_threads(partial(np.unique, return_counts=True), [*by_system(scores)], n * k)
    counts = np.concatenate([tally[1] for tally in tallies])
    bounds = np.cumsum([0, *(len(tally[0]) for tally in tallies)])
    pooled, place = np.unique(np.concatenate([tally[0] for tally in tallies]), return_inverse=True)
    low, high = tie_bands(pooled, epsilon)
    pooled_beaten = np.searchsorted(high, low)[place]

    def wins_over(system: int) -> Floats:
        own = slice(bounds[system], bounds[system + 1])
        # Entry i is how many of this system's scores are among the i smallest pooled values.
        running = np.cumulative_sum(counts[own], include_initial=True, dtype=np.int32)
        among_smallest = np.repeat(running, np.diff(place[own], prepend=-1, append=len(pooled)))
        return np.add.reduceat(among_smallest.take(pooled_beaten) * counts, bounds[:-1])

    better = np.stack(in_threads(wins_over, range(k), k * len(counts)), axis=1)
    first, second = pairs_of(k)
    return (better[second, first] - better[first, second]) / n**2

"""Cliff's delta (1993), which ignores the pairing."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, by_system, in_threads, pairs_of
from .noise import tie_bands


@dataclass(frozen=True)
class Pooled:
    """Each system's distinct scores, placed among those of all. It serves every epsilon."""

    n: int
    values: Floats  # ascending
    bounds: Ints  # where each system's entries start in the next two
    places: NDArray[np.int32]
    counts: NDArray[np.int32]


def pooled(scores: Floats) -> Pooled:
    tallies = in_threads(partial(np.unique, return_counts=True), [*by_system(scores)], scores.size)
    distinct, counts = zip(*tallies, strict=True)
    values, places = np.unique(np.concatenate(distinct), return_inverse=True)
    bounds = np.cumsum([0, *map(len, distinct)])
    narrow = places.astype(np.int32), np.concatenate(counts, dtype=np.int32)
    return Pooled(len(scores), values, bounds, *narrow)


def cliffs_delta(pool: Pooled, epsilon: float) -> Floats:
    """(better - worse) / n² over all pairings of two systems' scores."""
    k, counts = len(pool.bounds) - 1, pool.counts.astype(np.int64)
    low, high = tie_bands(pool.values, epsilon)
    values_beaten = np.searchsorted(high, low).take(pool.places)

    def wins_over(system: int) -> Floats:
        own = slice(*pool.bounds[system : system + 2])
        # Entry i is how many of this system's scores are among the i smallest pooled values.
        running = np.cumulative_sum(pool.counts[own], include_initial=True, dtype=np.int32)
        among_smallest = np.repeat(running, np.diff(pool.places[own], prepend=-1, append=len(low)))
        return np.add.reduceat(among_smallest.take(values_beaten) * counts, pool.bounds[:-1])

    better = np.stack(in_threads(wins_over, range(k), k * len(counts)), axis=1)
    first, second = pairs_of(k)
    return (better[second, first] - better[first, second]) / pool.n**2

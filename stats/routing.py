"""The gain from sending each group to its own best system, by cross-validation."""

import numpy as np

from .arrays import Floats, Ints, order_by

FOLDS = 5


def routed_and_single(scores: Floats, groups: Ints, seed: int) -> Floats:
    """Per unit, the scores of the best single system and of its group's best, as two columns.

    Both are chosen without the unit's fold, so a winner that is only lucky gains nothing.
    """
    n, k = scores.shape
    shuffled = np.random.default_rng(seed).permutation(n)
    folds = np.empty(n, np.int64)
    folds[shuffled[order_by(groups[shuffled])]] = np.arange(n) % FOLDS
    count = groups.max() + 1
    cells = folds * count + groups
    totals = np.stack([np.bincount(cells, column, FOLDS * count) for column in scores.T], axis=-1)
    totals = totals.reshape(FOLDS, count, k)
    training = totals.sum(axis=0) - totals

    single = training.sum(axis=1).argmax(axis=1)[folds]
    routed = training.argmax(axis=2)[folds, groups]
    units = np.arange(n)
    # Where the group offers no reason to switch, stay with the single best.
    routed = np.where(
        training[folds, groups, routed] > training[folds, groups, single], routed, single
    )
    return np.stack([scores[units, single], scores[units, routed]], axis=1)

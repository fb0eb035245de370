"""The interval of the mean difference, by the method that suits the scores."""

from dataclasses import dataclass

from .arrays import Floats, Progress
from .bonett_price import bonett_price_intervals
from .bootstrap import bootstrap_intervals, resampled_means


@dataclass(frozen=True)
class IntervalMethod:
    alpha: float
    resamples: int
    seed: int
    pass_score: float | None = None  # set for pass/fail scores, on which the bootstrap fails


def intervals(
    scores: Floats,
    method: IntervalMethod,
    resampled: Floats | None = None,
    progress: Progress | None = None,
) -> Floats:
    """The low ends and the high ends for all pairs, as two rows, in the scores' own direction.

    `resampled` takes the scores' `resampled_means`, if the caller has them.
    """
    if method.pass_score:
        return bonett_price_intervals(scores, method.alpha, method.pass_score)
    if resampled is None:
        resampled = resampled_means(scores, method.resamples, method.seed)
    return bootstrap_intervals(scores, resampled, method.alpha, progress)

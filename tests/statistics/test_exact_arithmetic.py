"""The array code against the definitions, written out in exact fractions."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stats

score = st.builds(Fraction, st.integers(-6, 12), st.sampled_from([1, 3, 6, 10, 100]))
tables = st.integers(2, 4).flatmap(
    lambda k: st.lists(st.lists(score, min_size=k, max_size=k), min_size=2, max_size=9)
)
epsilons = st.sampled_from([Fraction(0), Fraction(1, 100), Fraction(1, 10), Fraction(1, 3)])
scales = st.sampled_from([1, 100, 1e-9, 1e12])


def floats(table, scale):
    return np.array(table, dtype=float) * scale


def column_pairs(table):
    return combinations(zip(*table, strict=True), 2)


@given(tables, epsilons, scales)
def test_ranks(table, epsilon, scale):
    expected = [
        [
            1
            + sum(y - x > epsilon for y in row)
            + (sum(abs(y - x) <= epsilon for y in row) - 1) / 2
            for x in row
        ]
        for row in table
    ]
    assert (
        stats.ranks_within_units(floats(table, scale), float(epsilon) * scale).tolist() == expected
    )


@given(tables, epsilons, scales)
def test_wilcoxon(table, epsilon, scale):
    found = stats.wilcoxon(floats(table, scale), float(epsilon) * scale)
    for place, (first, second) in enumerate(column_pairs(table)):
        gains = [b - a for a, b in zip(first, second, strict=True) if abs(b - a) > epsilon]
        sizes = [abs(gain) for gain in gains]
        ranks = [sum(s < size for s in sizes) + (sizes.count(size) + 1) / 2 for size in sizes]
        total = sum(rank if gain > 0 else -rank for rank, gain in zip(ranks, gains, strict=True))
        flips = [abs(sum(signed)) for signed in product(*((rank, -rank) for rank in ranks))]
        assert found.wins[place] == sum(gain > 0 for gain in gains)
        assert found.losses[place] == sum(gain < 0 for gain in gains)
        assert found.rank_biserial[place] == pytest.approx(total / (sum(ranks) or 1))
        assert found.p_values[place] == pytest.approx(np.mean([f >= abs(total) for f in flips]))


@given(tables, epsilons, scales)
def test_cliffs_delta(table, epsilon, scale):
    expected = [
        sum((b - a > epsilon) - (a - b > epsilon) for a, b in product(first, second))
        / len(table) ** 2
        for first, second in column_pairs(table)
    ]
    assert stats.cliffs_delta(
        stats.pooled(floats(table, scale)), float(epsilon) * scale
    ) == pytest.approx(expected)


@given(tables)
def test_deltas_are_exactly_zero_where_they_should_be(table):
    found = stats.deltas(floats(table, 1))
    for place, (first, second) in enumerate(column_pairs(table)):
        gains = sorted(b - a for a, b in zip(first, second, strict=True))
        median = (gains[len(gains) // 2] + gains[(len(gains) - 1) // 2]) / 2
        assert found.means[place] == pytest.approx(float(sum(gains) / len(gains)), rel=1e-9, abs=0)
        assert found.medians[place] == pytest.approx(float(median), rel=1e-9, abs=0)


def test_one_huge_score_does_not_blur_the_others():
    scores = np.array([[1e15, 2e15], [1e-6, 2e-6], [1e-6, 3e-6], [5e-6, 2e-6]])
    test = stats.wilcoxon(scores, 0)
    assert (test.wins.item(), test.losses.item(), test.rank_biserial.item()) == (3, 1, 0.4)


def test_equal_differences_of_large_and_small_scores_share_a_rank():
    scores = np.array([[100000.2, 100000.1], [0.1, 0.2], [0.0, 0.5]])
    assert stats.wilcoxon(scores, 0).rank_biserial.item() == 0.5


def test_outcomes_and_differences_ignore_noise():
    baseline, candidate = np.array([0.3, 0.3, 0.3, 0.3]), np.array([0.1 + 0.2, 0.31, 0.4, 0.1])
    assert stats.outcomes(baseline, candidate, 0.01).tolist() == [0, 0, 1, -1]
    assert stats.differences(baseline, candidate) == pytest.approx(
        [0, 0.01, 0.1, -0.2], rel=1e-9, abs=0
    )


def test_a_small_average_of_many_scores_is_kept():
    values = np.append(np.tile([1.0, -1.0], 5000), 1e-4)
    assert stats.average_by(np.zeros(len(values), int), values) == pytest.approx(
        1e-4 / 10_001, rel=1e-6, abs=0
    )


def test_an_average_that_cancels_is_zero():
    assert stats.average_by(np.array([0, 0, 0, 1]), np.array([0.1, 0.2, -0.3, 4])).tolist() == [
        0,
        4,
    ]


@given(st.integers(2, 9), st.randoms())
def test_bars_are_the_maximal_runs_without_a_separated_pair(k, random):
    separated = np.triu([[random.random() < 0.3 for _ in range(k)] for _ in range(k)], 1)
    separated |= separated.T
    runs = [
        (a, b) for a, b in combinations(range(k), 2) if not separated[a : b + 1, a : b + 1].any()
    ]
    maximal = [(a, b) for a, b in runs if (a - 1, b) not in runs and (a, b + 1) not in runs]
    assert stats.bars(separated) == maximal
    unshown = [
        (a, b) for a, b in combinations(range(k), 2) if not separated[a, b] and (a, b) not in runs
    ]
    assert stats.pairs_without_bar(separated) == unshown

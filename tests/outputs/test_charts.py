import pytest

from pairlens.present.figures.chart import Axis, axis_around
from pairlens.present.figures.style import shade_colour


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 0.3], ["0", "0.05", "0.1", "0.15", "0.2", "0.25", "0.3"]),
        ([-1, 1], ["−1", "−0.5", "0", "0.5", "1"]),
        ([1, 1_000_000], ["0", "500,000", "1,000,000"]),
        ([0, 4e-9], ["0", "1e−09", "2e−09", "3e−09", "4e−09"]),
        ([0, 0], ["−0.04", "−0.02", "0", "0.02", "0.04"]),
        ([3, 0.1 * 3 * 10], ["2.85", "2.9", "2.95", "3", "3.05", "3.1", "3.15"]),
    ],
)
def test_ticks_are_round_and_few(values, labels):
    assert list(axis_around(values, "A title").ticks.values()) == labels


def test_a_reversed_axis_counts_from_the_top():
    assert Axis(0, 4).reversed.percents([4, 3, 0]) == "0.00% 25.00% 100.00%"


def test_better_is_blue_worse_is_orange_and_nothing_is_stronger_than_one():
    assert [shade_colour(shade) for shade in (1, 7, -1)] == ["#1b7fdccc", "#1b7fdccc", "#e8640ccc"]

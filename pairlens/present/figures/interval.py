"""The pair's mean delta with its interval, against zero."""

from pairlens.analysis.comparison import Comparison
from pairlens.present.figures.chart import Axis, Chart, Label, Lines, Points, axis_around, guide
from pairlens.present.figures.style import NEUTRAL, VERDICT_COLOURS
from pairlens.present.numbers import digits_for, level


def interval_chart(comparison: Comparison) -> Chart:
    pair = comparison.pair
    colour = VERDICT_COLOURS.get(pair.verdict, NEUTRAL)
    better = "right" if comparison.higher_is_better(comparison.metric) else "left"
    title = f"Mean delta, {level(comparison.settings.alpha)} interval; better is to the {better}"
    return Chart(
        "Mean delta and its interval",
        axis_around([0, pair.ci_low, pair.ci_high, pair.mean_delta], title),
        Axis(-0.6, 1.4),
        46,
        lines=[
            guide((0, -0.6), (0, 1.4)),
            Lines([[(pair.ci_low, 0), (pair.ci_high, 0)]], colour, 4),
        ],
        points=[Points([pair.mean_delta], [0], colour, size=14)],
        labels=[Label(digits_for(comparison).delta(pair.mean_delta), pair.mean_delta, 0.8)],
        beside=(24, 24),
    )

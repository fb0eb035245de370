"""Wins, ties, losses, effect size and verdict as epsilon grows."""

from itertools import pairwise

from pairlens.analysis.sensitivity import AtEpsilon
from pairlens.present.figures.chart import Axis, Chart, Label, Lines, Points, axis_around, guide
from pairlens.present.figures.style import BETTER, NEUTRAL, VERDICT_COLOURS, WORSE
from pairlens.present.numbers import effect

COUNTS = (("wins", BETTER, "solid"), ("ties", NEUTRAL, "dot"), ("losses", WORSE, "dash"))


def sensitivity_charts(points: list[AtEpsilon]) -> list[Chart]:
    """The counts, the verdicts and the effect size, to stand one below the other."""
    x = axis_around([point.epsilon for point in points], "Epsilon")
    n = points[0].wins + points[0].ties + points[0].losses
    turns = [after for before, after in pairwise(points) if after.verdict != before.verdict]

    def line(field: str) -> list[tuple[float, float]]:
        return [(point.epsilon, getattr(point, field)) for point in points]

    def guides(y: Axis) -> list[Lines]:
        return [guide((turn.epsilon, y.start), (turn.epsilon, y.end)) for turn in turns]

    count, size = axis_around([0, n], "Count"), Axis(-1.15, 1.15, "Rank-biserial")
    counts = [Lines([line(name)], colour, 2, dash, name) for name, colour, dash in COUNTS]
    verdicts = [
        Label(
            f" {turn.verdict} ",
            turn.epsilon,
            1 - place % 2,
            "right" if turn.epsilon > 0.8 * x.end else "left",
        )
        for place, turn in enumerate([points[0], *turns])
    ]
    dots = [
        Points(
            [p.epsilon],
            [p.rank_biserial],
            VERDICT_COLOURS.get(p.verdict, NEUTRAL),
            size=10,
            hints=[f"{effect(p.rank_biserial)}, {p.verdict} at epsilon {p.epsilon:g}"],
        )
        for p in points
    ]
    unmarked, rows = Axis(x.start, x.end), Axis(-0.5, 1.5)
    effects = [*guides(size), Lines([line("rank_biserial")])]
    return [
        Chart("Wins, ties and losses", unmarked, count, 170, guides(count) + counts),
        Chart("Verdict", unmarked, rows, 34, guides(rows), labels=verdicts),
        Chart("Effect size", x, size, 120, effects, dots),
    ]

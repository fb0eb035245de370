"""This effect size among a project's earlier ones."""

from collections.abc import Sequence

from pairlens.analysis.history import Standing
from pairlens.present.figures.chart import Axis, Chart, Label, Points, guide
from pairlens.present.figures.style import BETTER, NEUTRAL, WORSE
from pairlens.present.numbers import effect


def history_chart(standing: Standing) -> Chart:
    def points(effects: Sequence[float], colour: str, symbol: str, size: int) -> Points:
        return Points(effects, [0] * len(effects), colour, symbol, size, [*map(effect, effects)])

    return Chart(
        "Effect sizes in this project",
        Axis(-1.15, 1.15, "Rank-biserial in this project"),
        Axis(-0.6, 1.4),
        46,
        lines=[guide((0, -0.6), (0, 1.4))],
        points=[
            points(standing.earlier, NEUTRAL, "●", 9),
            points([standing.effect], BETTER if standing.effect > 0 else WORSE, "◆", 15),
        ],
        labels=[Label("this one", standing.effect, 0.8)],
    )

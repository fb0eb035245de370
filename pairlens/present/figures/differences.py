"""The pair query by query: sorted differences, and one system's scores against the other's."""

import numpy as np

from pairlens.analysis import queries
from pairlens.analysis.comparison import Comparison
from pairlens.model.dataset import Ints
from pairlens.model.phrases import shortened
from pairlens.present.figures.chart import Chart, Points, axis_around, guide
from pairlens.present.figures.style import OUTCOME_COLOURS, wrapped
from pairlens.present.numbers import digits_for

MOST_POINTS = 400
EXTREMES = 75
HEIGHT = 270
SYMBOLS = {0: "●", 1: "▲", -1: "▼"}


def drawn_rows(count: int) -> Ints:
    """All of a small set; of a large one, the extremes and an even spread of the rest."""
    if count <= MOST_POINTS:
        return np.arange(count)
    middle = np.linspace(EXTREMES, count - EXTREMES - 1, MOST_POINTS - 2 * EXTREMES).astype(int)
    return np.concatenate([np.arange(EXTREMES), middle, np.arange(count - EXTREMES, count)])


def differences_chart(comparison: Comparison) -> Chart:
    changes = queries.changes(comparison)
    rows = drawn_rows(len(changes.queries))
    x = axis_around(rows + 1, "Queries, from biggest loss to biggest win")
    band = comparison.epsilon(comparison.metric)
    return Chart(
        "Differences by query",
        x,
        axis_around([*changes.deltas[[0, -1]], -band, band], "Candidate minus baseline"),
        HEIGHT,
        lines=[guide((x.start, 0), (x.end, 0))],
        points=_points(comparison, rows, rows + 1, changes.deltas[rows]),
        band=band,
    )


def scatter_chart(comparison: Comparison) -> Chart:
    changes = queries.changes(comparison)
    rows = drawn_rows(len(changes.queries))
    scores = changes.baseline[rows], changes.candidate[rows]
    x, y = (axis_around(scores, wrapped(name, 40, 2)) for name in comparison.pair_names)
    return Chart(
        "Scores by query",
        x,
        y,
        HEIGHT,
        lines=[guide((x.start, y.start), (x.end, y.end))],
        points=_points(comparison, rows, *scores),
    )


def _points(comparison: Comparison, rows: Ints, x: np.ndarray, y: np.ndarray) -> list[Points]:
    ids, hints = _ids_and_hints(comparison, rows)
    outcomes = queries.outcomes(comparison)[rows]
    return [
        Points(
            x[own].tolist(),
            y[own].tolist(),
            OUTCOME_COLOURS[outcome],
            symbol,
            hints=hints[own].tolist(),
            queries=ids[own].tolist(),
        )
        for outcome, symbol in SYMBOLS.items()
        if (own := outcomes == outcome).any()
    ]


def _ids_and_hints(comparison: Comparison, rows: Ints) -> np.ndarray:
    def compute() -> np.ndarray:
        dataset, changes = comparison.dataset, queries.changes(comparison)
        positions = changes.queries[rows]
        ids = dataset.queries.take(positions).to_pylist()
        texts = ids if dataset.texts is None else dataset.texts.take(positions).to_pylist()
        deltas = map(digits_for(comparison).delta, changes.deltas[rows].tolist())
        hints = [
            f"{shortened(text or query, 60)}\n{delta}"
            for query, text, delta in zip(ids, texts, deltas, strict=True)
        ]
        return np.array([ids, hints], object)

    selection = comparison.pair_matrix(comparison.metric).selection
    return comparison.memo.get(("points", selection), compute)

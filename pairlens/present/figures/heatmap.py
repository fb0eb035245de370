"""What a heatmap holds: of all pairs, or of groups by systems."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from pairlens.analysis import groups
from pairlens.analysis.comparison import Comparison
from pairlens.analysis.results import Pair
from pairlens.model.dataset import Floats
from pairlens.present.figures.style import shade_colour, widest, wrapped
from pairlens.present.numbers import digits_for, effect
from pairlens.present.statement import Target, group_target, pair_target

MEASURES = {
    "rank-biserial": "Rank-biserial",
    "cliffs-delta": "Cliff's delta (ignores the pairing)",
    "net-win-share": "Net win share",
    "mean-delta": "Mean delta",
    "holm-p": "Holm p",
    "wilcoxon-p": "Wilcoxon p",
    "nemenyi-p": "Nemenyi p",
}
SEPARATED_MARK = "*"
CHANGES_FOR_FULL_COLOUR = 10  # a rank-biserial of 1 on two queries must not look strong
MOST_IN_HEATMAP = 30  # systems
MOST_GROUPS = 40
LONGEST_COLUMN_NAME = 9


@dataclass(frozen=True)
class Heatmap:
    title: str
    columns: list[str]
    row_labels: list[str]
    column_labels: list[str]
    shades: Floats  # from -1 (worse) to 1 (better); NaN leaves a cell blank
    texts: list[list[str]]
    hints: list[list[str]]
    targets: list[list[Target]]  # empty for a blank cell

    def cells(self) -> Iterator[tuple[str, Iterator[tuple[str, str, str, Target]]]]:
        """Each row's label, and the colour, text, hint and target of its cells."""
        colours = (map(shade_colour, row) for row in np.nan_to_num(self.shades).tolist())
        rows = map(zip, colours, self.texts, self.hints, self.targets)
        return zip(self.row_labels, rows, strict=True)


def pair_heatmap(comparison: Comparison, shown: Sequence[str], measure: str) -> Heatmap:
    """Row against column: the row is the candidate."""
    result, digits = comparison.primary, digits_for(comparison)
    k = len(shown)
    values, texts, hints = (
        np.full((k, k), np.nan),
        [[""] * k for _ in shown],
        [[""] * k for _ in shown],
    )
    for row, column in permutations(range(k), 2):
        pair = result.pair(shown[column], shown[row])
        value = getattr(pair, measure.replace("-", "_"))
        if value is None:
            values[row, column], text = 0, "–"
        elif measure.endswith("-p"):
            values[row, column], text = (
                _evidence(value, pair),
                "<.001" if value < 0.001 else f"{value:.3f}",
            )
        elif measure == "mean-delta":
            values[row, column], text = result.matrix.direction * value, digits.delta(value)
        else:
            values[row, column], text = value, effect(value)
        is_separated = pair.holm_p is not None and pair.holm_p < result.settings.alpha
        texts[row][column] = text + SEPARATED_MARK * is_separated
        if measure == "rank-biserial":
            texts[row][column] += f"\nm={pair.changed}"
            values[row, column] *= min(1, pair.changed / CHANGES_FOR_FULL_COLOUR)
        hints[row][column] = (
            f"{pair.candidate} against {pair.baseline}\n{MEASURES[measure]}: {text}\n"
            f"{pair.verdict}; {pair.changed:,} of {result.matrix.n:,} changed"
        )
    row_labels = column_labels = list(shown)
    if widest(shown) > LONGEST_COLUMN_NAME:
        column_labels = [str(place + 1) for place in range(k)]
        row_labels = [wrapped(f"{place + 1}. {name}", 26, 4) for place, name in enumerate(shown)]
    targets = [[pair_target(b, a) if a != b else {} for b in shown] for a in shown]
    shades = _scaled(values) if measure == "mean-delta" else values
    return Heatmap(
        MEASURES[measure],
        [*shown],
        row_labels,
        column_labels,
        shades,
        texts,
        hints,
        targets,
    )


def _evidence(p: float, pair: Pair) -> float:
    """Full colour at p = 0.0001, on the side that the ranks favour."""
    return math.copysign(-math.log10(max(p, 1e-4)) / 4, pair.rank_biserial)


def _scaled(values: Floats) -> Floats:
    return values / (np.nanmax(np.abs(values)) or 1)


def group_heatmap(comparison: Comparison, shown: Sequence[str], column: str) -> Heatmap:
    """Each system's mean delta against the baseline, in the groups where systems differ most."""
    baseline, digits = comparison.settings.baseline, digits_for(comparison)
    systems = [name for name in shown if name != baseline]
    units = groups.systems_by_group(comparison, column)
    deltas = groups.deltas_by_group(comparison, column)[
        :, comparison.primary.matrix.columns(*systems)
    ]
    weight = np.abs(deltas).max(axis=1) * np.sqrt(units.queries)
    rows = np.sort(np.argsort(-weight, kind="stable")[:MOST_GROUPS])
    names = [units.names[row] for row in rows]
    texts = [[digits.delta(delta) for delta in deltas[row]] for row in rows]
    return Heatmap(
        title="Mean delta against the baseline",
        columns=systems,
        row_labels=[wrapped(f"{units.names[row]} ({units.queries[row]:,})", 28, 2) for row in rows],
        column_labels=[wrapped(name, 16 if len(systems) > 4 else 24, 5) for name in systems],
        shades=_scaled(comparison.primary.matrix.direction * deltas[rows]),
        texts=texts,
        hints=[
            [
                f"{system} against {baseline}\nin {name}: {text}"
                for system, text in zip(systems, row, strict=True)
            ]
            for name, row in zip(names, texts, strict=True)
        ],
        targets=[
            [group_target(column, name) | {"candidate": system} for system in systems]
            for name in names
        ],
    )

"""The critical difference diagram, for a screen."""

from dataclasses import replace

from pairlens.analysis.diagram import Diagram
from pairlens.present.figures.cd_layout import cd_layout
from pairlens.present.figures.chart import Axis, Chart, Lines
from pairlens.present.figures.style import INK, NEUTRAL, PIXELS_PER_CELL, widest
from pairlens.present.statement import pair_target

LINE_HEIGHT = 19
SHORTEST_AXIS = 120


def cd_chart(diagram: Diagram, baseline: str, *, is_narrow: bool = False) -> Chart:
    """Each name leads to that system against the baseline."""
    layout = cd_layout(diagram, 15 if is_narrow else 34)
    left, right = (
        PIXELS_PER_CELL * widest(layout.names_aligned(align)) + 12 for align in ("right", "left")
    )
    names = [
        replace(label, target={"page": "pairs"} if s == baseline else pair_target(baseline, s))
        for s, label in layout.names.items()
    ]
    top, bottom = layout.y_range
    return Chart(
        "Critical difference diagram",
        Axis(*layout.x_range),
        Axis(bottom, top),
        LINE_HEIGHT * (bottom - top),
        lines=[
            Lines(layout.rules, INK, 1.2),
            Lines(layout.stems, NEUTRAL, 1.2),
            Lines(layout.bars, INK, 4.5),
        ],
        labels=[*layout.labels, *names],
        beside=(left, right),
        least_width=SHORTEST_AXIS * (2.2 if diagram.system_count > 9 else 1),
    )

"""Puts figures on the page, as HTML and SVG: a plotting library takes longer than the statistics.

They go through a component, since `st.html` drops SVG.
"""

import numpy as np
import streamlit as st

from pairlens.present import markup
from pairlens.present.figures.chart import Chart
from pairlens.present.figures.heatmap import Heatmap
from pairlens.ui import address, show

_figure = st.components.v2.component(
    "pairlens_figure",
    html='<div class="figure"></div>',
    js=show.static("charts.js"),
    isolate_styles=False,
)


def chart(*charts: Chart) -> None:
    """Several stand one below the other, with their axes in line."""
    _, right, _, left = np.max([one.margins for one in charts], axis=0).tolist()
    href = address.linker()
    parts = (
        markup.figure("chart", one, (one.margins[0], right, one.margins[2], left), href)
        for one in charts
    )
    _figure(key=charts[0].title, data={"html": "".join(parts)})


def heatmap(data: Heatmap, name: str, kept: address.Changes | None = None) -> None:
    """`kept` is what of this page's view stays when a cell is followed."""
    href = address.linker()
    html = markup.figure("heatmap", data, lambda target: href({**target, **(kept or {})}))
    _figure(key=name, data={"html": html})


def colour_scale(caption: str) -> None:
    st.html(markup.figure("colour_scale", caption))

"""Charts and heatmaps as Plotly figures, for notebooks."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from pairlens.present.figures.chart import Axis, Chart, Lines, Points
from pairlens.present.figures.heatmap import Heatmap
from pairlens.present.figures.style import BETTER, NEUTRAL, WORSE

SYMBOLS = {"●": "circle", "▲": "triangle-up", "▼": "triangle-down", "◆": "diamond"}
TEMPLATE = "simple_white"


def chart_figure(*charts: Chart) -> go.Figure:
    """Several charts stand one below the other."""
    heights = [chart.height for chart in charts]
    figure = make_subplots(len(charts), row_heights=heights, vertical_spacing=0.04)
    for row, chart in enumerate(charts, start=1):
        place = {"row": row, "col": 1}
        for trace in (*map(_lines, chart.lines), *map(_points, chart.points)):
            figure.add_trace(trace, **place)
        for label in chart.labels:
            spot = {"x": label.x, "y": label.y, "xanchor": label.align, "align": label.align}
            figure.add_annotation(text=_text(label.text), showarrow=False, **spot, **place)
        if chart.band:
            shade = {"fillcolor": NEUTRAL, "opacity": 0.25, "line_width": 0, "layer": "below"}
            figure.add_hrect(-chart.band, chart.band, **shade, **place)
        figure.update_xaxes(_axis(chart.x), **place).update_yaxes(_axis(chart.y), **place)
    top, right, bottom, left = np.max([chart.margins for chart in charts], axis=0).tolist()
    return figure.update_layout(
        template=TEMPLATE,
        height=sum(heights) + top + bottom,
        margin={"t": top, "r": right, "b": bottom, "l": left},
    )


def heatmap_figure(heatmap: Heatmap) -> go.Figure:
    cells = go.Heatmap(
        z=np.where(np.isnan(heatmap.shades), np.array(None), heatmap.shades).tolist(),
        text=[list(map(_text, row)) for row in heatmap.texts],
        hovertext=[list(map(_text, row)) for row in heatmap.hints],
        texttemplate="%{text}",
        hoverinfo="text",
        colorscale=[WORSE, "white", BETTER],
        zmin=-1,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    return go.Figure(cells).update_layout(
        template=TEMPLATE,
        title=_text(heatmap.title),
        height=160 + 44 * len(heatmap.row_labels),
        xaxis=_named(heatmap.column_labels) | {"side": "top"},
        yaxis=_named(heatmap.row_labels) | {"autorange": "reversed"},
    )


def _lines(marks: Lines) -> go.Scatter:
    points = [point for line in marks.lines for point in (*line, (None, None))]
    return go.Scatter(
        x=[x for x, _ in points],
        y=[y for _, y in points],
        mode="lines",
        line={"color": marks.colour, "width": marks.width, "dash": marks.dash},
        name=marks.name,
        showlegend=bool(marks.name),
        hoverinfo="all" if marks.name else "skip",
    )


def _points(marks: Points) -> go.Scatter:
    return go.Scatter(
        x=marks.x,
        y=marks.y,
        mode="markers",
        marker={"color": marks.colour, "symbol": SYMBOLS[marks.symbol], "size": marks.size},
        hovertext=list(map(_text, marks.hints)),
        hoverinfo="text",
        showlegend=False,
    )


def _axis(axis: Axis) -> dict[str, Any]:
    return {
        "title": _text(axis.title),
        "range": [axis.start, axis.end],
        "visible": bool(axis.title),
    }


def _named(labels: list[str]) -> dict[str, Any]:
    """Positions with labels, since names such as 1 or 2024-01-05 would make a numeric axis."""
    return {"tickvals": list(range(len(labels))), "ticktext": list(map(_text, labels))}


def _text(text: str) -> str:
    """Plotly reads tags and TeX in text, and Streamlit replaces colours such as #000001 in it."""
    escaped = html.escape(text, quote=False)
    return escaped.replace("#", "&#35;").replace("$", "&#36;").replace("\n", "<br>")

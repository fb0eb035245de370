"""The answer first, then the picture, then the numbers, then the method."""

import streamlit as st

from pairlens.analysis.diagram import MOST_SHOWN, diagram
from pairlens.present import caveats, findings, tables
from pairlens.present.advice import advise
from pairlens.present.figures.cd import cd_chart
from pairlens.present.group_findings import across_groups
from pairlens.present.systems_table import systems_table
from pairlens.ui import address, charts, show
from pairlens.ui.visit import Visit
from pairlens.ui.widgets import bound
from pairlens.ui.yardstick import project_yardstick

MOST_REASONS = 3
MOST_METRICS = 8


def draw(visit: Visit) -> None:
    comparison = visit.comparison
    result, advice = comparison.primary, advise(comparison)
    show.text(" ".join(findings.headline(comparison)), "finding")
    show.advice(advice, comparison.settings.candidate, advice.brief(MOST_REASONS))
    show.notes(
        f"{caveats.size(comparison.dataset)}.",
        caveats.primary_notes(comparison),
    )

    shown = visit.shown_systems()
    draw_diagram(visit, shown)
    show.titled_table(systems_table(comparison, shown))
    show.text(findings.agreement(result))
    show.statements(across_groups(comparison))
    show.titled_table(tables.candidates_table(comparison, shown))
    project_yardstick(visit)
    if len(comparison.settings.metrics) > 1:
        show.titled_table(tables.metrics_table(comparison, shown, MOST_METRICS))
        if len(comparison.settings.metrics) > MOST_METRICS:
            show.text(
                f"These are the first {MOST_METRICS} metrics.",
                "caption",
                ("Choose others", {"page": "decision"}),
            )
    show.text(f"{findings.method_line(result)} {findings.paper_statistics(result)}", "caption")


def draw_diagram(visit: Visit, shown: list[str]) -> None:
    result, baseline = visit.comparison.primary, visit.comparison.settings.baseline
    with st.container(horizontal=True, vertical_alignment="center"):
        show.heading("Critical difference diagram")
        if len(result.systems) > MOST_SHOWN:
            bound(
                st.toggle,
                "Show all systems",
                address.get("top") == "all",
                lambda on: address.go({"top": "all" if on else None}),
            )
        bound(
            st.selectbox,
            "What separates",
            result.settings.separation,
            lambda method: visit.change(separation=method),
            options=list(findings.SEPARATIONS),
            format_func=lambda method: f"Separate by {findings.SEPARATIONS[method]}",
            label_visibility="collapsed",
            width=300,
        )
    drawn = diagram(result, shown)
    charts.chart(cd_chart(drawn, baseline, is_narrow=show.is_phone()))
    show.text(
        " ".join(
            [findings.diagram_caption(result, drawn), *findings.diagram_remarks(result, drawn)]
        ),
        "caption",
    )

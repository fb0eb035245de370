"""A slider whose answer comes while it is dragged."""

from collections.abc import Mapping, Sequence

import streamlit as st

from pairlens.ui import address, show

_slider = st.components.v2.component(
    "pairlens_slider",
    html='<div class="slider"><span></span><span></span><input type="range"></div>',
    js=show.static("slider.js"),
    isolate_styles=False,
)


def slider(
    label: str, name: str, stops: Mapping[str, Sequence[str] | None], current: str, meaning: str
) -> None:
    """`stops` gives, by the label of each, what the address's parameter `name` becomes there."""
    data = {
        "label": label,
        "meaning": meaning,
        "name": name,
        "now": address.parameters().get(name, []),
        "stops": [{"label": stop, "values": values or []} for stop, values in stops.items()],
        "place": list(stops).index(current),
    }
    _slider(key=label, data=data)

"""The address bar, which is the only place where the state of a view is kept."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from urllib.parse import urlencode

import streamlit as st

from pairlens.sharing.links import SETTING_NAMES

Changes = Mapping[str, str | Sequence[str] | None]

LASTING = ("id", "metric", "clean", "top", *SETTING_NAMES)  # the rest belong to one page


def parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def get(name: str, choices: Sequence[str] = ()) -> str:
    """With `choices`, the first stands in for a value that is absent or unknown."""
    value = st.query_params.get(name, "").replace("\0", "")
    return value if value in choices or not choices else choices[0]


def _changed(now: dict[str, list[str]], changes: Changes) -> dict[str, str | Sequence[str]]:
    """None removes a parameter. Naming a page starts it afresh, and naming an id everything."""
    kept = {} if "id" in changes or "project" in changes else now
    if "page" in changes:
        kept = {name: values for name, values in kept.items() if name in LASTING}
    return {name: value for name, value in {**kept, **changes}.items() if value is not None}


def linker() -> Callable[[Changes], str]:
    """Makes links from the present address, which is slow to ask Streamlit for."""
    now = parameters()

    @cache  # a page's hundreds of links are made of the same few parts
    def part(name: str, value: str | tuple[str, ...]) -> str:
        return urlencode({name: value}, doseq=True)

    def href(changes: Changes) -> str:
        items = _changed(now, changes).items()
        return "?" + "&".join(part(n, v if isinstance(v, str) else tuple(v)) for n, v in items)

    return href


def go(changes: Changes) -> None:
    """One write, so that Back undoes it in one step."""
    st.query_params.from_dict(_changed(parameters(), changes))

"""Ten times the queries: how time and memory grow for each reader, report and page."""

import io
import json
import os
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
from streamlit.testing.v1 import AppTest

import pairlens
from app import PAGES
from benchmarks import made_up
from benchmarks.measuring import Figure, seconds
from benchmarks.reading import Files, as_csv, as_json_lines, read_files
from pairlens.export.formats import ExportOptions, export
from pairlens.ui import cache
from tests.reading import tool_outputs

MOST_TIME, MOST_MEMORY = 13, 10


def _wide(n: int, k: int) -> pd.DataFrame:
    """With ids of one length, so that ten times the queries is ten times the input."""
    frame = made_up.wide(n, k)
    return frame.set_axis(frame.index.str.zfill(8))


def _numbers(n: int) -> range:
    return range(10**6, 10**6 + n)


def _long(n: int) -> pd.DataFrame:
    return made_up.long(n, 5).assign(query_id=lambda frame: frame["query_id"].str.zfill(8))


def _binary(method: str, n: int) -> Files:
    file = io.BytesIO()
    getattr(_wide(n, 4), method)(file)
    return {"r": file.getvalue()}


def _trec_eval(n: int) -> Files:
    frame = _wide(n, 2)
    return {
        name: "".join(f"map\t{q}\t{v}\n" for q, v in frame[name].items()).encode() for name in frame
    }


def _lm_eval(n: int) -> Files:
    sample = json.loads(list(tool_outputs.lm_eval().values())[1].splitlines()[0])
    return {
        "samples.jsonl": "\n".join(json.dumps(sample | {"doc_id": i}) for i in _numbers(n)).encode()
    }


def _inspect(n: int) -> Files:
    log = tool_outputs.inspect_log("m", ["CI"])
    log["samples"] = [
        sample | {"id": i, "input": [{"role": "user", "content": f"question {i}"}]}
        for i in _numbers(n)
        for sample in log["samples"]
    ]
    return {"log.json": json.dumps(log).encode()}


def _promptfoo(n: int) -> Files:
    log = json.loads(tool_outputs.promptfoo()["out.json"])
    pair = log["results"]["results"][:2]
    log["results"]["results"] = [
        r | {"testIdx": i, "vars": {"n": f"{i:08}"}} for i in _numbers(n) for r in pair
    ]
    return {"out.json": json.dumps(log).encode()}


READERS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "CSV": (20_000, lambda n: as_csv(_long(n))),
    "JSON Lines": (10_000, lambda n: as_json_lines(_long(n))),
    "Parquet": (50_000, partial(_binary, "to_parquet")),
    "Excel": (3_000, partial(_binary, "to_excel")),
    "TREC runs": (50, made_up.trec),
    "trec_eval": (30_000, _trec_eval),
    "lm-evaluation-harness": (3_000, _lm_eval),
    "Inspect": (2_000, _inspect),
    "promptfoo": (2_000, _promptfoo),
}
REPORTS = {
    "text": "",
    "json": "",
    "markdown": "",
    "html": "",
    "latex": "",
    "pdf": "",
    "csv": "queries",
}


def _peak(work: Callable[[], Any]) -> int:
    """Python's and NumPy's peak, plus Arrow's."""
    usual = pa.default_memory_pool()
    _pools.append(pa.proxy_memory_pool(usual))
    pa.set_memory_pool(_pools[-1])
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] + _pools[-1].max_memory()
    tracemalloc.stop()
    pa.set_memory_pool(usual)
    return peak


_pools: list[pa.MemoryPool] = []  # a pool must outlive all that it allocated


def growth(what: str, small: Callable[[], Any], large: Callable[[], Any]) -> Figure:
    time = min(seconds(large) for _ in range(3)) / min(seconds(small) for _ in range(3))
    memory = _peak(large) / _peak(small)
    measured = f"{time:.1f}× the time, {memory:.1f}× the memory"
    is_met = round(time, 1) <= MOST_TIME and round(memory, 1) <= MOST_MEMORY
    return Figure(
        f"Ten times the queries: {what}",
        measured,
        f"at most {MOST_TIME}× and {MOST_MEMORY}×",
        is_met,
    )


def _report(frame: Any, kind: str) -> None:
    export(pairlens.compare(frame).report, kind, ExportOptions(table=REPORTS[kind]))


def _page(comparison_id: str, name: str) -> None:
    """The server's share of a first visit, from loading the data set on."""
    cache._opened.clear()
    app = AppTest.from_string("import app\napp.main()", default_timeout=60)
    app.query_params = {"id": comparison_id, "page": name}
    if app.run().exception:
        raise SystemExit(f"The {name} page failed")


def figures() -> Iterator[Figure]:
    for name, (n, make) in READERS.items():
        yield growth(f"reading {name}", *(partial(read_files, make(size)) for size in (n, 10 * n)))
    frames = [made_up.with_groups(_wide(n, 5), 10) for n in (10_000, 100_000)]
    for kind in REPORTS:
        yield growth(f"the {kind} report", *(partial(_report, frame, kind) for frame in frames))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PAIRLENS_STORE"] = f"sqlite:///{folder}/store.db"
        ids = [pairlens.compare(frame).store().id for frame in frames]
        for name in PAGES:
            yield growth(f"the {name} page", *(partial(_page, saved, name) for saved in ids))

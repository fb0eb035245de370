"""Reading files into a data set, against merely parsing them."""

import io
import json
from collections.abc import Iterator
from functools import partial

import ir_measures
import numpy as np
import pandas as pd

from benchmarks import made_up
from benchmarks.measuring import Figure, at_most, side_by_side
from pairlens.model.reading import Reading, Source
from pairlens.readers.read import read

Files = dict[str, bytes]

EUROPEAN = {"sep": ";", "decimal": ","}


def read_files(files: Files) -> None:
    read([Source(name, data) for name, data in files.items()], Reading())


def parse_csv(files: Files, **dialect: str) -> None:
    pd.read_csv(io.BytesIO(files["r.csv"]), **dialect)


def parse_json_lines(files: Files) -> list:
    return [json.loads(line) for line in io.StringIO(files["r.jsonl"].decode())]


def parse_trec(files: Files) -> list:
    readers = {"qrels": ir_measures.read_trec_qrels}
    return [
        list(readers.get(name, ir_measures.read_trec_run)(io.StringIO(data.decode())))
        for name, data in files.items()
    ]


def as_csv(frame: pd.DataFrame, *, index: bool = False, **dialect: str) -> Files:
    return {"r.csv": frame.to_csv(index=index, **dialect).encode()}


def wide_csv(n: int, kind: str, spelled_as: type = float, **dialect: str) -> Files:
    return as_csv(made_up.wide(n, 20, kind).astype(spelled_as), index=True, **dialect)


def with_errors(n: int) -> Files:
    frame = made_up.wide(n, 20, "continuous")
    failed = np.random.default_rng(0).random(frame.shape) < 0.01
    return as_csv(frame.mask(failed), index=True, na_rep="Error")


def with_percent_signs(n: int) -> Files:
    return as_csv((100 * made_up.wide(n, 20)).round(2).astype(str) + "%", index=True)


def with_answers(n: int) -> Files:
    frame = made_up.long(n, 5)
    return as_csv(
        frame.assign(answer='지어낸 "답", a made-up answer.\n' * 13 + frame["ndcg"].astype(str))
    )


def as_json_lines(frame: pd.DataFrame) -> Files:
    return {"r.jsonl": frame.to_json(orient="records", lines=True).encode()}


def figures() -> Iterator[Figure]:
    cases = {
        "long CSV": (lambda: as_csv(made_up.long(350_000, 10)), parse_csv),
        "long CSV in random order": (
            lambda: as_csv(made_up.long(350_000, 10).sample(frac=1)),
            parse_csv,
        ),
        "wide CSV": (lambda: wide_csv(700_000, "four decimals"), parse_csv),
        "wide CSV, pass/fail": (lambda: wide_csv(1_100_000, "pass/fail"), parse_csv),
        "wide CSV, True and False": (lambda: wide_csv(850_000, "pass/fail", bool), parse_csv),
        "wide CSV, 1 to 5": (lambda: wide_csv(2_100_000, "1 to 5", int), parse_csv),
        "wide CSV, continuous": (lambda: wide_csv(260_000, "continuous"), parse_csv),
        "wide CSV, continuous, 1% `Error`": (lambda: with_errors(260_000), parse_csv),
        "wide CSV, decimal commas": (
            lambda: wide_csv(260_000, "continuous", **EUROPEAN),
            partial(parse_csv, **EUROPEAN),
        ),
        "wide CSV, per cent signs": (lambda: with_percent_signs(700_000), parse_csv),
        "long CSV with Korean answers": (lambda: with_answers(40_000), parse_csv),
        "JSON Lines": (lambda: as_json_lines(made_up.long(135_000, 10)), parse_json_lines),
        "TREC runs, scored": (lambda: made_up.trec(1_700), parse_trec),
    }
    for name, (make, parse) in cases.items():
        files = make()
        ours, plain = side_by_side(
            files.copy, read_files, parse, runs=3 if "CSV" not in name else 7
        )
        yield at_most(
            f"Reading {sum(map(len, files.values())) / 1e6:.0f} MB of {name}, against its parse",
            ours,
            plain,
            3,
        )

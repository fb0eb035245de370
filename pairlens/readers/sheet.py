"""Turns a table of any shape into the one long form that a data set is built from."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pyarrow as pa

from pairlens.model.dataset import Floats, Ints
from pairlens.model.errors import InputError
from pairlens.model.reading import Reading, Role
from pairlens.readers import limits
from pairlens.readers import vocabulary as names
from pairlens.readers.columns import TEXT, Labels, combined, in_parallel, joint_codes, rows_by_code
from pairlens.readers.keys import Keys
from pairlens.readers.naming import metric_in_name, repeat_in_name
from pairlens.readers.roles import text_roles
from pairlens.readers.score_values import score_values
from pairlens.readers.shape import SCORE, Meaning
from pairlens.readers.tidying import data_rows


@dataclass(frozen=True)
class Scores:
    """One system's scores on one metric. `system` and `queries` index the sheet's own lists."""

    system: int
    metric: str
    queries: Ints
    repeats: Ints
    values: Floats


@dataclass(frozen=True)
class Texts:
    """A value per row of the sheet. `systems` is None where it belongs to the query alone."""

    column: str
    role: Role
    systems: Ints | None
    values: Labels


@dataclass
class Sheet:
    keys: Keys
    ids: pa.Array
    queries: Ints  # per row
    systems: list[str] = field(default_factory=list)  # [""] until a lone system is named
    scores: list[Scores] = field(default_factory=list)
    texts: list[Texts] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.keys.table.file


def sheet_of(keys: Keys, meanings: dict[str, Meaning], reading: Reading) -> Sheet:
    table = keys.table
    values = score_values(keys, reading)
    in_columns = list(dict.fromkeys(m.system for m in meanings.values() if m.system))
    query, system, metric = (_labels(keys, role) for role in (Role.QUERY, Role.SYSTEM, Role.METRIC))
    if query is None:
        query = _ids_for_unlabelled_rows(values, [] if metric else in_columns, table.file)
    keep = data_rows(keys, values, reading)
    rows = slice(None) if keep.all() else np.flatnonzero(keep)
    if not keep.any():
        raise InputError("It holds only summaries. Export a score for each query.", file=table.file)

    query = _within(query, rows)
    system = None if in_columns or system is None else _within(system, rows)
    sheet = Sheet(keys, query.names, query.codes)
    if meanings:
        sheet.systems = in_columns or (system.names.to_pylist() if system else [""])
    limits.check(len(sheet.systems), limits.MOST_SYSTEMS, "systems", table.file)
    metric = _within(metric, rows) if metric else None
    kept_values = {name: values[name][rows] for name in meanings}
    sheet.scores = list(_scores(sheet, meanings, kept_values, system, metric, _repeats(keys, rows)))
    row_systems = system.codes if system else np.zeros(len(query.codes), np.int64)
    sheet.texts = list(_texts(keys, rows, in_columns, row_systems if meanings else None))
    return sheet


def _labels(keys: Keys, role: Role) -> Labels | None:
    columns = keys.having(role)
    if role is Role.QUERY:  # whatever the order of the columns, a query has one id
        columns.sort(key=lambda name: (name in names.TURNS, name in names.IDS, name.casefold()))
    return combined([keys.labels(name) for name in columns]) if columns else None


def _within(labels: Labels, rows: Ints | slice) -> Labels:
    if isinstance(rows, slice):
        return labels
    codes = labels.codes[rows]
    used = np.bincount(codes, minlength=len(labels)) > 0
    return Labels(labels.names.filter(used), (used.cumsum() - 1)[codes])


def _ids_for_unlabelled_rows(values: dict[str, Floats], systems: list[str], file: str) -> Labels:
    """Only a wide table pairs its scores without ids, because each row holds all the systems."""
    if not systems:
        raise InputError(
            "No column names the query, so there is nothing to pair. If these are means, export "
            "a score for each query instead; otherwise say which column is the query id.",
            file=file,
            flag="--query-column",
        )
    numbers = np.arange(len(next(iter(values.values()))))
    return Labels(pa.array(numbers + 1).cast(TEXT), numbers)


def _repeats(keys: Keys, rows: Ints | slice) -> Ints:
    """A number per row that is the same for the same repeat, in whichever file it stands."""
    labels = _labels(keys, Role.REPEAT)
    in_file_name = _stable_code(repeat_in_name(keys.table.file))
    if labels is None:
        return np.broadcast_to(in_file_name, len(keys.table))[rows]
    codes = [_stable_code(name) for name in (*labels.names.to_pylist(), "")]
    return np.array(codes)[labels.codes[rows]] + (in_file_name << 20)


def _stable_code(text: str) -> int:
    return zlib.crc32(text.encode())


def _scores(
    sheet: Sheet,
    meanings: dict[str, Meaning],
    values: dict[str, Floats],
    system: Labels | None,
    metric: Labels | None,
    repeats: Ints,
) -> Iterator[Scores]:
    metric_names = metric.names.to_pylist() if metric else [_unnamed_metric(sheet)]
    cells = len(sheet.ids) * len(sheet.systems) * len(metric_names)
    limits.check(cells, limits.MOST_SCORES, "scores", sheet.file)
    splitting = [labels for labels in (system, metric) if labels]
    parts: Sequence[Ints | slice] = (
        rows_by_code(joint_codes(splitting, len(repeats))) if splitting else [slice(None)]
    )
    places = {name: place for place, name in enumerate(sheet.systems)}

    def scores_in(rows: Ints | slice) -> Iterator[Scores]:
        queries, row_repeats = sheet.queries[rows], repeats[rows]
        first = 0 if isinstance(rows, slice) else rows[0]
        row_system, row_metric = (int(by.codes[first]) if by else 0 for by in (system, metric))
        for column, meaning in meanings.items():
            column_repeat = _stable_code(meaning.repeat) << 30
            yield Scores(
                system=places[meaning.system] if meaning.system else row_system,
                metric=meaning.metric or metric_names[row_metric],
                queries=queries,
                repeats=row_repeats + column_repeat if column_repeat else row_repeats,
                values=values[column][rows],
            )

    return chain(*in_parallel(lambda rows: list(scores_in(rows)), parts, len(repeats)))


def _unnamed_metric(sheet: Sheet) -> str:
    """A file's name may say it where the file is one of several like it."""
    is_one_of_several = len(sheet.systems) == 1 or sheet.keys.has_twin
    return (is_one_of_several and metric_in_name(sheet.file)) or SCORE


def _texts(
    keys: Keys, rows: Ints | slice, in_columns: list[str], row_systems: Ints | None
) -> Iterator[Texts]:
    for name, role in text_roles(keys).items():
        values = keys.labels(name).at(rows)
        if not in_columns:
            yield Texts(name, role, row_systems, values)
        elif owned := _owner_of(name, in_columns):
            system, column = owned
            role = names.role_by_name(column) or Role.DETAIL
            yield Texts(column, role, np.full(len(values.codes), system), values)
        else:
            yield Texts(name, role, None, values)


def _owner_of(column: str, systems: list[str]) -> tuple[int, str] | None:
    """The system and the rest of a name such as bm25_answer."""
    for system in sorted(systems, key=len, reverse=True):
        for rest in (column.removeprefix(system), column.removesuffix(system)):
            bare = rest.strip(" _.-:/")
            if bare and len(bare) < len(rest) < len(column):
                return systems.index(system), bare
    return None

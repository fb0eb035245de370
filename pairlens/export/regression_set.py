"""Chosen queries as a set to run again."""

from collections import defaultdict
from collections.abc import Iterator

from pairlens.export.report import Report
from pairlens.model.dataset import Ints
from pairlens.present.query_tables import QUERIES_PER_BATCH, query_columns
from pairlens.present.table import Record


def regression_set(report: Report, positions: Ints) -> Iterator[Record]:
    comparison = report.comparison
    baseline, candidate = comparison.pair_names
    context = {"metric": comparison.metric, "baseline": baseline, "candidate": candidate}
    comments: dict[str, list[str]] = defaultdict(list)
    for review in report.reviews:
        comments[review.query] += filter(None, [review.comment])
    for batch in query_columns(comparison, positions, report.statuses).to_batches(
        QUERIES_PER_BATCH
    ):
        for record in batch.to_pylist():
            said = {"review_comments": comments.get(record["query_id"], [])} if comments else {}
            yield (
                record | {key: value for key, value in context.items() if key not in record} | said
            )

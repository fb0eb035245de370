"""The pair's effect size among its project's earlier ones. It names and links none of them."""

from pairlens.present.figures.history import history_chart
from pairlens.present.history import standing_sentence
from pairlens.sharing.history import standing
from pairlens.store.comparisons import find
from pairlens.store.database import default_database
from pairlens.ui import charts, show
from pairlens.ui.visit import Visit


def project_yardstick(visit: Visit) -> None:
    if not visit.saved.project_id or visit.unsaved:
        return
    metric, project = (
        visit.comparison.metric,
        find(default_database(), project_id=visit.saved.project_id),
    )
    found = standing(visit.comparison.pair.rank_biserial, metric, visit.saved, project)
    show.text(f"{visit.comparison.settings.candidate}: {standing_sentence(found, metric)}")
    if found.earlier:
        charts.chart(history_chart(found))

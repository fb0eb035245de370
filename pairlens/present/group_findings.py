"""What the groups say about all the systems."""

from pairlens.analysis import groups
from pairlens.analysis.comparison import Comparison
from pairlens.analysis.routing import is_a_routing_problem, routing, winners
from pairlens.model.phrases import listed
from pairlens.present.numbers import digits_for, level
from pairlens.present.statement import Statement, group_target

MOST_ORDERS = 6


def across_groups(comparison: Comparison) -> list[Statement]:
    return [s for column in comparison.group_columns for s in group_findings(comparison, column)]


def group_findings(comparison: Comparison, column: str) -> list[Statement]:
    """Only what changes the picture: another leader, or a case for routing."""
    found, target = [], {"page": "groups", "by": column}
    if leaders := groups.leader_by_weighting(comparison, column):
        text = (
            f"{leaders[0]} has the best mean over queries, but {leaders[1]} has it when each "
            f"{column} counts equally."
        )
        found.append(Statement(text, target=target))
    if is_a_routing_problem(comparison, column):
        text = (
            f"This looks like a routing problem: the queries agree little on the order of the "
            f"systems (W = {comparison.primary.friedman.kendalls_w:.2f}), and the winner changes "
            f"with {column}."
        )
        found.append(Statement(text, routing_sentence(comparison, column), target))
    return found


def order_changes(comparison: Comparison, column: str) -> list[Statement]:
    orders = groups.changed_orders(comparison, column)
    found = [
        Statement(f"In {group}, the order is {listed(order)}.", target=group_target(column, group))
        for group, order in list(orders.items())[:MOST_ORDERS]
    ]
    if len(orders) > MOST_ORDERS:
        found.append(Statement(f"It changes in {len(orders) - MOST_ORDERS:,} more."))
    return found or [Statement("The means keep their overall order in every group.")]


def routing_sentence(comparison: Comparison, column: str) -> str:
    best = set(winners(comparison, column).values())
    if len(best) == 1:
        return f"{best.pop()} has the best mean in every group, so routing has nothing to gain."
    routed, digits = routing(comparison, column), digits_for(comparison)
    ends = digits.interval(routed.gain_low, routed.gain_high)
    interval = f"{level(1 - routed.confidence)} interval {ends}"
    start = "On held-out queries, sending each group to its own best system"
    if routed.pays:
        return f"{start} gains {digits.score(routed.gain)} over the best single one ({interval})."
    return f"{start} shows no gain over the best single one ({interval})."

"""The state in which the player shows each finding, as keys of the address."""

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.clusters.result import overdensity_figure
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.outliers.result import Outliers
from phystour.outliers.result import figure_name as outliers_figure
from phystour.present.animation.scene import reach
from phystour.present.report.player_data import PlayerData
from phystour.present.sentences.finding import Finding
from phystour.relations.relation import Relations
from phystour.relations.relation import figure_name as relation_figure
from phystour.scan.result import Scan

State = dict[str, str]
_MAX_CORRELATION = 0.8


def player_state(finding: Finding, analysis: Analysis, player: PlayerData) -> State | None:
    """None if the player lacks the columns. A finding that names none opens the first tour."""
    if view := _destination(finding, analysis, player):
        return {"view": view}
    held = [name for name in finding.columns if name in analysis.dataset.columns]
    if len(held) < len(finding.columns) and (not held or finding.kind == "relation"):
        return None
    frame = _frame(finding, held, analysis, player) if held else {}
    return frame | _colour(finding, held, analysis, player)


def _destination(finding: Finding, analysis: Analysis, player: PlayerData) -> str | None:
    name = (finding.figure or "").removeprefix("view-")
    if finding.kind == "outliers":
        for position, ranking in enumerate(analysis.result("outliers", Outliers).rankings):
            if finding.figure == outliers_figure(position):
                name = f"row-{ranking.farthest[0].row}"
    return name if name in player.destinations else None


def _frame(finding: Finding, held: list[str], analysis: Analysis, player: PlayerData) -> State:
    preparation, rows, weights = analysis.preparation, analysis.sample.rows, analysis.sample.weights
    values, names = analysis.dataset.values.to_numpy()[rows], analysis.dataset.columns
    columns = moments.standardise(preparation.project(values, np.eye(len(names))), weights)
    among = [names.index(name) for name in held]
    if not held[1:] or finding.kind == "residuals":
        among = [among[0], _partner(columns, among, weights)]
        wanted = columns[:, among]
    elif finding.kind in ("relation", "constrained"):
        wanted = _edge_on(finding, held, columns[:, among], analysis)
    else:
        wanted = columns[:, among[:2]]
    # The player's axes are the columns, or else principal components, which only come near them.
    table = preparation.project(values, player.contents["toColumns"])
    used = np.arange(table.shape[1]) if preparation.reduced else [*dict.fromkeys(among)]
    frame = np.zeros((table.shape[1], 2))
    frame[used] = _fitted(table[:, used], wanted, weights)
    if np.linalg.matrix_rank(frame, 1e-6) < 2:
        return {}
    # A long tail would set the standard deviation, and flatten the rest.
    frame /= [reach(one[:, None], weights) for one in (table @ frame).T]
    frame /= np.linalg.norm(frame, axis=0).max()
    numbers = [reach(table @ frame, weights), *frame.round(8).ravel()]
    return {"at": "0", "frame": "_".join(f"{number:z.6g}" for number in numbers)}


def _partner(columns: Floats, named: list[int], weights: Floats) -> int:
    """For the first: a named column, or else the most correlated one. Never a near copy, such as
    the other end of a fit's direction."""
    alike = np.abs(moments.normalised_weights(weights) @ (columns * columns[:, named[:1]]))
    worth = alike + np.isin(np.arange(len(alike)), named)
    worth[alike > _MAX_CORRELATION], worth[named[0]] = -1, -2
    return int(np.argmax(worth))


def _edge_on(finding: Finding, held: list[str], own: Floats, analysis: Analysis) -> Floats:
    """Rows × 2: a formula's terms across, and its target up."""
    weights = analysis.sample.weights
    relations = analysis.optional("relations", Relations)
    for position, one in enumerate(relations.relations if relations else []):
        if finding.figure == relation_figure(position) and {*one.columns} <= {*held}:
            own = own[:, [held.index(name) for name in (one.target, *one.terms)]]
            if one.curve and own.shape[1] > 2:
                across = one.combination(analysis.dataset.values.iloc[analysis.sample.rows])
                return np.column_stack([across - moments.mean(across, weights), own[:, 0]])
    first, others = own[:, :1], own[:, 1:]
    across = others @ _fitted(others, first, weights) if others.shape[1] > 1 else others
    return np.column_stack([across, first])


def _fitted(table: Floats, wanted: Floats, weights: Floats) -> Floats:
    roots = np.sqrt(weights)[:, None]
    return np.asarray(np.linalg.lstsq(roots * table, roots * wanted)[0])


def _colour(finding: Finding, held: list[str], analysis: Analysis, player: PlayerData) -> State:
    if finding.kind == "clusters" and (clusters := analysis.cluster_groups):
        state = {"colour": f"groups:{len(player.contents['groupings']) - 1}"}
        for number, name in enumerate(clusters.names, 1):
            if finding.figure == overdensity_figure(number):
                state["pick"] = name
        return state
    scan = analysis.optional("scan", Scan) if finding.kind == "scan" else None
    if scan and scan.fit and {*held} <= {*scan.parameters} and scan.fit.statistic in player.columns:
        return {"colour": f"column:{scan.fit.statistic}"}
    return {}

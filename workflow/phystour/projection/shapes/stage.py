"""Tested views → the same with their shapes, and each input row's part in them."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.storage import WithTables
from phystour.core.subsample import subsample
from phystour.core.ties import spread_ties
from phystour.prepare.preparation import Preparation
from phystour.projection.search.stored import Search
from phystour.projection.shapes import combinations
from phystour.projection.shapes.description import PARTS_TABLE, Description, Edge, Part
from phystour.projection.shapes.naming import ROWS_FOR_FAINT_FEATURES, name_shape
from phystour.projection.told_apart import told_apart
from phystour.projection.views import ReportedView, Views

_MAX_SHARE_AT_ONE_VALUE = 0.05


def with_shapes(
    views: Views,
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups | None,
    searches: dict[str, Search],
    seed: int,
) -> WithTables[Views]:
    described, parts = [], pd.DataFrame(index=dataset.values.index)
    for view in views.views:
        rng = np.random.default_rng([seed, 2])
        if view.groups and groups and view.significant:
            search = searches[view.name.rpartition("-")[0]]
            view = replace(view, told_apart=told_apart(dataset, preparation, groups, search, rng))
        # A slice is no projection, and the density of a scan's points means nothing.
        is_projection = view.slice_thickness is None and dataset.kind != "scan"
        if is_projection and (view.significant or view.p_value is None):
            view, numbers = _described(view, dataset, preparation, rng)
            if numbers is not None and numbers.any():
                parts[view.name] = numbers.astype(np.int16)
        described.append(view)
    return WithTables(replace(views, views=described), {PARTS_TABLE: _by_input_row(parts, dataset)})


def _by_input_row(parts: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """With the repeats that were merged into another row's weight."""
    if parts.empty:
        parts = parts[:0]
    elif dataset.merged is not None:
        merged = dataset.merged[dataset.merged.isin(parts.index)]
        parts = pd.concat([parts, parts.loc[merged].set_axis(merged.index)]).sort_index()
    return parts.rename_axis("row").reset_index()


def _described(
    view: ReportedView, dataset: Dataset, preparation: Preparation, rng: np.random.Generator
) -> tuple[ReportedView, Ints | None]:
    transforms, values = preparation.transforms, dataset.values.to_numpy()
    basis, pair = np.array(list(view.basis.values())), []
    origin = preparation.centre @ basis
    if view.is_pair and view.best_pair:
        pair, origin = view.best_pair.axes, np.zeros(2)
        basis = np.equal.outer(transforms.columns, pair).astype(np.float64)
    used = np.flatnonzero(basis.any(axis=1))
    names = [transforms.columns[at] for at in used]
    part = subsample(values, dataset.weights, ROWS_FOR_FAINT_FEATURES, rng)
    columns = combinations.Columns(
        names, transforms.apply(values[part.rows])[:, used], part.weights
    )
    # The levels of a rounded column are no stripes.
    spread = spread_ties(columns.values, dataset.rounded(names), rng)
    fitted, size = spread @ basis[used] - origin, dataset.sampling.effective_rows
    if _piles_up(fitted) or (shape := name_shape(fitted, part.weights, rng, size)) is None:
        return view, None
    points = preparation.project(values, basis) + (preparation.centre @ basis - origin)
    numbers = shape.part_of(points)
    cuts = {name: cut for name, cut in transforms.cuts.items() if name in names}
    description = Description(
        pair,
        shape.lines,
        float(shape.found.share),
        [_part(one, numbers == one, points, dataset) for one in np.unique(numbers).tolist() if one],
        [name for name in transforms.logged if name in names],
        {name: [cut.start, cut.start + cut.period] for name, cut in cuts.items()},
        **shape.found.measures,
    )
    directions = shape.forms[:, :2] @ basis[used].T
    description = _with_sums(description, shape.found.name, columns, directions, numbers[part.rows])
    if not description.lines:
        return view, None
    if len(part.rows) < len(values):
        edges = [_on_all_rows(edge, dataset, preparation) for edge in description.edges]
        description = replace(description, edges=edges)
    return replace(view, shape=shape.found.name, description=description), numbers


def _piles_up(points: Floats) -> bool:
    """Many rows at one value, such as zeros, would outweigh any shape of the others."""
    most = max(np.unique(one, return_counts=True)[1].max() for one in points.T)
    return bool(most > _MAX_SHARE_AT_ONE_VALUE * len(points))


def _with_sums(
    found: Description, name: str, columns: combinations.Columns, directions: Floats, numbers: Ints
) -> Description:
    match name:
        case "edge":
            edges = [combinations.of_edge(columns, inward) for inward in directions]
            # Any histogram shows where a single column ends.
            joint = [len(edge.terms) > 1 for edge in edges]
            lines = list(compress(found.lines, joint))
            return replace(found, edges=list(compress(edges, joint)), lines=lines)
        case "funnel":
            return replace(found, funnel=combinations.of_funnel(columns, *directions))
        case "stripes":
            on = numbers > 0
            striped = replace(columns, values=columns.values[on], weights=columns.weights[on])
            return replace(found, stripes=combinations.of_stripes(striped, numbers[on]))
    return found


def _on_all_rows(edge: Edge, dataset: Dataset, preparation: Preparation) -> Edge:
    basis = np.array([[edge.terms.get(name, 0.0)] for name in preparation.transforms.columns])
    sums = (preparation.project(dataset.values.to_numpy(), basis) + preparation.centre @ basis)[
        :, 0
    ]
    beyond = sums < edge.limit if edge.is_lower else sums > edge.limit
    return replace(edge, beyond=float(np.average(beyond, weights=dataset.weights)))


def _part(number: int, rows: Bools, points: Floats, dataset: Dataset) -> Part:
    weights = dataset.weights[rows] + 1e-300
    repeats = 0 if dataset.merged is None else dataset.merged.isin(dataset.values.index[rows]).sum()
    part = Part(
        number,
        int(rows.sum() + repeats),
        float(weights.sum() / dataset.weights.sum()),
        moments.mean(points[rows], weights).tolist(),
        moments.standard_deviation(points[rows], weights).tolist(),
    )
    if (groups := dataset.groups) is None:
        return part
    shares = np.bincount(groups.codes[rows], weights) / weights.sum()
    return replace(part, group=groups.names[shares.argmax()], group_share=float(shares.max()))

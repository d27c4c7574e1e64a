"""`phystour.find_relations`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from phystour.core.arrays import as_floats, as_table
from phystour.core.errors import InputError
from phystour.core.names import WeightKind
from phystour.read.from_arrays import dataset_from_arrays
from phystour.relations.relation import Relation
from phystour.relations.stage import relate_columns
from phystour.relations.survey import answer
from phystour.relations.table import make_table
from phystour.settings.relations import RelationsSettings


def find_relations(
    frame: pd.DataFrame,
    weights: ArrayLike | None = None,
    seed: int = 0,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
    *,
    target: str | None = None,
    terms: Sequence[str] | None = None,
) -> list[Relation]:
    """Linear and power laws, sums of products and curves: each dependency once, exact first.

    With `target`, the one relation for that column, however weak: from all of `terms`, or from
    the best few columns when no terms are given.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"find_relations needs a pandas DataFrame, not {type(frame).__name__}.")
    names = list(map(str, frame.columns))
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"The table has several columns named '{repeated}'.")
    if target is None and terms is not None:
        raise InputError("'terms' needs a 'target' to predict from them.")
    for name, column in frame.items():
        if not np.isfinite(as_floats(column, f"Column '{name}'")).all():
            raise InputError(f"Column '{name}' has gaps or infinities; leave those rows out.")
    data = dataset_from_arrays(as_table(frame), names, weights, weight_kind, chains)
    if target is None:
        return relate_columns(data, {}, RelationsSettings(), seed).relations
    table = make_table(names, data.values.to_numpy(), data.sampling, {}, seed)
    given = [terms] if isinstance(terms, str) else [] if terms is None else terms
    return [answer(table, str(target), list(map(str, given)))]

"""Linear and power laws with few terms: a beam search over subsets (Miller, 2002)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations.candidate import MIN_UNEXPLAINED, SHORT, STRONG_R2, Candidate
from phystour.relations.relation import Form
from phystour.relations.residual import is_plain_noise
from phystour.relations.table import Table, fold_products, held_out_variance

_RIDGE = 1e-14
# A column with less variance left adds only rounding noise to the terms before it.
_DEPENDENT = 1e-7
_EXACT_IN_BULK = 1e-3
_BEAM_CELLS, _NARROWEST_BEAM, _WIDEST_BEAM = 800, 3, 24
_BLOCK = 128
# Outside this range a power law is an exponential or a logarithm in disguise.
_LARGEST_EXPONENT = (0.005, 200.0)


def assess(table: Table, target: int, form: Form, columns: Sequence[int]) -> Candidate | None:
    """None when the form does not apply to these columns."""
    space, terms = table.spaces.get(form), sorted(columns)
    if space is None or not (space.targets[target] and space.terms[terms].all()):
        return None
    used = np.array([*terms, -1, target])
    products = space.products[:, used[:, None], used]
    ridge, total = _RIDGE * np.eye(len(used) - 1), products.sum(axis=0)
    coefficients = np.linalg.solve(total[:-1, :-1] + ridge, total[:-1, -1])[:-1]
    if form == "power":
        largest = np.abs(coefficients * space.spread[target] / space.spread[terms]).max()
        if not _LARGEST_EXPONENT[0] <= largest <= _LARGEST_EXPONENT[1]:
            return None
    unexplained = max(held_out_variance(products, ridge), MIN_UNEXPLAINED**2) ** 0.5
    cost = np.log(unexplained) + space.cost_offset[target]
    law = Candidate(target, form, tuple(terms), unexplained, float(cost), coefficients)
    if law.exact:
        x, y = table.standard(law, table.curve_rows)
        weak = is_weak_in_bulk(y, y - x @ coefficients, table.curve_shares)
        law = replace(law, weak_in_bulk=weak)
    if len(terms) > SHORT and law.r2 >= STRONG_R2 and not law.exact:
        x, y = table.standard(law, table.curve_rows)
        size = min(table.size, len(y))
        noise = is_plain_noise(y - x @ coefficients, x, table.curve_shares, size)
        law = replace(law, leaves_noise=noise)
    return law


def is_weak_in_bulk(y: Floats, residual: Floats, shares: Floats) -> bool:
    spread, scatter = (
        np.ptp(moments.quantiles(one, shares, [0.25, 0.75])) for one in (y, residual)
    )
    return bool(0 < _EXACT_IN_BULK * spread < scatter)


def best_subsets(
    table: Table, target: int, form: Form, allowed: Bools, longest: int
) -> Iterator[list[tuple[int, ...]]]:
    """For 1, 2, … `longest` terms, the subsets that fit best, in order."""
    space = table.spaces[form]
    usable = allowed & space.terms
    usable[target] = False
    columns = np.flatnonzero(usable)
    if space.targets[target] and len(columns):
        for subsets, _ in beam_of_subsets(space.correlation, target, columns, longest):
            yield subsets


def beam_of_subsets(
    correlation: Floats, target: int, columns: Ints, longest: int
) -> Iterator[tuple[list[tuple[int, ...]], float]]:
    """With the share of the target's variance that the best of them leaves."""
    width = int(np.clip(_BEAM_CELLS // len(columns), _NARROWEST_BEAM, _WIDEST_BEAM))
    # Per subset, what it leaves of the target's variance, of each column's, and of their products.
    subsets: list[tuple[int, ...]] = [()]
    left, variances = np.ones(1), np.ones((1, len(columns)))
    products = correlation[target, columns][None]
    factors = np.empty((1, 0, len(columns)))
    for size in range(1, longest + 1):
        after = left[:, None] - products**2 / np.maximum(variances, _DEPENDENT)
        # Exact laws tie at the floor, and the stable sort then prefers earlier columns.
        after = np.where(variances > _DEPENDENT, np.maximum(after, MIN_UNEXPLAINED**2), np.inf)
        grown: dict[tuple[int, ...], tuple[int, int]] = {}
        for cell in _least(after.ravel(), width * size):
            parent, new = divmod(cell, len(columns))
            if len(grown) < width and after[parent, new] < np.inf:
                subset = tuple(sorted((*subsets[parent], int(columns[new]))))
                grown.setdefault(subset, (parent, new))
        if not grown:
            return
        subsets = list(grown)
        parents, added = np.array(list(grown.values())).T
        yield subsets, float(after[parents[0], added[0]])
        norm = np.sqrt(variances[parents, added])[:, None]
        overlap = np.einsum("bk,bkc->bc", factors[parents, :, added], factors[parents])
        factor = (correlation[columns[added]][:, columns] - overlap) / norm
        left, variances = after[parents, added], variances[parents] - factor**2
        products = products[parents] - factor * products[parents, added][:, None] / norm
        factors = np.concatenate([factors[parents], factor[:, None]], axis=1)


def _least(numbers: Floats, count: int) -> list[int]:
    """The positions of the least few, in order; of equal ones, the first."""
    count = min(count, len(numbers))
    few = np.flatnonzero(numbers <= np.partition(numbers, count - 1)[count - 1])
    return few[np.argsort(numbers[few], kind="stable")][:count].tolist()


def exponential_laws(table: Table) -> Iterator[Candidate]:
    """Exact laws between a column and the logarithm of another, such as magnitude and flux."""
    linear, logs = table.spaces["linear"], table.spaces.get("power")
    if logs is None:
        return
    targets = np.flatnonzero(logs.targets)
    correlation = (logs.standard[:, targets].T * table.shares) @ linear.standard
    for row, column in np.argwhere(np.abs(correlation) > 1 - _DEPENDENT).tolist():
        target = int(targets[row])
        # Over a narrow range, a column and its copies are linear in its logarithm too.
        if abs(linear.correlation[target, column]) > 1 - _DEPENDENT:
            continue
        x, y = linear.standard[:, column], logs.standard[:, target]
        products = fold_products(
            np.column_stack([x, np.ones(len(x)), y]), table.shares, table.folds
        )
        unexplained = (
            max(held_out_variance(products, _RIDGE * np.eye(2)), MIN_UNEXPLAINED**2) ** 0.5
        )
        cost = float(np.log(unexplained) + logs.cost_offset[target])
        slope = correlation[row, [column]]
        law = Candidate(target, "power", (column,), unexplained, cost, slope, exponential=True)
        if law.exact:
            yield law


def long_exact_laws(table: Table, form: Form, allowed: Bools) -> Iterator[Candidate]:
    """Each column that earlier ones determine, however many it takes: a Cholesky factorisation
    meets it as a vanishing pivot."""
    space = table.spaces[form]
    columns = np.flatnonzero(allowed & space.targets)
    # Columns that cannot be terms go last.
    columns = columns[np.argsort(~space.terms[columns], kind="stable")]
    basis: list[int] = []
    inverse_factor = np.zeros((len(columns), len(columns)))
    for block in np.array_split(columns, len(columns) // _BLOCK + 1):
        # The basis so far is met in one matrix product, and only its new rows column by column.
        start = len(basis)
        old = inverse_factor[:start, :start]
        along_old = space.correlation[block][:, basis] @ old.T
        for column, along, first in zip(block.tolist(), along_old, along_old @ old, strict=True):
            known = inverse_factor[: len(basis), : len(basis)]
            along_new = known[start:] @ space.correlation[column, basis]
            left = float(1 - along @ along - along_new @ along_new)
            coefficients = along_new @ known[start:]
            coefficients[:start] += first
            if left <= _DEPENDENT:
                terms = _needed(basis, coefficients, np.square(known).sum(axis=0), left)
                if terms and (law := assess(table, column, form, terms)) and law.exact:
                    yield law
            # With as many terms as rows, anything fits.
            elif space.terms[column] and len(basis) < table.distinct_rows // 2:
                row = np.append(-coefficients, 1) / left**0.5
                inverse_factor[len(basis), : len(row)] = row
                basis.append(column)


def _needed(basis: list[int], coefficients: Floats, precisions: Floats, left: float) -> list[int]:
    """The terms without which the residual would grow by more than rounding noise."""
    growth = coefficients**2 / precisions
    return np.array(basis)[growth > max(left, MIN_UNEXPLAINED**2)].tolist()


def best_explained(table: Table, form: Form, allowed: Bools, min_r2: float) -> list[int]:
    """The columns that all the others together predict this well, best first."""
    space = table.spaces[form]
    columns = np.flatnonzero(allowed & space.targets)
    correlation = space.correlation[np.ix_(columns, columns)]
    left = 1 / np.diag(np.linalg.inv(correlation + _DEPENDENT * np.eye(len(columns))))
    order = np.argsort(left, kind="stable")
    return columns[order[left[order] <= 1 - min_r2]].tolist()

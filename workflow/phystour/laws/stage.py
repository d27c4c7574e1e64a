"""Dataset → the scaling laws of a catalogue, and those that were asked for."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from phystour.core.dataset import Dataset
from phystour.core.errors import InputError, unknown_name
from phystour.core.progress import progress
from phystour.core.wording import listed
from phystour.laws.fit import REJECTION, Plane, Points, fit_plane, within
from phystour.laws.formula import written
from phystour.laws.points import Shape, points_of
from phystour.laws.result import Law, Laws
from phystour.laws.search import EXACT, MIN_VALUES, Search
from phystour.settings.relations import Question, RelationsSettings

_MAX_FITS = 25
_PRECISION = 1e-7
_MAX_BAD_SHARE = 0.25
# In standard errors, of each slope and of the rank correlation.
_MIN_SIGNIFICANCE = 5.0
# However much of the scatter the errors explain.
_MIN_R2 = 0.5
# Of the residual variance. A trend from which a parabola takes more is no law.
_MAX_SHARE_OF_A_BEND = 0.2
_MIN_CORRELATION_IN_A_HALF = 0.2
_MAX_DENOMINATOR, _MAX_ERROR_OF_A_FRACTION, _CLOSE = 4, 0.02, 0.005


def find_laws(dataset: Dataset, settings: RelationsSettings, seed: int) -> Laws:
    is_catalogue = dataset.kind == "catalogue"
    laws = [_asked(dataset, one, seed) for one in settings.ask if one.is_for_a_law(is_catalogue)]
    if is_catalogue and settings.most:
        progress("Looking for scaling laws")
        laws += _found(dataset, settings, seed, [{*law.columns} for law in laws])
    return Laws([], laws)


def _asked(dataset: Dataset, question: Question, seed: int) -> Law:
    columns, label = (question.target, *question.terms), question.offsets
    numeric = [*dataset.measured_columns, *dataset.labels.select_dtypes("number")]
    for name in columns:
        if name not in numeric:
            raise unknown_name("column in 'relations.ask'", name, numeric)
    if label and label not in (known := [*dataset.labels, *dataset.measured_columns]):
        raise unknown_name("label in 'relations.ask'", label, known)
    search = Search(dataset, list(columns), [label] if label else [], seed)
    shape = search.with_logarithms(Shape(columns, (), label))
    points, rows, levels = points_of(dataset, shape)
    if len(rows) < 2 * (len(columns) + len(levels)) or not _varies(points):
        raise InputError(
            f"'relations.ask' cannot fit {listed(columns)}: too few rows differ in all of them"
            + (f" within each value of '{label}'." if label else ".")
        )
    return replace(_law(dataset, shape, points, rows, levels)[0], asked=True)


def _varies(points: Points) -> bool:
    return bool(within(points.values, points.groups).any(axis=0).all())


def _found(
    dataset: Dataset, settings: RelationsSettings, seed: int, told: list[set[str]]
) -> list[Law]:
    """No two laws share two columns: the looser would only repeat the tighter."""
    names = [name for name in dataset.measured_columns if not dataset.metadata_of(name).period]
    order = {name: at for at, name in enumerate(dataset.account.header)}
    names.sort(key=lambda name: order.get(name, len(order)))
    if len(names) < 2:
        return []
    roles = dataset.account.roles
    labels = [name for name in dataset.labels if roles.get(name) == "label" and name not in names]
    labels += [name for name in dataset.columns if dataset.values[name].nunique() < MIN_VALUES]
    laws: list[Law] = []
    fits = 0
    for candidate in Search(dataset, names, labels, seed).candidates():
        columns = {*candidate.shape.columns}
        if any(len(columns & other) > 1 for other in told):
            continue
        # An exact formula among coordinates is for the search for relations to state.
        if candidate.unexplained < EXACT and columns <= {*dataset.columns}:
            told.append(columns)
            continue
        points, rows, levels = points_of(dataset, candidate.shape)
        law, plane = _law(dataset, candidate.shape, points, rows, levels)
        if _holds(law, plane, points, settings.min_r2):
            laws.append(law)
            told.append(columns)
        if len(laws) == settings.most or (fits := fits + 1) == _MAX_FITS:
            break
    return laws


def _law(
    dataset: Dataset, shape: Shape, points: Points, rows: pd.Index, levels: list[str]
) -> tuple[Law, Plane]:
    target, *terms = shape.columns
    with_errors = [x for at, x in enumerate(shape.columns) if points.covariances[:, at, at].any()]
    in_dex = all(map(shape.in_dex, shape.columns))
    # "Across the plane" means something only if all axes have one unit.
    orthogonal = in_dex and len(with_errors) == len(shape.columns)
    plane = fit_plane(points, orthogonal)
    count, errors = len(terms), np.sqrt(np.abs(np.diag(plane.covariance)))
    # Even an exact law is fitted to only so many digits.
    least = _PRECISION * float(points.values[:, 0].std())
    errors[:count] = np.maximum(errors[:count], least / points.values[:, 1:].std(axis=0))
    good = np.abs(plane.pulls) < REJECTION
    weights = points.weights * good
    scatter = float(np.sqrt(np.average(plane.residuals**2, weights=weights)))
    level = float(plane.offsets.mean())
    level_error = max(float(np.sqrt(abs(plane.covariance[count:, count:].mean()))), least)
    is_power = {*shape.columns} <= {*shape.logarithms}
    fractions = map(_fraction, plane.slopes, errors) if in_dex else []
    law = Law(
        target=target,
        form="power" if is_power else "logarithmic" if shape.logarithms else "linear",
        terms=dict(zip(terms, plane.slopes.tolist(), strict=True)),
        constant=10**level if is_power else level,
        errors=dict(zip(terms, errors[:count].tolist(), strict=True)),
        r2=1 - scatter**2 / float(np.cov(points.values[:, 0], aweights=weights, ddof=0)),
        scatter=scatter,
        exact=False,
        level=level,
        pivots=dict.fromkeys(terms, float(is_power)),
        intrinsic_scatter=plane.scatter,
        logarithms=list(shape.logarithms),
        constant_error=float(10**level * np.log(10) * level_error) if is_power else level_error,
        orthogonal=orthogonal,
        with_errors=with_errors,
        terms_if_not_orthogonal=fit_plane(points, False).slopes.tolist() if orthogonal else [],
        fractions={name: one for name, one in zip(terms, fractions, strict=False) if one},
        offsets_by=shape.label,
        offsets=dict(zip(levels, plane.offsets.tolist(), strict=False)),
        offset_errors=dict(zip(levels, errors[count:].tolist(), strict=False)),
        rows=len(rows),
        bad_rows=rows[np.argsort(-np.abs(plane.pulls))[: (~good).sum()]].tolist(),
    )
    numeric = {*dataset.measured_columns, *dataset.labels.select_dtypes(["number", "bool"])}
    return written(law, shape.label in numeric), plane


def _fraction(exponent: float, error: float) -> str | None:
    nearest = Fraction(exponent).limit_denominator(_MAX_DENOMINATOR)
    is_close = abs(exponent - nearest) < max(2 * error, _CLOSE)
    return str(nearest) if nearest and is_close and error < _MAX_ERROR_OF_A_FRACTION else None


def _holds(law: Law, plane: Plane, points: Points, min_r2: float) -> bool:
    good = np.abs(plane.pulls) < REJECTION
    # Beside a very tight law, a row can be left out and still follow it well enough.
    is_far = plane.residuals**2 > (1 - min_r2) * points.values[good, 0].var()
    if (is_far & ~good).mean() > _MAX_BAD_SHARE or not law.r2 > _MIN_R2:
        return False
    if any(not abs(term) > _MIN_SIGNIFICANCE * law.errors[x] for x, term in law.terms.items()):
        return False
    # What the errors explain is no fault of the law.
    intrinsic_share = (1 - law.r2) * (plane.scatter / law.scatter) ** 2 if law.scatter else 0
    if law.r2 < min_r2 and not (
        law.target in law.with_errors and intrinsic_share < 2 * (1 - min_r2)
    ):
        return False
    values = within(points.values[good], points.groups[good])
    target, fit = values[:, 0], values[:, 1:] @ plane.slopes
    # A line joins any two clumps, so each half must show the trend by itself.
    halves = np.array_split(np.argsort(fit), 2)
    ranks = pd.DataFrame({"target": target, "fit": fit}).rank()
    trends = [ranks.iloc[half].corr().to_numpy()[0, 1] for half in halves]
    if not all(trend > _MIN_CORRELATION_IN_A_HALF for trend in trends):
        return False
    # A search of many columns needs more than a few rows that line up.
    agreement = min(ranks.corr().to_numpy()[0, 1], 1 - 1e-12)
    if np.arctanh(agreement) * np.sqrt(max(len(fit) - 3 - len(law.offsets), 0)) < _MIN_SIGNIFICANCE:
        return False
    powers = np.vander(fit / fit.std(), 3)
    bent, straight = (
        np.var(target - design @ np.linalg.lstsq(design, target)[0])
        for design in (powers, powers[:, 1:])
    )
    return bool(straight - bent <= max(_MAX_SHARE_OF_A_BEND, 10 / len(fit)) * straight)

"""The errors of derived columns."""

import ast
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.dataset import UNLISTED
from phystour.core.measurement import ErrorCorrelation, correlation_of_errors, standard_error
from phystour.core.wording import free_name
from phystour.read.columns import formulas
from phystour.read.columns.guesses import Guess
from phystour.read.columns.roles import Roles
from phystour.read.table import Columns, is_numeric, numbers
from phystour.settings.syntax import parse

_STEP = 1e-3
"""Of a numerical derivative, in units of the error."""

_Shifts = dict[str, Floats]
"""Measured column → how far one standard error of it moves a quantity."""


def with_propagated_errors(columns: Columns, roles: Roles, derive: dict[str, str]) -> Roles:
    """To first order, for formulas whose every input has errors. The errors, and the correlations
    that shared inputs cause, are added to `columns`."""
    spread = _Propagation(columns, roles)
    shifts: dict[str, _Shifts] = {}
    for name, formula in derive.items():
        is_wanted = name not in roles.errors and roles.found[name].role == "coordinate"
        if is_wanted and (found := spread.shifts(formula, shifts)):
            shifts[name] = found
    shown = [name for name in shifts if roles.of[name].reason != UNLISTED]
    if not (derived := [name for name in shown if name not in roles.dropped]):
        return roles
    errors, correlations, added = dict(roles.errors), list(roles.correlations), {}

    def add(name: str, values: Floats, reason: str) -> str:
        name = free_name(name, columns)
        columns[name], added[name] = pd.Series(values), Guess("error", reason)
        return name

    every = {name: shifts[name] for name in derived}
    every |= {
        name: {name: spread.error(name)} for name in roles.errors if name not in roles.dropped
    }
    with np.errstate(all="ignore"):
        sizes = {name: np.sqrt(spread.covariance(one, one)) for name, one in every.items()}
        for name in derived:
            errors[name] = [add(f"{name}_err", sizes[name], f"the propagated error of {name}")]
        for first, second in combinations(every, 2):
            if first in shifts and np.any(shared := spread.covariance(every[first], every[second])):
                reason = f"the correlation of the errors of {first} and {second}"
                column = add(
                    f"{first}_{second}_corr", shared / sizes[first] / sizes[second], reason
                )
                correlations.append(ErrorCorrelation(first, second, column))
    return replace(
        roles,
        of=roles.of | added,
        found=roles.found | added,
        errors=errors,
        correlations=correlations,
    )


@dataclass(frozen=True)
class _Propagation:
    columns: Columns
    roles: Roles

    def error(self, name: str) -> Floats:
        return standard_error(self.roles.errors[name], self._numbers, len(self.columns[name]))

    def shifts(self, formula: str, earlier: dict[str, _Shifts]) -> _Shifts:
        parsed = parse(formula)
        inputs = [name for name in dict.fromkeys(parsed.names.values()) if name in self.columns]
        known = all(name in earlier or name in self.roles.errors for name in inputs)
        if not inputs or not known or not _is_smooth(parsed.tree):
            return {}
        own = {name: earlier.get(name) or {name: self.error(name)} for name in inputs}
        found = {}
        for source in dict.fromkeys(source for one in own.values() for source in one):
            above, below = (self._moved(formula, own, source, step) for step in (_STEP, -_STEP))
            if not is_numeric(above):
                return {}
            found[source] = (numbers(above) - numbers(below)) / (2 * _STEP)
        return found

    def covariance(self, first: _Shifts, second: _Shifts) -> Floats:
        total: Floats = sum((first[n] * second[n] for n in first if n in second), np.zeros(1))
        for one in self.roles.correlations:
            for a, b in ((one.first, one.second), (one.second, one.first)):
                if a in first and b in second:
                    values = self._numbers(one.column)
                    given = correlation_of_errors(one, values, self.error(a), self.error(b))
                    total = total + first[a] * second[b] * given
        return total

    def _moved(self, formula: str, own: dict[str, _Shifts], source: str, step: float) -> pd.Series:
        moved = {n: self._numbers(n) + step * one.get(source, 0.0) for n, one in own.items()}
        return formulas.evaluate(formula, {name: pd.Series(one) for name, one in moved.items()})

    def _numbers(self, name: str) -> Floats:
        return numbers(self.columns[name])


def _is_smooth(tree: ast.expr) -> bool:
    """A derivative says nothing of a step, or of the least value among all rows."""
    steps = ("min", "max", "floor", "ceil", "sign", "isfinite", "isnan")
    return not any(
        isinstance(node, ast.Compare | ast.FloorDiv)
        or (isinstance(node, ast.Call) and getattr(node.func, "id", "") in steps)
        for node in ast.walk(tree)
    )

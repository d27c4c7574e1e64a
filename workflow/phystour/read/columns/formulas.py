"""Evaluates the formulas of `derive`, `where` and `group` on columns."""

import ast
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from phystour.core.arrays import Bools
from phystour.core.errors import InputError, unknown_name
from phystour.read.table import is_numeric, numbers
from phystour.settings.syntax import CONSTANTS, Formula, parse

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power},
    **{ast.UAdd: np.positive, ast.USub: np.negative},
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt},
    **{ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}


def evaluate(text: str, columns: Mapping[str, pd.Series]) -> pd.Series:
    formula = parse(text)
    rows = len(next(iter(columns.values())))
    try:
        with np.errstate(all="ignore"):
            result = _Evaluator(formula, columns, rows).value(formula.tree)
    except (TypeError, OverflowError, RecursionError) as error:
        raise InputError(f"Cannot evaluate '{text}': {error}.") from None
    return pd.Series(result, index=range(rows))


def condition(text: str, columns: Mapping[str, pd.Series]) -> Bools:
    """False where a value that the condition needs is missing."""
    result = evaluate(text, columns)
    if result.dtype.kind != "b":
        raise InputError(f"'{text}' is no condition. Compare it with something, as in 'x > 0'.")
    return result.to_numpy(dtype=bool, na_value=False)


class _Evaluator:
    """Truth values are pandas' nullable booleans, so `not x > 0` is not true of a gap."""

    def __init__(self, formula: Formula, columns: Mapping[str, pd.Series], rows: int) -> None:
        self.formula, self.columns, self.rows = formula, columns, rows

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(placeholder):
                return self._column(self.formula.names.get(placeholder, placeholder))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self._truth(operand)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.UnaryOp(sign, operand):
                return _ARITHMETIC[type(sign)](self._number(operand))
            case ast.BinOp(left, sign, right):
                return _ARITHMETIC[type(sign)](self._number(left), self._number(right))
            case ast.BoolOp(word, operands):
                join = operator.and_ if isinstance(word, ast.And) else operator.or_
                return reduce(join, map(self._truth, operands))
            case ast.Compare(left, signs, rest):
                pairs = zip(signs, pairwise([left, *rest]), strict=True)
                return reduce(operator.and_, (self._compare(sign, *pair) for sign, pair in pairs))
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, arguments)
        raise TypeError("a list belongs after 'in'")

    def _column(self, name: str) -> Any:
        if name in self.columns:
            return self.columns[name]
        if name in CONSTANTS:
            return CONSTANTS[name]
        raise unknown_name("column", name, self.columns)

    def _number(self, node: ast.expr) -> Any:
        value = self.value(node)
        if _is_text(value):
            raise TypeError("it does arithmetic on text")
        return numbers(value) if isinstance(value, pd.Series) else np.asarray(value, np.float64)

    def _series(self, value: Any) -> pd.Series:
        scalar = value.item() if isinstance(value, np.ndarray) and not value.ndim else value
        return pd.Series(scalar, index=range(self.rows))

    def _truth(self, node: ast.expr) -> pd.Series:
        value = self._series(self.value(node))
        if value.dtype.kind != "b":
            raise TypeError("'and', 'or', 'not' and 'where' take conditions, such as x > 0")
        return value.astype("boolean")

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> pd.Series:
        if isinstance(sign, ast.In | ast.NotIn):
            if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
                raise TypeError("'in' takes a list, such as [1, 2]")
            found = reduce(operator.or_, (self._compare(ast.Eq(), left, one) for one in right.elts))
            return found if isinstance(sign, ast.In) else ~found
        first, second = self._series(self.value(left)), self._series(self.value(right))
        if _is_text(first) != _is_text(second):
            raise TypeError("it compares text with a number")
        compared = _COMPARISONS[type(sign)](first, second).astype("boolean")
        return compared.mask(first.isna() | second.isna())

    def _call(self, function: str, arguments: list[ast.expr]) -> Any:
        if function == "where":
            test, if_true, if_false = self._truth(arguments[0]), *map(self.value, arguments[1:])
            chosen = self._series(if_true).where(test.fillna(False), self._series(if_false))
            if chosen.dtype == object:
                raise TypeError("'where' mixes text with numbers")
            return chosen.mask(test.isna())
        values = [self._number(argument) for argument in arguments]
        if function in ("min", "max") and len(values) == 1:
            finite = values[0][np.isfinite(values[0])]
            return getattr(np, function)(finite) if finite.size else np.nan
        spelling = {"min": "minimum", "max": "maximum", "ln": "log"}.get(function, function)
        return getattr(np, spelling)(*values)


def _is_text(value: Any) -> bool:
    if isinstance(value, pd.Series):
        return not is_numeric(value) and value.dtype.kind != "b"
    return isinstance(value, str)

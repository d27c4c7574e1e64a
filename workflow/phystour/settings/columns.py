"""What each column is, and what is known about it."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from phystour.settings.base import Settings

Role = Literal[
    "coordinate",
    "derived",
    "nuisance",
    "observable",
    "error",
    "bookkeeping",
    "statistic",
    "identifier",
    "label",
]

_MULTIPLE_OF_PI = re.compile(r"([-+]?)([\d.]*)\*?(?:pi|π)(?:/([1-9][\d.]*))?")


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | int) else given


def _as_codes(given: Any) -> Any:
    if given is None or isinstance(given, bool):
        return given is not False
    codes = given if isinstance(given, list | tuple) else [given]
    try:
        # An infinite value is a gap anyway.
        return [code for code in map(float, codes) if math.isfinite(code)]
    except (TypeError, ValueError, OverflowError):
        raise ValueError("Give a list of numbers, such as [-999], or false.") from None


def _as_number(given: Any) -> Any:
    if isinstance(given, str) and (match := _MULTIPLE_OF_PI.fullmatch(given.replace(" ", ""))):
        return float(match[1] + (match[2] or "1")) * math.pi / float(match[3] or 1)
    return given


def _as_limit(given: Any) -> Any:
    unbounded = str(given).lower().lstrip("+-.") in ("inf", "none")
    return None if unbounded else _as_number(given)


def _as_bounds(given: Any) -> Any:
    if isinstance(given, dict) and given.keys() <= {"min", "max", "lower", "upper"}:
        given = given.get("min", given.get("lower")), given.get("max", given.get("upper"))
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("Bounds are [lower, upper], with null for an open end.")
    return tuple(map(_as_limit, given))


def _in_order(bounds: tuple[float | None, float | None]) -> tuple[float | None, float | None]:
    lower, upper = bounds
    if lower is not None and upper is not None and lower >= upper:
        raise ValueError(f"The lower bound, {lower:g}, must be below the upper, {upper:g}.")
    return bounds


def _as_period(given: Any) -> Any:
    if isinstance(given, list | tuple) and len(given) == 2 and None not in given:
        return float(_as_number(given[1])) - float(_as_number(given[0]))
    return None if given is True else _as_number(given)


def _as_periods(given: Any) -> Any:
    listed = _as_list(given)
    return dict.fromkeys(map(str, listed)) if isinstance(listed, list) else given


def _whole_latex(text: str) -> str:
    if "$" in text and not text.replace("\xa0", " ").isprintable():
        raise ValueError(
            f"{text!r} has lost a backslash: between double quotes, \\t in \\tau is a tab. "
            "Use single quotes in YAML, or a raw string in Python."
        )
    return text


Names = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=str | list[str])]
_Shown = Annotated[str, AfterValidator(_whole_latex)]
_Codes = Annotated[
    StrictBool | list[float],
    BeforeValidator(_as_codes, json_schema_input_type=bool | float | list[float | str]),
]
_Error = Annotated[float, Field(gt=0, allow_inf_nan=False)] | str
_Errors = Annotated[
    list[Annotated[_Error, Field(union_mode="left_to_right")]],
    Field(min_length=1, max_length=2),
    BeforeValidator(
        lambda given: given if isinstance(given, list | tuple) else [given],
        json_schema_input_type=_Error | list[_Error],
    ),
]
_Limit = float | str | None
_Bounds = Annotated[
    tuple[float | None, float | None],
    BeforeValidator(_as_bounds, json_schema_input_type=list[_Limit] | dict[str, _Limit]),
    AfterValidator(_in_order),
]
_Period = Annotated[Annotated[float, Field(gt=0)] | None, BeforeValidator(_as_period)]
_Periods = Annotated[
    dict[str, _Period],
    BeforeValidator(
        _as_periods, json_schema_input_type=list[str] | dict[str, _Limit | list[float | str]]
    ),
]


class ColumnSettings(Settings):
    """Wherever columns are named, `X*` and `X?` are patterns and `X1:X56` is a range."""

    use: Names | None = None
    """The coordinates, in this order; other columns stay as labels. Default: by their roles."""
    drop: Names = Field(default_factory=list)
    """Columns to keep out of every result."""
    missing: _Codes = True
    """The numbers that mean "no value" in a column of measurements, such as `[-999]`; `false`
    takes every number as it is. Default: conventional codes that stand apart in their column.
    Unless it is `false`, values that a column `l_x` or `xlim` flags as limits are gaps too."""
    log: Names = Field(default_factory=list)
    """Columns to analyse as natural logarithms. Rows with a zero, a negative value or a rounding
    residue such as 1e-15 are left out."""
    periodic: _Periods = Field(default_factory=dict)
    """Column → period, such as `360`, `2pi` or `[-pi, pi]`. A plain list means full turns."""
    bounds: dict[str, _Bounds] = Field(default_factory=dict)
    """Column → `[lower, upper]`, with `null` for an open end. Rows outside are left out."""
    names: list[str] | dict[str, str] | None = None
    """A name for every field, in place of the header; or old name → new name."""
    labels: Names | dict[str, _Shown] = Field(default_factory=list)
    """A list of columns that describe rows and are no coordinates; or column → the name to show
    in figures, with LaTeX between dollar signs."""
    units: dict[str, _Shown] = Field(default_factory=dict)
    """Column → the unit to show in figures."""
    roles: dict[str, Role] = Field(default_factory=dict)
    """Column → its role, in place of the one found, such as `{"DES_*": nuisance, S8: derived}`.
    Both of those stay coordinates, as does a scan's `observable`. An `identifier` names rows in the
    report."""
    errors: dict[str, _Errors] = Field(default_factory=dict)
    """Column → its standard error: a column, a constant, or `[lower, upper]`, such as
    `{x: dx, O1: 0.1}`. Default: columns named like `x_err` or `e_x`."""

    @property
    def display_names(self) -> dict[str, str]:
        return self.labels if isinstance(self.labels, dict) else {}

    @property
    def label_columns(self) -> list[str]:
        return self.labels if isinstance(self.labels, list) else []

    def mentioned_columns(self) -> list[str]:
        return [
            *(self.names.values() if isinstance(self.names, dict) else ()),
            *(self.use or ()),
            *(*self.drop, *self.log, *self.periodic, *self.bounds),
            *(*self.labels, *self.units, *self.roles, *self.errors),
            *(part for parts in self.errors.values() for part in parts if isinstance(part, str)),
        ]

"""Numbers that stand for "no value", such as -999, become gaps before anything is computed.

A number is taken for such a code when it has a conventional form and the column's other values
cannot account for it: it lies apart from them, or it recurs far more often than its neighbours.
"""

import re
from enum import Enum, auto

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, Ints
from phystour.core.wording import listed
from phystour.read.columns.guesses import BY_ROLE, guess_roles, is_whole
from phystour.read.columns.selection import expand, expand_keys
from phystour.read.table import Table, is_numeric, numbers
from phystour.settings.reading import ReadSettings
from phystour.settings.syntax import parse

_SCREENED_ROWS = 5000
_TAIL_VALUES = 10
"""How many distinct values make up a column's tail, or a number's neighbours on each side."""
_MIN_CONTINUOUS_VALUES = 2 * _TAIL_VALUES
_MIN_SPIKE_RATIO = 5
# How far beyond the other values is far, in units of their range.
_FAR, _FAR_IF_DISCRETE = 2, 10

_NINES = re.compile(r"9+(\.9+)?(e\+\d+)?")
_POWER_OF_TEN = re.compile(r"1\.0*e\+\d+")
# The largest floats, half the largest single, netCDF's fill value and HEALPix's UNSEEN.
_FILL_VALUE = re.compile(r"\d\.\d+e\+30[78]|(3\.40|1\.70)\d+e\+38|9\.9692\d+e\+36|1\.63750+e\+30")
# 888, 88.88, 998, 9990 and 1e6.
_HOMEMADE = re.compile(r"([1-9])\1(\.?\1)+|99+\d(\.\d\d?)?|10{6,}|1e\+\d+")
_INTEGER_LIMITS = {2.0**bits - less for bits in (15, 16, 31, 32, 63) for less in (0, 1)}


class _Form(Enum):
    CLEAR = auto()
    """-999, 99.99, 1e30 or the limit of a type: hardly ever measured."""
    SHORT = auto()
    """-9 or 9.99."""
    ROUND = auto()
    """-1, -10 or -100."""


def mask_missing_codes(table: Table, settings: ReadSettings) -> None:
    """In place, in the columns of measurements; never in a weight, statistic or label."""
    given = settings.columns.missing
    if not given:
        return
    found = {
        name: codes
        for name, column in table.columns.items()
        if is_numeric(column)
        and (codes := find_codes(numbers(column)) if given is True else _present(column, given))
    }
    described = []
    for name in _measurements(table, settings, list(found)) if found else ():
        gaps = np.isin(numbers(table.columns[name]), found[name])
        table.columns[name] = table.columns[name].mask(gaps)
        typed = " or ".join(f"{code:.15g}" for code in map(_as_typed, found[name]))
        described.append(f"{typed} in {name} ({gaps.sum():,})")
    if described:
        advice = " 'columns.missing' gives other codes, or false for none." * (given is True)
        table.notes.append(f"Read as missing values: {listed(described, most=30)}.{advice}")


def find_codes(values: Floats) -> list[float]:
    """The missing-value codes among a column's values, in ascending order."""
    if not _may_hold_codes(values):
        return []
    levels, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    homemade = _homemade_codes(levels, counts)
    others = _conventional_codes(np.delete(levels, homemade), np.delete(counts, homemade))
    return sorted(map(float, (*levels[homemade], *others)))


def _homemade_codes(levels: Floats, counts: Ints) -> list[int]:
    """Where the likes of -888 and -999.25 are. Their form says little, so they must both lie
    far from continuous values and pile up."""
    suspects = [at for at in _commonest(counts) if _may_be_homemade(levels[at])]
    if not suspects:
        return []
    ends = {*range(len(levels))[:_TAIL_VALUES], *range(len(levels))[-_TAIL_VALUES:]}
    ordinary = np.delete(
        np.arange(len(levels)), suspects + [at for at in ends if _form(levels[at])]
    )
    if not _is_continuous(levels[ordinary]):
        return []
    low, high = levels[ordinary[[0, -1]]].tolist()
    tails = counts[np.r_[ordinary[:_TAIL_VALUES], ordinary[-_TAIL_VALUES:]]]
    return [
        at
        for at in suspects
        if max(low - float(levels[at]), float(levels[at]) - high) > _FAR * (high - low)
        and counts[at] >= _MIN_SPIKE_RATIO * np.median(tails)
    ]


def _may_be_homemade(value: float) -> bool:
    """Few positive numbers qualify, since 125 or 172.5 among smaller values may be a fixed mass."""
    typed = f"{_as_typed(float(value)):.15g}"
    return (value <= -99 and len(typed) <= len("-9999.25")) or bool(_HOMEMADE.fullmatch(typed))


def _conventional_codes(levels: Floats, counts: Ints) -> list[float]:
    start, stop = 0, len(levels)
    while start < stop and _form(levels[start]):
        start += 1
    while start < stop and _form(levels[stop - 1]):
        stop -= 1
    if stop - start < 2:
        return []
    # Outwards from the ordinary values, since one code may hide behind another.
    while start > 0 and not _lies_apart(levels[start - 1], counts[start - 1], levels[start:stop]):
        start -= 1
    while stop < len(levels) and not _lies_apart(levels[stop], counts[stop], levels[start:stop]):
        stop += 1
    spikes = _spikes(levels[start:stop], counts[start:stop])
    return [*levels[:start], *spikes, *levels[stop:]]


def _may_hold_codes(values: Floats) -> bool:
    """Spares most columns the sort."""
    finite = np.isfinite(values)
    values = values if finite.all() else values[finite]
    if not values.size:
        return False
    levels, counts = np.unique(_screened(values), return_counts=True)
    suspects = (values.min(), values.max(), *levels[_commonest(counts)])
    return any(_form(value) or _may_be_homemade(value) for value in suspects)


def _screened(values: Floats) -> Floats:
    return values[:: max(1, len(values) // _SCREENED_ROWS)]


def _commonest(counts: Ints) -> Ints:
    repeated = np.flatnonzero(counts > 1)
    return repeated[np.argsort(-counts[repeated], kind="stable")[:_TAIL_VALUES]]


def _form(value: float) -> _Form | None:
    size = abs(float(value))
    # Seven digits survive single precision.
    digits = f"{size:.6e}"
    if _FILL_VALUE.fullmatch(digits) or size in _INTEGER_LIMITS:
        return _Form.CLEAR
    if _NINES.fullmatch(f"{_as_typed(size):.15g}"):
        return _Form.CLEAR if size >= 99 else _Form.SHORT
    if _POWER_OF_TEN.fullmatch(digits):
        return _Form.CLEAR if size > 1e19 else _Form.ROUND if value < 0 else None
    return None


def _lies_apart(code: float, count: int, others: Floats) -> bool:
    """`others` are distinct and ascending, and all on one side of the code."""
    code, form = float(code), _form(code)
    tail = (others if code < others[0] else others[::-1])[:_TAIL_VALUES].tolist()
    gap, tail_width = abs(code - tail[0]), abs(tail[-1] - tail[0])
    span = float(others[-1]) - float(others[0])
    only_negative = code < 0 <= others[0]
    if not _is_continuous(others):
        # Counts and grids repeat every value, and round numbers are common among them.
        if only_negative and form is not _Form.ROUND:
            return gap > 3 * abs(tail[1] - tail[0])
        may_be_counted = 0 < code < 999 and code.is_integer() and is_whole(others)
        step = tail[0] / tail[1] if tail[0] * tail[1] > 0 else 0
        geometric = step > 1 and 1 < code / tail[0] <= step * step
        far = gap > _FAR_IF_DISCRETE * span and not (may_be_counted or geometric)
        return far and form is _Form.CLEAR
    far = gap > _FAR * span
    if form is _Form.ROUND:
        return count > 1 and ((only_negative and gap > tail_width) or (far and code < -1))
    if count > 1 or only_negative:
        return gap > tail_width or far
    return far and form is _Form.CLEAR


def _spikes(levels: Floats, counts: Ints) -> list[float]:
    """Codes within the range, as -999 among velocities. Among positive numbers, 99 and 99.9 may
    be true percentages."""
    spikes = []
    for at in _commonest(counts) if _is_continuous(levels) else ():
        if _form(levels[at]) is _Form.CLEAR and not 0 <= levels[0] <= levels[at] < 999:
            neighbours = np.sort(counts[max(0, at - _TAIL_VALUES) : at + _TAIL_VALUES + 1])
            if counts[at] >= _MIN_SPIKE_RATIO * neighbours[-2]:
                spikes.append(levels[at])
    return sorted(spikes)


def _is_continuous(levels: Floats) -> bool:
    return len(levels) >= _MIN_CONTINUOUS_VALUES and not is_whole(_screened(levels))


def _present(column: pd.Series, codes: list[float]) -> list[float]:
    """A file in single precision holds -99.99 as -99.98999786."""
    with np.errstate(over="ignore"):
        forms = np.union1d(codes, np.array(codes, np.float32))
    values = numbers(column)
    return [code for code in forms[np.isfinite(forms)].tolist() if (values == code).any()]


def _as_typed(code: float) -> float:
    return code if abs(code) < 1e15 and code.is_integer() else float(f"{code:.7g}")


def _measurements(table: Table, settings: ReadSettings, names: list[str]) -> list[str]:
    """Also those that `columns.use` omits, and dropped ones that a formula reads."""
    given, header = settings.columns, [*table.columns, *settings.lookup, *settings.derive]
    roles = {name: guess.role for name, guess in guess_roles(table).items()}
    keys = [settings.weight, settings.chain, settings.group and settings.group.column]
    keys += [names_table.key for names_table in settings.lookup.values()]
    roles |= {name: "label" for name in keys if isinstance(name, str)}
    roles |= dict.fromkeys(expand(given.label_columns, header), "label")
    roles |= {
        name: role if role in BY_ROLE else "coordinate"
        for name, role in expand_keys(given.roles, header).items()
        if role in BY_ROLE or name in given.roles
    }
    roles |= dict.fromkeys(given.use or (), "coordinate")
    formulas = [*settings.derive.values(), settings.where, settings.group and settings.group.where]
    read = {name for formula in formulas if formula for name in parse(formula).columns}
    unused = set(expand(given.drop, header)) - read
    return [name for name in names if roles[name] in ("coordinate", "error") and name not in unused]

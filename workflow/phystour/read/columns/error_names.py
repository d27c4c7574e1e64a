"""Which columns hold the errors of others, by the naming habits of catalogues."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from phystour.core.dataset import ColumnMetadata
from phystour.core.measurement import ErrorCorrelation
from phystour.read.columns.guesses import plain_name, sampled_values
from phystour.read.table import Table

_MAX_NEGATIVE_CODES = 3
_MAX_SMALL_ERROR = 0.2

_WORD = re.compile(r"err(ors?)?|(?<![a-z])unc(ert(ainty)?)?|(?-i:(?<=[a-z])Unc)", re.IGNORECASE)
_VALUES = ("val", "value", "best", "mean", "median")
_SIGMA = re.compile(r"(?:e|sig|sigma)_(.+)|(.+)_sigma")
_LOWER, _UPPER = r"2|lo|low|lower|l|m|min|minus|neg|down|dn", r"1|hi|high|upper|up|u|p|max|plus|pos"
_FOLLOWER = re.compile(r"(err|error|unc|uncertainty|sigma|sig)( \(\d+\))?", re.IGNORECASE)
_CORRELATION = re.compile(r"(corr?|correlation|rho|cov)_(.+)|(.+?)_?(corr?|correlation|cov)", re.I)
# These belong with the errors, but their names do not say how to make a standard deviation of them.
_UNCLEAR = re.compile(
    r"(.+_)?(err|error|errors|unc|uncertainty|ivar)\d?(_.+)?|.+_percentile_(lower|upper)"
)
_END_OF_INTERVAL = re.compile(r"(.+?)_(lower|upper|low|high|lo|hi|plus|minus)")
LONGITUDE = re.compile(r"(.*_)?(ra|radeg|raj2000|ra_icrs|alpha_j2000|right_?ascension)(_deg)?")
LATITUDE = re.compile(r"(.*_)?(dec|de_?deg|dej2000|de_icrs|delta_j2000|declination)(_deg)?")


@dataclass(frozen=True)
class NamedErrors:
    of: dict[str, list[str]] = field(default_factory=dict)
    """Column → its error, or its lower and upper error, if those are in the column's unit."""
    correlations: list[ErrorCorrelation] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    """Every column that belongs with the errors → what it holds."""


class _Spellings:
    """Finds a column whatever its punctuation, and whatever its case if that leaves only one."""

    def __init__(self, names: Collection[str]) -> None:
        self.names, self.by_key = set(names), dict[str, set[str]]()
        for name in names:
            for key in (_squashed(name), f" {_squashed(name).lower()}"):
                self.by_key.setdefault(key, set()).add(name)

    def find(self, text: str) -> str | None:
        if (bare := text.strip("_. ")) in self.names:
            return bare
        key = _squashed(text)
        found = self.by_key.get(key) or self.by_key.get(f" {key.lower()}", set())
        return next(iter(found)) if key and len(found) == 1 else None


def named_errors(table: Table, names: list[str]) -> NamedErrors:
    """Among `names`, the numeric columns that have no other role."""
    spellings, sides = _Spellings(names), dict[str, dict[str, str]]()
    for name in names:
        for column, side in _readings(name, spellings):
            if column and column != name and (side != "both" or _can_be_errors(table, name)):
                sides.setdefault(column, {}).setdefault(side, name)
                break
    for column, name in (*_followers(table, names), *_ending_in_e(table, names)):
        if column not in sides and _can_be_errors(table, name):
            sides[column] = {"both": name}
    of, reasons = dict[str, list[str]](), dict[str, str]()
    for column, found in sides.items():
        # A sigma that has an error of its own is a measured dispersion.
        found = {side: name for side, name in found.items() if name not in sides}
        if found.get("both") == f"e_{column}" and f"E_{column}" in names:
            found = {"lower": found["both"], "upper": f"E_{column}"}
        reasons |= dict.fromkeys(found.values(), f"an error of {column}")
        keys = ("lower", "upper") if {"lower", "upper"} <= found.keys() else ("both",)
        if all(key in found and _shares_unit(table, column, found[key]) for key in keys):
            of[column] = [found[key] for key in keys]
        else:
            unused = f"an error of {column}; not used, as it may be one-sided or in another unit"
            reasons |= dict.fromkeys(found.values(), unused)
    with_errors = _Spellings(sides)
    correlations = [one for name in names if (one := _as_correlation(name, with_errors))]
    for one in correlations:
        what = "covariance" if one.is_covariance else "correlation"
        reasons[one.column] = f"the {what} of the errors of {one.first} and {one.second}"
    return NamedErrors(of, correlations, reasons)


def unclear_errors(names: list[str]) -> list[str]:
    """Ends of intervals, inverse variances, and errors of which no column is known."""
    ends = {name: end[1] for name in names if (end := _END_OF_INTERVAL.fullmatch(name))}
    stems = list(ends.values())
    paired = {name for name, stem in ends.items() if stem in names and stems.count(stem) == 2}
    return [name for name in names if name in paired or _UNCLEAR.fullmatch(plain_name(name))]


def _squashed(name: str) -> str:
    return re.sub(r"[\s_.()]", "", name)


def _readings(name: str, spellings: _Spellings) -> Iterator[tuple[str | None, str]]:
    """The column and the side that a name may stand for: x_err, MAGERR_AUTO, xerr1, x_lo_err,
    and x_unc beside x_val."""
    for word in _WORD.finditer(name):
        before, after = name[: word.start()], name[word.end() :]
        yield spellings.find(before + after), "both"
        yield from ((spellings.find(before + value + after), "both") for value in _VALUES)
        if pair := re.fullmatch(r"(.*\[\d+),([01])\]", after):
            yield spellings.find(f"{before}{pair[1]}]"), ("lower", "upper")[int(pair[2])]
        for side, marks in (("lower", _LOWER), ("upper", _UPPER)):
            if mark := re.fullmatch(rf"_?(?:{marks})(_.+)?", after, re.IGNORECASE):
                yield spellings.find(before + (mark[1] or "")), side
            if mark := re.fullmatch(rf"(.+)_(?:{marks})_?", before, re.IGNORECASE):
                yield spellings.find(mark[1] + after), side
    if (sigma := _SIGMA.fullmatch(name)) and (sigma[1] or sigma[2]) in spellings.names:
        yield sigma[1] or sigma[2], "both"


def _followers(table: Table, names: list[str]) -> Iterator[tuple[str, str]]:
    """A bare `err` belongs to the column before it. So does `sigma` if there are several; one
    alone is as likely a dispersion or a cross-section."""
    for before, name in pairwise(table.columns):
        if (word := _FOLLOWER.fullmatch(name)) and name in names and before in names:
            is_sure = not name.lower().startswith("sig") or f"{word[1]} (2)" in table.columns
            if is_sure and not _FOLLOWER.fullmatch(before):
                yield before, name


def _ending_in_e(table: Table, names: list[str]) -> list[tuple[str, str]]:
    """pt_e and T_e belong to an electron, so it takes several, each small beside its column."""

    def is_small(column: str, error: str) -> bool:
        values, errors = (sampled_values(table.columns[name]) for name in (column, error))
        return len(values) * len(errors) > 0 and np.median(errors) < _MAX_SMALL_ERROR * values.std()

    pairs = [(name, f"{name}_e") for name in names if f"{name}_e" in names]
    return pairs * (len(pairs) > 1 and all(is_small(*pair) for pair in pairs))


def _can_be_errors(table: Table, name: str) -> bool:
    """A few negative numbers may be codes for a missing value; more make it a signed deviation."""
    values = sampled_values(table.columns[name])
    return len(np.unique(values[values < 0])) <= _MAX_NEGATIVE_CODES


def _shares_unit(table: Table, column: str, error: str) -> bool:
    own, other = (table.metadata.get(name, ColumnMetadata()).unit for name in (column, error))
    if own and other:
        return own == other
    # Positions come in degrees and their errors in arcseconds or less.
    return not any(angle.fullmatch(plain_name(column)) for angle in (LONGITUDE, LATITUDE))


def _as_correlation(name: str, with_errors: _Spellings) -> ErrorCorrelation | None:
    if not (parts := _CORRELATION.fullmatch(name)):
        return None
    word, pair = parts[1] or parts[4], parts[2] or parts[3]
    for cut in range(1, len(pair)):
        first, second = with_errors.find(pair[:cut]), with_errors.find(pair[cut:])
        if first and second and first != second:
            return ErrorCorrelation(first, second, name, word.lower() == "cov")
    return None

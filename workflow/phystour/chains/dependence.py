"""Whether rows depend on their neighbours, whatever the cause, and along which series.

Independent rows that were sorted, or listed group by group, are a trend with jumps plus white
noise. So each column's ranks lose their trend and their jumps, and the rest is tested for
autocorrelation. A table is columns × rows here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from phystour.chains import ordering
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.series import autocorrelations, neighbour_correlations, runs_one_way, unit_ranks

_MIN_ROWS, MIN_ROWS_PER_SERIES = 40, 10
STRETCHES = 10
"""A trend is taken to be straight within each of this many parts of the table."""

_SHORT_STRETCH, _SHORT_TABLE = 25, 100
_MIN_SIGMAS, _MIN_SIGMAS_OF_SEVERAL = 3.5, 2.5
# These make the autocorrelation time about 1.5 and 2.
_MIN_CORRELATION, _MIN_LASTING_CORRELATION, _LASTING_LAGS = 0.2, 0.05, 10
# No sorting makes rows alike at one distance only, so less evidence is needed of that.
_MIN_CORRELATION_OF_WALKERS = 0.1
_JUMP_WINDOWS, _MIN_JUMP_SIGMAS = (5, 20, 80), 4.5
_MAX_STRIDE_OF_A_CURVE = 8

_Order = Literal["unknown", "sorted", "timed"]
"""`timed` rows are sorted by an evenly spaced column."""


@dataclass(frozen=True)
class Dependence:
    walkers: int = 1
    """How many series take turns, row by row."""
    label: int | None = None
    """Which of the labels tells the series apart, if one does."""
    is_sorted: bool = False
    """The rows are also sorted by a measured column, so their trend is no dependence."""


def find_dependence(
    columns: Sequence[Floats], labels: Sequence[Ints] = (), axes: Sequence[Floats] = ()
) -> Dependence | None:
    """None for independent rows. `labels` are codes of classes, and `axes` are other numbers that
    describe the rows. Both can explain an order, but neither exempts a table from the test."""
    rows = len(columns[0])
    if rows < _MIN_ROWS:
        return None
    # A measurement that is only a label explains an order as well as a coordinate does.
    measured = [*columns, *(axis for axis in axes if np.isfinite(axis).all() and np.any(axis % 1))]
    table = unit_ranks(measured)
    keys = [key for key in ordering.sort_keys(np.vstack([table, *labels])) if key < len(table)]
    sorted_columns = sorted({*keys, *np.flatnonzero([runs_one_way(one) for one in table])})
    free = np.delete(table, [*sorted_columns, *range(len(columns), len(table))], axis=0)
    if not len(free) or ordering.is_a_grid(table[keys]):
        return None
    if ordering.is_a_chart(free, table[keys]) or ordering.is_a_scan(free, [*columns, *axes]):
        return None
    classes = [*labels, *table[keys]]
    order: _Order = "sorted" if sorted_columns else "unknown"
    if sorted_columns and all(ordering.is_a_clock(measured[one]) for one in sorted_columns):
        order = "timed"
    for walkers, label, series in _arrangements(free, labels):
        in_turn = np.argsort(series, kind="stable")
        runs = [starts_of_runs(codes[in_turn]) for codes in (series, *classes)]
        cuts = np.any([starts for starts in runs if has_long_runs(starts)], axis=0)
        least = _MIN_CORRELATION_OF_WALKERS if walkers > 1 else _MIN_CORRELATION
        tested = _without_designs(free, labels, walkers) if walkers > 1 else free
        if _is_dependent(tested[:, in_turn], cuts, order, least):
            return Dependence(walkers, label, order == "sorted")
    return None


def starts_of_runs(codes: Ints | Floats) -> Bools:
    return np.append(True, codes[1:] != codes[:-1])


def has_long_runs(starts: Bools) -> bool:
    return bool(starts.sum() * MIN_ROWS_PER_SERIES <= len(starts))


def _arrangements(table: Floats, labels: Sequence[Ints]) -> Iterator[tuple[int, int | None, Ints]]:
    """Ways to deal the rows into series: walkers, label and codes. The file's own comes last."""
    rows, as_listed = table.shape[1], neighbour_correlations(table)
    noise = _MIN_SIGMAS / np.sqrt(rows)
    correlations = autocorrelations(table, rows // MIN_ROWS_PER_SERIES)
    # Cubes let one slow column outweigh the noise of many fast ones.
    lag = 1 + int(np.argmax((correlations[:, 1:] ** 3).sum(axis=0)))
    if lag > 1 and np.max(correlations[:, lag] - correlations[:, lag - 1]) > 2 * noise:
        # One Hamiltonian chain that swings from side to side is most alike two rows apart.
        swings = lag == 2 and np.median(as_listed) < -_MIN_CORRELATION
        yield 1 if swings else lag, None, np.arange(rows) % lag
    for number, codes in enumerate(labels):
        order = np.argsort(codes, kind="stable")
        gain = neighbour_correlations(table[:, order]).max() - as_listed.max()
        if _takes_turns(codes) and gain > 2 * noise:
            yield 1, number, codes
    yield 1, None, np.zeros(rows, np.int64)


def _takes_turns(codes: Ints) -> bool:
    """Whether these are large classes, scattered through the table."""
    as_listed, by_class = starts_of_runs(codes), starts_of_runs(np.sort(codes))
    return has_long_runs(by_class) and not has_long_runs(as_listed)


def _without_designs(table: Floats, labels: Sequence[Ints], lag: int) -> Floats:
    """Less the means of classes that are listed in a recurring order. Those make rows alike at
    its period, but unlike walkers they leave no memory within a class. A numbered class may be
    one of the table's own columns."""
    for codes in [*labels, *(np.unique(one, return_inverse=True)[1] for one in table)]:
        if _takes_turns(codes) and ordering.recurs_in_stretches(codes, lag):
            sizes = np.bincount(codes)[codes]
            table = table - np.array([np.bincount(codes, one)[codes] for one in table]) / sizes
    return table


def _is_dependent(table: Floats, cuts: Bools, order: _Order, least: float) -> bool:
    # Repeats of a row become its weight, so they are no evidence.
    moved = cuts | np.append(True, np.diff(table).any(axis=0))
    table, cuts = table[:, moved], cuts[moved]
    table = table - table.mean(axis=1, keepdims=True)
    rows = table.shape[1]
    # A short table is often arranged by hand, along some of its columns. A chain moves in most.
    needed = 1 if rows >= _SHORT_TABLE else len(table) // 2 + 1
    each = _MIN_SIGMAS if needed == 1 else _MIN_SIGMAS_OF_SEVERAL
    # The largest of many chance correlations grows with their number.
    sigmas = max(_MIN_SIGMAS, 1 + np.sqrt(2 * np.log(len(table))))
    table = table[neighbour_correlations(table) > sigmas / np.sqrt(rows)]
    if rows < _MIN_ROWS or not len(table):
        return False
    cuts = cuts | _jumps(table)
    # Rows may be any smooth function of an evenly spaced column, so its trend bends more freely.
    stretch = rows // (3 * STRETCHES if order == "timed" else STRETCHES)
    short = _pieces(cuts, _SHORT_STRETCH // 2 if order == "sorted" else _SHORT_STRETCH)
    long = _pieces(cuts, stretch)
    dependent = []
    for column in table:
        if _keeps_memory(column, short, 1, least, each):
            may_be_a_curve = order == "sorted" or ordering.seldom_returns(column)
            found = not (may_be_a_curve and ordering.keeps_heading(column, _MAX_STRIDE_OF_A_CURVE))
        else:
            # A slow drift under fast noise.
            found = (
                order != "sorted"
                and _keeps_memory(column, long, _LASTING_LAGS, _MIN_LASTING_CORRELATION, each)
                and not ordering.keeps_heading(column, rows // 20)
            )
        dependent.append(found and not ordering.is_periodic(column))
    return sum(dependent) >= needed and not ordering.is_ordered_by_place(table[dependent])


def _jumps(table: Floats) -> Bools:
    """The rows at which some column's level changes by far more than it usually does."""
    from scipy.ndimage import maximum_filter1d

    rows = table.shape[1]
    totals, cuts = np.pad(np.cumsum(table, axis=1), ((0, 0), (1, 0))), np.zeros(rows, bool)
    for window in (one for one in _JUMP_WINDOWS if 8 * one <= rows):
        sums = totals[:, window:] - totals[:, :-window]
        changes = np.abs(sums[:, window:] - sums[:, :-window])
        usual = 1.48 * np.median(changes, axis=1, keepdims=True)
        sigmas = changes / np.where(usual > 0, usual, 1e-9)
        overall = np.square(sigmas).sum(axis=0)
        peaks = overall == maximum_filter1d(overall, 2 * window + 1)
        cuts[window + np.flatnonzero(peaks & (sigmas.max(axis=0) > _MIN_JUMP_SIGMAS))] = True
    return cuts


def _pieces(cuts: Bools, length: int) -> Ints:
    """A number per row. The runs between cuts are divided evenly into about `length` rows."""
    run, firsts = np.cumsum(cuts) - 1, np.flatnonzero(cuts)
    sizes = np.bincount(run)[run]
    part = (np.arange(len(cuts)) - firsts[run]) * np.maximum(np.rint(sizes / length), 1) // sizes
    return np.cumsum(cuts | starts_of_runs(part)) - 1


def _keeps_memory(column: Floats, pieces: Ints, lags: int, least: float, sigmas: float) -> bool:
    """Whether the residuals about a line through each piece are correlated with the next `lags`."""
    sizes, position = np.bincount(pieces), np.arange(len(column), dtype=np.float64)
    time, centred = (one - (np.bincount(pieces, one) / sizes)[pieces] for one in (position, column))
    slopes = np.bincount(pieces, time * centred) / np.bincount(pieces, time**2).clip(min=1e-9)
    residuals = centred - slopes[pieces] * time
    products, squares = np.zeros(len(column)), residuals**2
    for lag in range(1, lags + 1):
        products[lag:] += residuals[lag:] * residuals[:-lag] * (pieces[lag:] == pieces[:-lag])
    # Fitting a line to m independent rows leaves near neighbours a correlation of −2 / m.
    excess = products.sum() / lags
    excess += (2 * squares / sizes[pieces]) @ (sizes[pieces] > 4 * lags)
    error = np.linalg.norm(products) / lags
    return bool(excess > max(least * squares.sum(), sigmas * error, 1e-12))

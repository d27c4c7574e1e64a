"""A column as an axis from 0 to 1, for figures that show many columns side by side."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.ticker import MaxNLocator

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import ColumnMetadata
from phystour.core.numbers import power_of_ten
from phystour.density.distribution import weighted_distribution
from phystour.density.domain import decades
from phystour.density.support import Support, declared_support
from phystour.prepare.axis_order import telling_columns
from phystour.present.figures.parts.style import column_label

_MAX_CANDIDATES = 500
_MARGIN = 0.08


@dataclass(frozen=True)
class ColumnAxis:
    name: str
    metadata: ColumnMetadata
    logged: bool
    support: Support
    """Where values can lie. Like `window`, it is of the logarithm if the column is `logged`."""
    window: Support
    """What is drawn. It is periodic only if it is the whole circle."""

    def transform(self, column: Floats) -> Floats:
        return np.log(column) if self.logged else self.support.wrap(column)

    @property
    def length(self) -> float:
        return self.window.upper - self.window.lower

    def position(self, values: Floats) -> Floats:
        return (values - self.window.lower) / self.length

    def value(self, positions: Floats) -> Floats:
        """In the input's units, with the digits that a drawing can tell apart."""
        values = self.window.lower + positions * self.length
        values = values.round(4 - math.floor(math.log10(self.length)))
        return np.exp(values) if self.logged else values

    @cached_property
    def offset(self) -> float:
        """What is taken off the ticks of a column such as 1.18e9 ± 0.01."""
        if abs(self.window.lower) < 1000 * self.length:
            return 0.0
        return round(self.window.lower, -math.ceil(math.log10(self.length)))

    @cached_property
    def exponent(self) -> int:
        """The power of ten in which ticks are counted."""
        largest = max(abs(end - self.offset) for end in (self.window.lower, self.window.upper))
        exponent = math.floor(math.log10(largest))
        return 0 if -3 < exponent < 5 else exponent

    def ticks(self, most: int) -> tuple[Floats, list[str]]:
        unit = 10.0**self.exponent
        low, high = ((end - self.offset) / unit for end in (self.window.lower, self.window.upper))
        locator = MaxNLocator(most, steps=[1, 2, 4, 5, 10], min_n_ticks=2)
        ticks = np.asarray(locator.tick_values(low, high))
        decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-6))
        positions = (ticks - low) / (high - low)
        within = np.abs(positions - 0.5) < 0.5 + 1e-9
        return positions[within], [_minus(f"{tick:z.{decimals}f}") for tick in ticks[within]]

    def title(self, width: int) -> str:
        """The label on lines of `width` letters, and what was done to the ticks."""
        label = column_label(self.name, self.metadata, log=self.logged, letters=width)
        changes = [_minus(f"{-self.offset:+.15g}")] * bool(self.offset)
        changes += [f"in units of {power_of_ten(self.exponent)}"] * bool(self.exponent)
        return "\n".join([label, *changes])


def column_axes(analysis: Analysis, most: int, of_more: int) -> list[ColumnAxis]:
    """Every coordinate if there are at most `most`; otherwise `of_more` telling ones."""
    dataset, sample = analysis.dataset, analysis.sample
    names = dataset.columns[:_MAX_CANDIDATES]
    groups = analysis.groups.codes[sample.rows] if analysis.groups else None
    if len(names) > most:
        values = dataset.values.to_numpy()[sample.rows, : len(names)]
        for number, name in enumerate(names):
            if name in analysis.cuts:
                values[:, number] = analysis.cuts[name].apply(values[:, number])
        names = [names[i] for i in telling_columns(values, sample.weights, of_more, groups)]
    compared = groups if dataset.groups else None
    return [_column_axis(analysis, name, compared) for name in names]


def choice_of_columns(analysis: Analysis, shown: int) -> str:
    """A sentence for a caption, if columns are left out."""
    if shown == (total := len(analysis.dataset.columns)):
        return ""
    why = "the others or the groups" if analysis.groups else "the others"
    return (
        f" Of {total:,} columns, these {shown} depend most on {why} without being near-copies; "
        "'columns: {use: […]}' picks your own."
    )


def values_on(axes: list[ColumnAxis], analysis: Analysis, rows: Ints) -> Floats:
    """Rows × axes, after any logarithm or periodic cut."""
    table = analysis.dataset.values
    return np.column_stack([axis.transform(table[axis.name].to_numpy()[rows]) for axis in axes])


def _column_axis(analysis: Analysis, name: str, groups: Ints | None) -> ColumnAxis:
    metadata, weights = analysis.dataset.metadata_of(name), analysis.sample.weights
    whole = analysis.dataset.values[name].to_numpy()
    support = declared_support(metadata, analysis.cuts.get(name))
    values = support.wrap(whole[analysis.sample.rows])
    spans_decades = not support.periodic and whole.min() > 0 and decades(values, weights) > 0
    if logged := bool(metadata.log or spans_decades):
        values, support = np.log(values), support.logarithm()
    parts = [] if groups is None else [groups == code for code in np.unique(groups)]
    window = _window(values, weights, parts, support)
    return ColumnAxis(name, metadata, logged, support, window)


def _window(values: Floats, weights: Floats, groups: list[np.ndarray], support: Support) -> Support:
    """Nearly all of the weight, of each group too, but not a long tail. It stops at bounds."""
    column = weighted_distribution(values, weights)
    parts = [column, *(weighted_distribution(values[rows], weights[rows]) for rows in groups)]
    ends = [part.bulk(0.5, tail=0.001) for part in parts]
    low, high = np.min(ends), np.max(ends)
    margin = _MARGIN * (high - low) or 1e-3 * abs(low) or 1.0
    first, last = column.values[[0, -1]]
    if first < last and column.step:
        margin = max(margin, column.step / 2)
    elif first < last and not support.periodic:
        # An end at which the rows are still dense is a bound, declared or not; so is zero.
        near = column.values[:, None] * [-1, 1] > np.array([-first, last]) - 0.03 * (high - low)
        below, above = column.shares @ near > max(0.01, 6 * column.squares.sum())
        lower = first if below else max(support.lower, 0.0 if first >= 0 else -np.inf)
        support = Support(lower, last if above else support.upper)
    low, high = max(low - margin, support.lower), min(high + margin, support.upper)
    if support.periodic and (low == support.lower or high == support.upper):
        return support
    return Support(float(low), float(high))


def _minus(text: str) -> str:
    return text.replace("-", "−")

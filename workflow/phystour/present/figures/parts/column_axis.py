"""A column as an axis from 0 to 1, for figures that show many columns side by side."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from matplotlib.ticker import MaxNLocator

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError, unknown_name
from phystour.core.numbers import power_of_ten
from phystour.core.periods import Cut
from phystour.density.distribution import weighted_distribution
from phystour.density.domain import decades
from phystour.density.support import Support, declared_support, given_range, with_sharp_edges
from phystour.prepare.axis_order import telling_columns
from phystour.present.figures.parts.style import column_label

MAX_CANDIDATES = 500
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
    circle: Cut | None = None
    """The input's range, in which a periodic column is labelled wherever it is cut."""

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
        if self.circle and self.wraps:
            values = self.circle.apply(values)
        values = values.round(4 - math.floor(math.log10(self.length)))
        return np.exp(values) if self.logged else values

    def place(self, value: float) -> float:
        """The position of a value in the input's units; an angle's nearest to the middle."""
        if self.logged and value <= 0:
            return -math.inf
        position = ((math.log(value) if self.logged else value) - self.window.lower) / self.length
        turn = self.circle.period / self.length if self.circle else 0
        return position - turn * round((position - 0.5) / turn) if turn else position

    def around(self, windows: list[Support]) -> "ColumnAxis":
        if self.window.periodic:
            return self
        ends = [end for window in windows for end in (window.lower, window.upper)]
        return replace(self, window=Support(min(ends), max(ends)))

    def reaching(self, value: float) -> "ColumnAxis":
        """Wide enough to show a value, even one that the rows miss."""
        if 0 <= (place := self.place(value)) <= 1 or math.isinf(place):
            return self
        beyond = self.window.lower + self.length * (place + (place - 0.5) * _MARGIN)
        return self.around([self.window, Support(beyond, beyond)])

    def turned_to(self, lower: float | None, upper: float | None) -> "ColumnAxis":
        """A periodic column, cut so that its values lie about these limits."""
        if not self.circle or lower is None or upper is None:
            return self
        start = (lower + upper - self.circle.period) / 2
        turn = Support(start, start + self.circle.period, periodic=True)
        shift = self.circle.period * round(
            (lower + upper - self.window.lower - self.window.upper) / (2 * self.circle.period)
        )
        window = Support(self.window.lower + shift, self.window.upper + shift)
        fits = not self.window.periodic and turn.lower <= window.lower < window.upper <= turn.upper
        circle = Cut(start, self.circle.period)
        return replace(self, support=turn, window=window if fits else turn, circle=circle)

    def limited(self, lower: float | None, upper: float | None) -> "ColumnAxis":
        """With the ends that are given, in the input's units."""
        if self.logged and any(end is not None and end <= 0 for end in (lower, upper)):
            raise InputError(
                f"{self.name} is drawn as a logarithm, so its limits must be positive."
            )
        low, high = (
            usual if end is None else math.log(end) if self.logged else end
            for end, usual in ((lower, self.window.lower), (upper, self.window.upper))
        )
        if low >= high:
            raise InputError(f"The limit that 'contours' sets for {self.name} leaves out all rows.")
        return replace(self, window=Support(low, high))

    @property
    def wraps(self) -> bool:
        """Whether the window runs over an end of the input's range."""
        if not self.circle:
            return False
        ends = np.array([self.window.lower, self.window.upper]) - self.circle.start
        return bool(ends[0] < -1e-9 or ends[1] > self.circle.period * (1 + 1e-9))

    @cached_property
    def offset(self) -> float:
        """What is taken off the ticks of a column such as 1.18e9 ± 0.01."""
        if abs(self.window.lower) < 10_000 * self.length:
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
        if self.circle and self.wraps:
            ticks, positions = self._ticks_of_each_turn(self.circle, (ticks[1] - ticks[0]) * unit)
            ticks = (ticks - self.offset) / unit
        within = np.abs(positions - 0.5) < 0.5 + 1e-9
        return positions[within], [_minus(f"{tick:z.{decimals}f}") for tick in ticks[within]]

    def _ticks_of_each_turn(self, circle: Cut, step: float) -> tuple[Floats, Floats]:
        turns = circle.period * np.arange(-2, 3)[:, None]
        # The last tick of a turn must leave room for the first of the next.
        last = (circle.start + circle.period) / step - 0.5
        ticks = step * np.arange(math.ceil(circle.start / step), last)
        return np.tile(ticks, len(turns)), self.position(ticks + turns).ravel()

    def title(self, width: int) -> str:
        """The label on lines of `width` letters, and what was done to the ticks."""
        label = column_label(self.name, self.metadata, log=self.logged, letters=width)
        changes = [_minus(f"{-self.offset:+.15g}")] * bool(self.offset)
        changes += [f"in units of {power_of_ten(self.exponent)}"] * bool(self.exponent)
        return "\n".join([label, *changes])


def column_axes(analysis: Analysis, most: int, of_more: int) -> list[ColumnAxis]:
    """Every coordinate if there are at most `most`; otherwise `of_more` telling ones."""
    names = analysis.dataset.columns[:MAX_CANDIDATES]
    if len(names) > most:
        sample = analysis.sample
        groups = analysis.groups.codes[sample.rows] if analysis.groups else None
        chosen = telling_columns(sample_of(analysis, names), sample.weights, of_more, groups)
        names = [names[number] for number in chosen]
    return [column_axis(analysis, name) for name in names]


def sample_of(analysis: Analysis, names: list[str]) -> Floats:
    """The rows that are drawn, after any periodic cut."""
    table = analysis.dataset.values
    values = table.to_numpy()[np.ix_(analysis.sample.rows, table.columns.get_indexer(names))]
    for number, name in enumerate(names):
        if name in analysis.cuts:
            values[:, number] = analysis.cuts[name].apply(values[:, number])
    return values


def choice_of_columns(analysis: Analysis, shown: int, key: str = "columns: {use: […]}") -> str:
    """A sentence for a caption, if columns are left out."""
    if shown == (total := len(analysis.dataset.columns)):
        return ""
    why = "the others or the groups" if analysis.groups else "the others"
    return (
        f" Of {total:,} columns, it shows the {shown} most dependent on {why}, without "
        f"near-copies; '{key}' picks your own."
    )


def values_on(axes: list[ColumnAxis], analysis: Analysis, rows: Ints) -> Floats:
    """Rows × axes, after any logarithm or periodic cut."""
    table = analysis.dataset.values
    return np.column_stack([axis.transform(table[axis.name].to_numpy()[rows]) for axis in axes])


def column_axis(analysis: Analysis, name: str) -> ColumnAxis:
    dataset, rows, weights = analysis.dataset, analysis.sample.rows, analysis.sample.weights
    if name not in dataset.columns:
        raise unknown_name("column", name, dataset.columns)
    metadata, whole = dataset.metadata_of(name), dataset.values[name].to_numpy()
    support = declared_support(metadata, analysis.cuts.get(name))
    values = support.wrap(whole[rows])
    compared = dataset.origins if dataset.runs else dataset.groups
    codes = compared.codes[rows] if compared else np.zeros(0, int)
    parts = [codes == code for code in np.unique(codes)]
    # Runs of different widths would span decades together.
    each = parts if dataset.runs else [np.ones(len(rows), bool)]
    is_positive = not support.periodic and whole.min() > 0
    spans_decades = is_positive and all(decades(values[one], weights[one]) for one in each)
    if logged := bool(metadata.log or spans_decades):
        values, support = np.log(values), support.logarithm()
    window = window_of(values, weights, parts, support, dataset.sampling.effective_rows)
    circle = given_range(whole, metadata.period) if metadata.period else None
    if circle and window.periodic:
        support = window = Support(circle.start, circle.start + circle.period, periodic=True)
    return ColumnAxis(name, metadata, logged, support, window, circle)


def window_of(
    values: Floats, weights: Floats, groups: list[np.ndarray], support: Support, size: float
) -> Support:
    """Nearly all of the weight, of each group too, but not a long tail. It stops at bounds.

    `size` is the number of independent rows.
    """
    column = weighted_distribution(values, weights)
    parts = [column, *(weighted_distribution(values[rows], weights[rows]) for rows in groups)]
    ends = [part.bulk(0.5, tail=0.001) for part in parts]
    low, high = np.min(ends), np.max(ends)
    # Contours of few rows reach further beyond them.
    margin = min(max(_MARGIN, size**-0.5), 2 * _MARGIN) * (high - low) or 1e-3 * abs(low) or 1.0
    first, last = column.values[[0, -1]]
    if first < last and column.step:
        margin = max(margin, column.step / 2)
    elif first < last and not support.periodic:
        # An end at which the rows are still dense is a bound, declared or not; so is zero.
        edges = with_sharp_edges(support, column, size)
        support = Support(max(edges.lower, 0.0 if first >= 0 else -np.inf), edges.upper)
    low, high = max(low - margin, support.lower), min(high + margin, support.upper)
    if support.periodic and (low == support.lower or high == support.upper):
        return support
    return Support(float(low), float(high))


def _minus(text: str) -> str:
    return text.replace("-", "−")

"""What the figures of a single column share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.density.results import Histogram, Measure
from phystour.density.support import given_range

HISTOGRAM_GREY = "#d3d7dc"


def draw_histogram(axes: Axes, histogram: Histogram) -> None:
    axes.stairs(histogram.density, histogram.edges, fill=True, color=HISTOGRAM_GREY)
    low, high = histogram.bulk
    axes.set_xlim(low - 0.03 * (high - low), high + 0.03 * (high - low))


def drawn_height(density: Floats) -> float:
    """Of evenly spaced points, the highest; less if a spike would flatten everything else."""
    peak, broad = density.max(), np.quantile(density, 0.9)
    return float(2 * broad if 0.002 * peak < broad < peak / 15 else peak)


def label_in_given_range(axis: Axis, dataset: Dataset, name: str) -> None:
    """A periodic axis starts at its lowest density, but its ticks name the values as given."""
    if not (period := dataset.metadata_of(name).period):
        return
    circle, (low, high) = given_range(dataset.margin(name)[0], period), axis.get_view_interval()
    turns = period * np.arange(*((np.array([low, high + period]) - circle.start) // period))
    if not turns.any():
        return
    wrap = f"wraps from {circle.start + period:.3g} to {circle.start:.3g}".replace("-", "−")
    axis.set_label_text(f"{axis.get_label_text()} ({wrap})")
    usual = MaxNLocator(6).tick_values(low, high)
    step = usual[1] - usual[0]
    firsts = np.ceil((np.maximum(low - turns, circle.start)) / step)
    ticks = {
        value + turn: value + 0.0
        for turn, first in zip(turns, firsts, strict=True)
        # The last tick of a turn must leave room for the first of the next.
        for value in step
        * np.arange(first, min(high - turn, circle.start + period - step / 2) / step)
    }
    axis.set_ticks(list(ticks), [f"{value:.6g}".replace("-", "−") for value in ticks.values()])


def label_axes(axes: Axes, column: str, measure: Measure) -> None:
    axes.set_xlabel(column)
    axes.set_ylabel(f"density per unit {measure}")

"""What the figures of a single column share."""

import numpy as np
from matplotlib.axes import Axes

from phystour.arrays import Floats
from phystour.density.results import Histogram, Measure

HISTOGRAM_GREY = "#d3d7dc"


def draw_histogram(axes: Axes, histogram: Histogram) -> None:
    axes.stairs(histogram.density, histogram.edges, fill=True, color=HISTOGRAM_GREY)
    low, high = histogram.bulk
    axes.set_xlim(low - 0.03 * (high - low), high + 0.03 * (high - low))


def drawn_height(density: Floats) -> float:
    """Of evenly spaced points, the highest; less if a spike would flatten everything else."""
    peak, broad = density.max(), np.quantile(density, 0.9)
    return float(2 * broad if 0.002 * peak < broad < peak / 15 else peak)


def label_axes(axes: Axes, column: str, measure: Measure) -> None:
    axes.set_xlabel(column)
    axes.set_ylabel(f"density per unit {measure}")

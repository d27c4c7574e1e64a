"""What the figures of a single column share."""

from matplotlib.axes import Axes

from phystour.density.results import Histogram, Measure

HISTOGRAM_GREY = "#d3d7dc"


def draw_histogram(axes: Axes, histogram: Histogram) -> None:
    axes.stairs(histogram.density, histogram.edges, fill=True, color=HISTOGRAM_GREY)


def label_axes(axes: Axes, column: str, measure: Measure) -> None:
    axes.set_xlabel(column)
    axes.set_ylabel(f"density per unit {measure}")

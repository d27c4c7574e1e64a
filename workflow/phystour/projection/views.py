"""A dataset's tested views, as stored in views.json."""

from dataclasses import dataclass

from phystour.core.arrays import Floats
from phystour.projection.shapes.description import Description, ShapeName

# A table has several kinds of finding, and views take only a part of its 5% of false alarms.
BEYOND = "beyond the single columns and their correlations"
SIGNIFICANCE_LEVEL = 0.02


@dataclass(frozen=True)
class AxisPair:
    """The best that a corner plot offers under the same index."""

    axes: list[str]
    value: float
    among_all: bool
    """Chosen from all the axes searched, and not only from the view's own."""
    matches: bool = False
    """It shows about as much as the view, or more. The view is then stated as this pair."""


@dataclass(frozen=True)
class ReportedView:
    name: str
    """Such as entropy-1. Its figure is view-<name>, and its guided tour guided-<name>."""
    title: str
    index: str
    rank: int
    value: float
    p_value: float | None
    """Corrected for the number of searches; None when no test applies."""
    p_is_bound: bool
    """No null table scored as high, so the true p-value may be smaller."""
    verdict: str
    """What the test says, as a sentence."""
    basis: dict[str, list[float]]
    """Column → [a, b], in the input's units, after `transforms`."""
    transforms: list[str]
    prepared_basis: Floats
    """Prepared axes × 2: the same view, centred."""
    formulas: list[str]
    """The horizontal and the vertical axis, as text."""
    drivers: dict[str, float]
    """The columns that matter most → their share of what is lost when each is left out."""
    best_pair: AxisPair | None
    is_pair: bool
    """The view is only a pair of plain axes, which a corner plot shows too."""
    scores: dict[str, float]
    """This view under each index that was searched."""
    starts: int
    agreeing: int
    trace: list[float]
    """The index at each plane of `path`."""
    space: Floats
    """Prepared axes × the dimensions that were searched."""
    path: Floats
    """The planes that the search accepted, in `space`. The last is the view."""
    path_values: list[float]
    """The index at even steps along the path."""
    test_rows: int
    """How many independent held-out rows the test had."""
    groups: str | None = None
    """The title of the groups that the index compares."""
    same_as: str | None = None
    """The name of an earlier view, by another index, of the same plane."""
    slice_thickness: float | None = None
    repeats_sources: bool = False
    """It scores less in the single sources than in all of them together."""
    shape: ShapeName = "other"
    """Only a view that passes its test, or needs none, gets a name."""
    description: Description | None = None
    """The measures and parts of that shape."""
    told_apart: list[float] | None = None
    """The share of held-out rows whose group follows from the view, and what guessing gives."""

    @property
    def significant(self) -> bool:
        passes = self.p_value is not None and self.p_value <= SIGNIFICANCE_LEVEL
        return passes and not self.repeats_sources

    @property
    def is_drawn(self) -> bool:
        """Each index's best view has a figure and a tour; later ones only if they pass."""
        return self.rank == 1 or self.significant


@dataclass(frozen=True)
class Views:
    views: list[ReportedView]
    set_aside: dict[str, str]
    """Column → why the search left it out."""
    notes: list[str]
    heavy_tails: bool = False
    """The table is elliptical with heavy tails, and no view shows more than that."""

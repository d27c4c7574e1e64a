"""A dataset's tested views, as stored in views.json."""

from dataclasses import dataclass

from phystour.arrays import Floats

SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True)
class AxisPair:
    """The best that a corner plot offers under the same index."""

    axes: list[str]
    value: float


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
    """The columns that matter most → their share of the view."""
    best_pair: AxisPair | None
    is_pair: bool
    """The view is only a pair of plain axes, which a corner plot shows too."""
    scores: dict[str, float]
    """This view under each index that was searched."""
    starts: int
    agreeing: int
    trace: list[float]
    slice_thickness: float | None = None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value <= SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class Views:
    views: list[ReportedView]
    set_aside: dict[str, str]
    """Column → why the search left it out."""
    notes: list[str]

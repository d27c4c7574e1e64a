"""What a search returns."""

from dataclasses import dataclass, field

from phystour.core.arrays import Floats


@dataclass(frozen=True)
class Trace:
    """The steps that the winning start accepted. The last plane is the result."""

    planes: Floats
    values: Floats
    """The index, as `score` gives it, at each plane."""
    starts: int
    agreeing: int
    """How many starts led to this view."""


@dataclass(frozen=True)
class Standing:
    """What the default search has learnt of a view. Other indexes leave the defaults."""

    evidence: float = 0.0
    """Nats per row beyond the margins and chance. Above 0, the view is convincing."""
    bandwidth: float | None = None
    """That of the contrast that polishes and tests a thin view, in place of the index."""
    keeps_columns: bool = False
    """The polish may not add columns: they could only gain by chance or by their own margins."""
    stays_near: bool = False
    """The polish may not go far: the table has striking margins, to which it could slide off."""
    in_ranks: list[int] = field(default_factory=list)
    """Columns whose ranks have structure that no view of their plain values shows."""


@dataclass(frozen=True)
class Optimum:
    plane: Floats
    """Orthonormal in the coordinates that were searched."""
    value: float
    trace: Trace
    standing: Standing = field(default_factory=Standing)

    def rank(self, sign: int) -> tuple[bool, float]:
        """Sorts the best first."""
        return self.standing.evidence <= 0, -sign * self.value


@dataclass(frozen=True)
class Found:
    basis: Floats
    """The table's axes × 2; the row of a pruned axis is zero."""
    optimum: Optimum
    """The same view in the coordinates that were searched."""
    tested: Floats
    """The plane as it was before the held-out rows had any say."""


@dataclass(frozen=True)
class View:
    basis: Floats
    """Columns × 2, so that X @ basis is the view."""
    value: float
    """The index of that view, once it is centred."""
    p_value: float
    """From held-out rows, corrected for the number of views."""
    test_rows: int
    """How many independent rows the test had. With 0 there was none, and `p_value` is 1."""

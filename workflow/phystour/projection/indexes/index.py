"""What the search needs to know about an index."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.errors import InputError

Function = Callable[[Floats, Floats, Ints | None], float]
"""(rows × 2 view, weights, groups) to the value."""
Gradients = Callable[[Floats], Floats]
"""Takes views of shape (count, 2, rows), returns their values, and overwrites each view with the
gradient of its value."""
GradientsFor = Callable[[Floats, Ints | None], Gradients]
"""Binds the rows' weights and groups. The rows are sorted by group."""

_ROUNDING = 1e4
_MAX_POLISHED_CELLS, _MIN_POLISHED_ROWS = 3_000_000, 20_000


@dataclass(frozen=True)
class Index:
    name: str
    function: Function | None
    """None for an index that needs more of the table than the view."""
    sign: int = 1
    """−1 where low values are the interesting ones."""
    needs_groups: bool = False
    rotation_invariant: bool = False
    whitens: bool = False
    """Whether the index whitens the view. Its gradients then assume a whitened one."""
    trims: bool = False
    """Whether the index ignores far outliers. The search then leaves them out too."""
    is_initial: bool = False
    """Whether this is `entropy`, whose search also finds the starts for every other index."""
    bounded: bool = True
    """Whether values end at 1, so that small changes near 1 matter."""
    gradients: tuple[GradientsFor, ...] = ()
    """Smooth forms from coarse to fine, ending with the index itself; none if derivative-free."""
    solve: Callable[[Floats, Floats, Ints | None], Floats] | None = None
    """(table, weights, groups) to the best plane, where there is a closed form."""
    of_table: Callable[[Floats, Floats, Floats], float] | None = None
    """(table, plane, weights) to the value, in place of `function`."""
    cheapness: float = 1.0
    """Multiplies the number of starts and steps that a search spends."""
    search_rows: int = 2_000
    """The search explores on a subsample of this size."""
    polish_rows: int = 20_000
    """The final refinement uses at most this many rows."""
    thread_safe: bool = True
    for_few_rows: Callable[[float], Function] | None = None
    """Rows per group to a smoother form, which a test on so few rows has more power with."""

    @property
    def is_derivative_free(self) -> bool:
        return not (self.gradients or self.solve)

    def rows_to_polish(self, table: Floats) -> int:
        return min(self.polish_rows, max(_MAX_POLISHED_CELLS // table.shape[1], _MIN_POLISHED_ROWS))

    def score(self, xy: Floats, weights: Floats, groups: Ints | None = None) -> float:
        """The published value of a rows × 2 view."""
        if self.function is None:
            raise InputError(
                f"'{self.name}' scores a slice through a whole table, not a 2-D view. "
                "It can be searched with pursue."
            )
        self.check_groups(groups)
        return float(self.function(np.ascontiguousarray(xy), weights, groups))

    def at(
        self, table: Floats, plane: Floats, weights: Floats, groups: Ints | None = None
    ) -> float:
        """The published value of an orthonormal plane through a centred table."""
        if self.of_table is not None:
            return self.of_table(table, plane, weights)
        view = table @ plane
        # Rounding off the last digits restores the ties of a column with few values, which the
        # product breaks in step with the other columns.
        large = _ROUNDING * np.abs(view).max()
        return self.score(view + large - large, weights, groups)

    def yardstick(self, merit: float) -> float:
        """What a change of the index is to be compared with."""
        return min(abs(merit), abs(1 - abs(merit))) if self.bounded else abs(merit)

    def check_groups(self, groups: Ints | None) -> None:
        if self.needs_groups and groups is None:
            raise InputError(f"The index '{self.name}' compares groups, but none were given.")


def as_batch(xy: Floats) -> Floats:
    """A copy of one view, in the layout that `Gradients` take."""
    return np.array(xy.T[None], order="C")

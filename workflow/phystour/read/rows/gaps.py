"""Which rows and columns to give up for a table without gaps."""

from dataclasses import dataclass, field

import numpy as np

from phystour.core.arrays import Bools, Floats

_COMPLETE_SHARE = 0.9
_ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass
class Ledger:
    """The rows still in use, and why the others are not. A row counts under its first reason."""

    kept: Bools
    left_out: dict[str, int] = field(default_factory=dict)

    def leave_out(self, reason: str, rows: Bools) -> int:
        if count := int(np.count_nonzero(rows & self.kept)):
            self.left_out[reason] = self.left_out.get(reason, 0) + count
            self.kept = self.kept & ~rows
        return count


def why_useless(values: Floats) -> str | None:
    """For finite values. A spread in the last bit or two is rounding, as in x + (1 − x)."""
    if not values.size:
        return "empty"
    low, high = values.min(), values.max()
    return f"constant at {low:.10g}" if high - low <= _ROUNDING * max(-low, high) else None


def gappiest(
    gaps: dict[str, Bools], kept: Bools, optional: list[str], columns: int, rows_first: bool
) -> list[str]:
    """The columns to leave out so that the complete block keeps the most cells.

    None goes once 90% of the rows are complete. With `rows_first`, they go until then, if that
    leaves two columns.
    """
    missing = np.zeros(len(kept), dtype=np.int32)
    for rows in gaps.values():
        missing += rows
    # No choice of columns can save a row that has no value, or lacks one that must stay.
    savable = kept & (missing < columns)
    for name in gaps.keys() - set(optional):
        savable &= ~gaps[name]
    order = sorted(optional, key=lambda name: -np.count_nonzero(gaps[name] & savable))
    cells = []
    for count in range(min(len(order), max(columns - 2, 0)) + 1):
        if count:
            missing -= gaps[order[count - 1]]
        complete = np.count_nonzero(savable & (missing == 0))
        cells.append(complete * (columns - count))
        if complete >= _COMPLETE_SHARE * np.count_nonzero(savable):
            if rows_first:
                return order[:count]
            break
    return order[: int(np.argmax(cells))]

"""The widget's state: users see input rows and their own columns, the browser rows and frames."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from anywidget import AnyWidget
from traitlets import Bunch, default, observe, validate

from phystour.core.arrays import Ints
from phystour.notebook.widget.planes import Plane, Planes
from phystour.notebook.widget.rows import Rows


class _Selection(traitlets.TraitType):
    def set(self, widget: Any, given: Any) -> None:
        positions = widget._rows.checked(given)
        # traitlets cannot compare arrays, and would call observers when nothing has changed.
        if not np.array_equal(positions, widget.selection):
            super().set(widget, positions)


class TourWidget(AnyWidget):
    """The report's player. `selection` and `plane` can be read, set and observed.

    selection
        The selected rows as ascending positions in the input, from 0, so that
        `frame.iloc[widget.selection]` holds them. Set it to positions, to a mask over all input
        rows, or to None.

        A selection made in the player holds the rows of the marked points, and no others. So it
        has no row that was left out on reading (gaps, burn-in), and none beyond the subsample
        that the player shows of a large table. Repeats of a row are one point: the player counts
        it once, and the selection holds them all.

        A selection set from Python reads back as it was set. Rows that the player does not show
        stay in it, unmarked, until the selection is changed in the player.
    weights
        The rows that the player shows, by position in the input, with their weights. In a
        subsample these also stand for the rows that are not shown, so average over a selection
        with `widget.weights.loc[widget.selection]` and not with the input's own weights.
    plane
        The view as {column: [a, b]}, like a config's `planes` and a view's `basis`. The pairs
        multiply the columns in their own units, after any logarithm, periodic cut or unit rows.
        While the tour plays, this is the plane where it last stood still. Setting it to such a
        mapping, or to a view, stops the tour there. If the two directions share no column, and one
        is over ten times as wide as the other, the player stretches the picture to a square.
    """

    _esm = Path(__file__).with_name("display.js").read_text("utf-8")
    _page = traitlets.Unicode().tag(sync=True)
    _marked = traitlets.List[int]().tag(sync=True)
    """Among the player's rows, ascending."""
    _frame = traitlets.Any().tag(sync=True)
    """The player's axes × 2, or None while it follows a tour."""

    selection = _Selection()
    plane = traitlets.Any()

    def __init__(self, page: str, rows: Rows, planes: Planes, first_plane: Plane) -> None:
        self._rows, self._planes, self._first_plane = rows, planes, first_plane
        self._frame_asked_for: list[list[float]] | None = None
        super().__init__(_page=page)

    @property
    def weights(self) -> pd.Series:
        return self._rows.weights.copy()

    @default("selection")
    def _no_rows(self) -> Ints:
        return self._rows.checked(None)

    @default("plane")
    def _start_of_the_tour(self) -> Plane:
        return self._first_plane

    @observe("selection")
    def _mark(self, _: Bunch) -> None:
        self._marked = self._rows.in_player(self.selection)

    @observe("_marked")
    def _follow_marks(self, _: Bunch) -> None:
        if self._marked != self._rows.in_player(self.selection):
            self.selection = self._rows.in_input(self._marked)

    # No observer: the same plane must be shown again after the tour has moved on.
    @validate("plane")
    def _show(self, proposal: Bunch) -> Plane:
        plane = self._planes.checked(proposal.value)
        if self._frame is None or plane != self._planes.plane(self._frame):
            self._frame_asked_for = self._planes.frame(plane)
            self._frame = self._frame_asked_for
        return plane

    @observe("_frame")
    def _follow_frame(self, _: Bunch) -> None:
        if self._frame is not None and self._frame is not self._frame_asked_for:
            self.plane = self._planes.plane(self._frame)

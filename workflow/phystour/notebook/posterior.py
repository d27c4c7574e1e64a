"""A posterior's constraints, what it adds to its prior, and its tension with other runs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from phystour.notebook import html
from phystour.notebook.parts import Part
from phystour.posterior.constrained import Constrained
from phystour.posterior.constraints import Constraints
from phystour.posterior.tension.result import Tension, Tensions
from phystour.present.constraint_table import constraint_frame, constraint_latex
from phystour.present.sentences import constrained, tension

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ConstraintsResult(Part[Constraints]):
    @property
    def table(self) -> pd.DataFrame:
        """As in constraints.csv."""
        return constraint_frame(self._source.analysis_with())

    @property
    def latex(self) -> str:
        """As in constraints.tex."""
        return constraint_latex(self._source.analysis_with())

    def _text(self) -> str:
        return self.table.to_string(index=False)

    def _repr_html_(self) -> str:
        return html.with_table("Intervals and limits", self.table)


class ConstrainedResult(Part[Constrained]):
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The posterior and its prior along the best-constrained combination."""
        return self._plot("constrained", ax)

    def _text(self) -> str:
        said = [finding.sentence for finding in constrained.describe(self._stored)]
        return " ".join(said or self._stored.notes)


class TensionResult(Part[Tensions]):
    """The pairs of runs, those that differ most first."""

    def __len__(self) -> int:
        return len(self._stored.pairs)

    def __getitem__(self, position: int) -> Tension:
        return self._stored.pairs[position]

    def plot(
        self, ax: "Axes | None" = None, runs: Sequence[str] | None = None, show: str = "plane"
    ) -> "Axes":
        """`show` is `plane`, `combination` or `shifts`. By default, the runs that differ most."""
        return self._plot("tension", ax, runs, show)

    def _text(self) -> str:
        return " ".join(finding.sentence for finding in tension.describe(self._stored))

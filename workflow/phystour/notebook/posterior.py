"""A posterior's constraints, what it adds to its prior, and its tension with other runs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from phystour.core.numbers import power_of_ten
from phystour.notebook import html
from phystour.notebook.parts import Part
from phystour.posterior.constrained import Constrained
from phystour.posterior.constraints import Constraints
from phystour.posterior.tension.result import Tension, Tensions
from phystour.present.constraint_table import (
    Cell,
    constraint_frame,
    constraint_latex,
    constraint_table,
)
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
        heading, quoted = self._quoted()
        return f"{heading}\n{quoted.to_string()}" if len(quoted) else heading

    def _repr_html_(self) -> str:
        return html.with_table(*self._quoted(), rows=None)

    def _quoted(self) -> tuple[str, pd.DataFrame]:
        """The table of `latex` in plain text."""
        if (table := constraint_table(self._source.analysis_with())) is None:
            return "No constraints.", pd.DataFrame()
        heads = [f"{run} {level}".strip() for run in table.runs or [""] for level in table.levels]
        cells = {row.name: [_plain(one) for one in row.cells] for row in table.rows}
        notes = "".join(f" {mark} {meaning}" for mark, meaning in table.footnotes.items())
        heading = f"Medians with their credible intervals, or one-sided limits.{notes}"
        return heading, pd.DataFrame.from_dict(cells, "index", columns=heads)


def _plain(cell: Cell) -> str:
    text = re.sub(r"\^\{(\+.*?)\}_\{(-.*?)\}", r" (\1, \2)", cell.text.replace("$", ""))
    text = re.sub(r"\s*\\times\s*10\^\{(.*?)\}", lambda m: f" × {power_of_ten(int(m[1]))}", text)
    text = text.replace(r"\pm", " ± ").replace("-", "−")
    return f"{text} {cell.marks}".strip()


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

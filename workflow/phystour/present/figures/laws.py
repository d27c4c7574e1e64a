"""One figure per law: the plane edge-on with error bars, and the residuals."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.laws.points import Shape, points_of
from phystour.laws.result import Law, figure_name
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.formula_text import formula_title
from phystour.present.figures.parts.style import column_label, literal, new_figure
from phystour.present.labelled_relations import labelled_laws
from phystour.present.naming import named

_MAX_POINTS, _MAX_ERROR_BARS = 10_000, 150


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    for position, law in enumerate(labelled_laws(analysis)):
        figure, grid = new_figure(5.6, 5.2, 2, 1, height_ratios=[3, 1], sharex=True)
        numbers = plot(grid[0, 0], analysis, law, grid[1, 0])
        caption = "The line is the law, seen edge-on; the residuals are below it."
        if law.with_errors and law.rows > _MAX_ERROR_BARS:
            caption += f" {_MAX_ERROR_BARS} rows show their error bars."
        if law.orthogonal or law.terms.keys() & law.with_errors:
            caption += " Scatter along the horizontal axis tilts the residuals even of a true law."
        title = f"{named(law.target)} from {', '.join(map(named, law.terms))}"
        yield CaptionedFigure(Entry(figure_name(position), "laws", title, caption), figure, numbers)


def plot(axes: Axes, analysis: Analysis, law: Law, below: Axes | None = None) -> pd.DataFrame:
    """The target against the sum of the terms, and the residuals `below`. Returns what is drawn."""
    dataset = analysis.dataset
    shape = Shape(law.columns, tuple(law.logarithms), law.offsets_by)
    points, rows, levels = points_of(dataset, shape)
    slopes = np.array(list(law.terms.values()))
    along = slopes if len(slopes) > 1 else np.ones(1)
    offsets = np.array([law.offsets[name] for name in levels] or [0.0])[points.groups]
    fit = points.values[:, 1:] @ slopes + (0 if levels else law.level)
    drawn = pd.DataFrame(
        {
            "row": rows,
            "x": points.values[:, 1:] @ along,
            "target": points.values[:, 0] - offsets,
            "fit": fit,
            "x_error": np.sqrt(np.abs(points.covariances[:, 1:, 1:] @ along @ along)),
            "target_error": np.sqrt(points.covariances[:, 0, 0]),
            "bad": rows.isin(law.bad_rows),
        }
    )
    drawn = _some(drawn, _MAX_POINTS)
    good, bad = drawn[~drawn["bad"]], drawn[drawn["bad"]]
    if law.with_errors:
        bars = _some(good, _MAX_ERROR_BARS)
        x, y, dy, dx = bars[["x", "target", "target_error", "x_error"]].to_numpy().T
        axes.errorbar(x, y, dy, dx, fmt="none", ecolor=palette.INK, elinewidth=0.5, alpha=0.5)
    ends = drawn.loc[[drawn["x"].idxmin(), drawn["x"].idxmax()]]
    size = float(np.clip(4000 / len(drawn), 2, 14))
    for panel, share in ((axes, 0), (below, 1)):
        if panel is None:
            continue
        y = drawn["target"] - share * drawn["fit"]
        panel.scatter(good["x"], y[good.index], size, palette.MUTED, lw=0, rasterized=True)
        panel.scatter(
            bad["x"], y[bad.index], 10, palette.ACCENT, marker="x", lw=0.6, label="left out"
        )
        panel.plot(ends["x"], (1 - share) * ends["fit"], color=palette.INK, linewidth=1)
    if len(bad):
        axes.legend()

    def name_of(name: str) -> str:
        label = column_label(name, dataset.metadata_of(name)).replace("\n", " ")
        return f"log10({label})" if name in law.logarithms else label

    parts = [f"{term:.4g} {name_of(name)}" for name, term in law.terms.items()]
    x_label = " + ".join(parts).replace("+ -", "− ") if parts[1:] else name_of(*law.terms)
    (below or axes).set_xlabel(x_label.replace("-", "−", x_label.startswith("-")))
    less = f" − offset({literal(law.offsets_by)})" if law.offsets_by else ""
    axes.set_ylabel(name_of(law.target) + less)
    axes.set_title(formula_title(law.latex, law.formula, dataset))
    if below is not None:
        below.set_ylabel("data − fit")
    return drawn


def _some(frame: pd.DataFrame, most: int) -> pd.DataFrame:
    return frame.iloc[np.linspace(0, len(frame) - 1, min(most, len(frame))).astype(int)]

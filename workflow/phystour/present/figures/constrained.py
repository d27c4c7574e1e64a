"""The posterior against the prior, along the combinations that the data constrain best."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.posterior.constrained import Constrained, Mode
from phystour.posterior.prior_modes import along
from phystour.posterior.prior_pair import has_long_tails, paired
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import new_figure, short_label
from phystour.present.sentences.constrained import FIGURE, narrowing

_BINS, _TAILS, _MIN_LOG_SPAN = 30, (0.003, 0.997), 100
_LETTERS_IN_A_LINE = 30


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    result = analysis.optional("constrained", Constrained)
    if result is None or not result.modes:
        return
    count = len(result.modes)
    figure, [panels] = new_figure(max(2.5 * count, 4), 2.8, 1, count)
    tables = [
        _draw_mode(axes, analysis.dataset, mode)
        for axes, mode in zip(panels, result.modes, strict=True)
    ]
    for axes in panels[1:]:
        axes.set_ylabel("")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    caption = (
        "The posterior and the prior of the best-constrained combinations, each scaled to its "
        "peak. Above each are the posterior's mean and standard deviation, and how many times "
        "narrower than the prior it is."
    )
    entry = Entry(FIGURE, "constraints", "Against the prior", caption)
    yield CaptionedFigure(entry, figure, pd.concat(tables, ignore_index=True))


def plot(axes: Axes, analysis: Analysis, mode: Mode | None = None) -> None:
    """By default, the best-constrained combination."""
    result = analysis.result("constrained", Constrained)
    if result.runs:
        raise InputError("Each run has its own prior. Plot one of the runs.")
    if mode is None and not result.modes:
        raise InputError(" ".join(["No combination is narrower than its prior.", *result.notes]))
    _draw_mode(axes, analysis.dataset, mode or result.modes[0])
    axes.legend()


def _draw_mode(axes: Axes, dataset: Dataset, mode: Mode) -> pd.DataFrame:
    assert dataset.prior is not None
    columns = paired(dataset, dataset.prior, list(mode.terms))
    pair = along(mode.form, np.array(list(mode.terms.values())), columns)
    if mode.form == "power":
        pair = pair.holding(np.exp(pair.posterior), np.exp(pair.prior))
    low, high = moments.quantiles(pair.prior, pair.prior_weights, _TAILS)
    is_log = min(pair.prior.min(), pair.posterior.min()) > 0 and high > _MIN_LOG_SPAN * low
    if is_log := is_log and (mode.form == "power" or has_long_tails(pair)):
        pair = pair.holding(np.log(pair.posterior), np.log(pair.prior))
    tables = []
    for name, values, weights, colour, opacity in (
        ("prior", pair.prior, pair.prior_weights, palette.MUTED, 0.3),
        ("posterior", pair.posterior, pair.posterior_weights, palette.POINTS, 0.8),
    ):
        heights, edges = np.histogram(values, _BINS, _window(values, weights), weights=weights)
        heights, edges = heights / heights.max(), np.exp(edges) if is_log else edges
        axes.stairs(heights, edges, fill=True, color=colour, alpha=opacity, label=name)
        # An outline keeps a posterior visible that is narrower than a pixel.
        axes.stairs(heights, edges, color=colour, linewidth=0.8)
        bins = {"from": edges[:-1], "to": edges[1:], "height": heights}
        tables.append(pd.DataFrame({"combination": mode.formula, "of": name, **bins}))
    if is_log:
        axes.set_xscale("log")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    else:
        axes.locator_params(axis="x", nbins=4)
    axes.set(xlabel=_label(dataset, mode), ylabel="Density / peak", yticks=[], ylim=(0, 1.05))
    title = f"{mode.measured}\n{narrowing(mode)} times narrower"
    axes.set_title(title, fontsize=9)
    return pd.concat(tables)


def _window(values: Floats, weights: Floats) -> tuple[float, float]:
    low, first, third, high = moments.quantiles(values, weights, [_TAILS[0], 0.25, 0.75, _TAILS[1]])
    reach = 5 * (third - first) or np.inf
    return max(low, first - reach), min(high, third + reach)


def _label(dataset: Dataset, mode: Mode) -> str:
    lines = [""]
    for place, (name, term) in enumerate(mode.terms.items()):
        text = short_label(name, dataset.metadata_of(name))
        if mode.form == "linear":
            sign = "− " if term < 0 else "+ " * bool(place)
            text = sign + f"{abs(term):.12g} " * (abs(term) != 1) + text
        elif term != 1:
            text = f"({text})$^{{{term:.12g}}}$"
        drawn = re.sub(r"\\[a-zA-Z]+|[${}^]", "", lines[-1] + text)
        if place and len(drawn) > _LETTERS_IN_A_LINE:
            lines.append("")
        lines[-1] = f"{lines[-1]} {text}".strip()
    return "\n".join(lines)

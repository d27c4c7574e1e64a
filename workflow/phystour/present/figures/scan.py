"""A scan's Δχ² regions, its observables' responses, and its groups of like predictions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from phystour.analysis.analysis import Analysis
from phystour.core.errors import InputError
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import column_label, new_figure, short_label
from phystour.present.sentences.scan import GROUPS, REGIONS, RESPONSES
from phystour.scan.result import Fit, PredictionGroups, Scan
from phystour.scan.statistic import fit_statistics

LEVELS = (2.30, 6.18, 11.83)
"""The quantiles of χ² with two degrees of freedom at 68.27%, 95.45% and 99.73%."""
_SHADES, _BEYOND = ("#0b4f7c", "#4f9fd0", "#b9dbef"), "#d9dbde"
_MAX_PARAMETERS, _MAX_OBSERVABLES, _MAX_DOTS, _PROFILE_BINS = 6, 25, 3000, 200
_TOP = 10
_STAR = {"marker": "*", "markersize": 10, "color": palette.ACCENT, "mec": "white", "mew": 0.5}


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    scan = analysis.optional("scan", Scan) or Scan([])
    if scan.fit and scan.fit.intervals:
        yield _regions(analysis, scan, scan.fit)
    if scan.responses:
        yield _responses(analysis, scan)
    if scan.groups:
        yield _groups(analysis, scan, scan.groups)


def plot(axes: Axes, analysis: Analysis, figure: str | None = None) -> None:
    """One panel of the named figure; by default, of the first that the scan has."""
    scan = analysis.result("scan", Scan)
    if scan.fit and scan.fit.intervals and figure in (None, REGIONS):
        delta, names = _delta(analysis, scan.fit), scan.parameters
        if names[1:]:
            _draw_pair(axes, analysis, scan, delta, *names[:2])
            axes.legend(handles=_keys())
        else:
            _draw_profile(axes, analysis, scan, delta, names[0])
    elif scan.groups and figure == GROUPS:
        _draw_groups(axes, analysis, scan, _grouped(analysis, scan.groups), _plane(scan))
    elif scan.responses:
        _draw_responses(axes, analysis, scan)
    else:
        raise InputError("There is nothing to plot: that needs a scan with a χ² or observables.")


def _delta(analysis: Analysis, fit: Fit) -> pd.Series:
    chi2 = pd.Series(fit_statistics(analysis.dataset)[0].chi2, analysis.dataset.values.index)
    return (chi2[np.isfinite(chi2)] - (fit.minimum or 0.0)).clip(lower=0).rename("Δχ²")


def _set_up(axes: Axes, analysis: Analysis, scan: Scan, names: list[str]) -> None:
    for name, letter in zip(names, "xy", strict=False):
        axes.set(**{f"{letter}label": column_label(name, analysis.dataset.metadata_of(name))})
        if name in scan.logged:
            axes.set(**{f"{letter}scale": "log"})


def _keys() -> list[Patch | Line2D]:
    bands = [
        Patch(color=shade, label=f"Δχ² ≤ {level:.2f} ({number}σ)")
        for number, (level, shade) in enumerate(zip(LEVELS, _SHADES, strict=True), 1)
    ]
    return [*bands, Line2D([], [], linestyle="", label="best fit", **_STAR)]  # type: ignore[arg-type]


def _regions(analysis: Analysis, scan: Scan, fit: Fit) -> CaptionedFigure:
    names, delta = scan.parameters[:_MAX_PARAMETERS], _delta(analysis, fit)
    side = max(1.6 * len(names), 5.2 if names[1:] else 3.4)
    figure, panels = new_figure(side, side, len(names), len(names), sharex="col")
    tables = []
    for (row, column), axes in np.ndenumerate(panels):
        if column > row:
            axes.remove()
        elif column == row:
            tables.append(_draw_profile(axes, analysis, scan, delta, names[row]))
            if 0 < row < len(names) - 1:
                axes.set(ylabel="", yticklabels=[])
            elif row:
                axes.yaxis.set(ticks_position="right", label_position="right")
                axes.spines["right"].set_visible(True)
        else:
            tables.append(_draw_pair(axes, analysis, scan, delta, names[column], names[row]))
            if column:
                axes.set_ylabel("")
                axes.tick_params(labelleft=False)
        if row < len(names) - 1:
            axes.set_xlabel("")
    caption = (
        f"Δχ² from {fit.statistic}. Each profile shows the lowest Δχ² of the points at each value; "
        "its grey band is the interval at Δχ² = 1."
    )
    if names[1:]:
        figure.legend(handles=_keys(), loc="upper right")
        caption += (
            " Each pair shows the lowest Δχ² over the other parameters, with the thresholds for "
            "two degrees of freedom (68.3%, 95.4% and 99.7%). Grey dots are points beyond them."
        )
    if fit.method != "points":
        caption += " The scan is coarse, so the true regions reach beyond its points."
    if names != scan.parameters:
        caption += f" These are the first {len(names)} of {len(scan.parameters)} parameters."
    entry = Entry(REGIONS, "scan", "The allowed region", caption)
    return CaptionedFigure(entry, figure, pd.concat(tables, ignore_index=True))


def _draw_profile(
    axes: Axes, analysis: Analysis, scan: Scan, delta: pd.Series, name: str
) -> pd.DataFrame:
    assert scan.fit
    values, interval = analysis.dataset.values[name][delta.index], scan.fit.intervals[name]
    is_grid = 2 * values.nunique() <= len(values) or len(scan.parameters) == 1
    bins = values if is_grid else values.rank() * _PROFILE_BINS // (len(values) + 1)
    rows = delta.groupby(bins).idxmin()
    style = {"linewidth": 1.2} if is_grid else {"linestyle": "", "marker": ".", "markersize": 3}
    axes.plot(values[rows], delta[rows], color=_SHADES[0], **style)
    ends = interval.ends
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        axes.axvspan(low, high, color=_BEYOND, linewidth=0, zorder=0)
    axes.axhline(1, color=palette.MUTED, linewidth=0.7, linestyle="--")
    axes.set(ylim=(-0.3, _TOP), ylabel="Δχ²")
    _set_up(axes, analysis, scan, [name])
    return pd.DataFrame({"x column": name, "x": values[rows], "Δχ²": delta[rows]})


def _draw_pair(
    axes: Axes, analysis: Analysis, scan: Scan, delta: pd.Series, x: str, y: str
) -> pd.DataFrame:
    assert scan.fit
    values = analysis.dataset.values.loc[delta.index, [x, y]]
    lowest = delta.groupby([values[x].rename("x"), values[y].rename("y")]).min()
    table = lowest.reset_index()
    bands = np.searchsorted(LEVELS, table["Δχ²"])
    # Random points have as many values as rows; a grid may lack some of its nodes.
    if is_grid := values[x].nunique() * values[y].nunique() <= 2 * len(lowest):
        grid = lowest.unstack("x")
        heights = np.sqrt(grid.to_numpy())
        axes.contourf(grid.columns, grid.index, heights, [-1, *np.sqrt(LEVELS)], colors=_SHADES)
    for band, shade in reversed(list(enumerate((*_SHADES, _BEYOND)))):
        if band == len(LEVELS) or not is_grid:
            own = table[bands == band]
            if is_grid:
                own = _every_nth_node(own)
            else:
                own = own.sample(min(len(own), _MAX_DOTS), random_state=analysis.seed)
            size = 3 if is_grid else np.clip(3000 / len(table), 4, 14)
            axes.scatter(own["x"], own["y"], size, shade, linewidths=0, rasterized=len(own) > 500)
    best = [scan.fit.intervals[name].best for name in (x, y)]
    axes.plot(*best, clip_on=False, **_STAR)  # type: ignore[arg-type]
    _set_up(axes, analysis, scan, [x, y])
    return table.nsmallest(_MAX_DOTS, "Δχ²").assign(**{"x column": x, "y column": y})


def _every_nth_node(nodes: pd.DataFrame) -> pd.DataFrame:
    """A random choice would leave holes that look like points that failed."""
    places = nodes[["x", "y"]].rank(method="dense") - 1
    strides = np.ceil(nodes[["x", "y"]].nunique() / np.sqrt(_MAX_DOTS))
    return nodes[(places % strides == 0).all(axis=1)]


def _responses(analysis: Analysis, scan: Scan) -> CaptionedFigure:
    rows = min(len(scan.responses), _MAX_OBSERVABLES)
    figure, [[axes]] = new_figure(3.2 + 0.6 * len(scan.parameters), 1.2 + 0.24 * rows)
    unit = _draw_responses(axes, analysis, scan)
    caption = (
        f"How much each observable changes, in units of its {unit}, per unit of each parameter: "
        "the slopes of a plane through the whole scan. The colour shows the change across the "
        "parameter's range. The observables that vary most come first. In brackets is the share "
        "of the variance that the plane explains, where it is under 95%."
    )
    numbers = pd.DataFrame(
        [
            (
                one.observable,
                one.basis,
                one.unit,
                one.spread,
                one.linear_share,
                *one.slopes.values(),
            )
            for one in scan.responses
        ],
        columns=["observable", "basis", "unit", "spread", "linear share", *scan.parameters],
    )
    return CaptionedFigure(
        Entry(RESPONSES, "scan", "What responds to what", caption), figure, numbers
    )


def _draw_responses(axes: Axes, analysis: Analysis, scan: Scan) -> str:
    """Returns the unit. Observables without errors cannot be compared with those that have one."""
    dataset, names = analysis.dataset, scan.parameters
    shown = ([one for one in scan.responses if one.basis != "size"] or scan.responses)[
        :_MAX_OBSERVABLES
    ]
    unit = "typical value" if shown[0].basis == "size" else "error"
    slopes = np.array([[one.slopes[name] for name in names] for one in shown])
    ranges = [
        np.ptp(np.log(v) if n in scan.logged else v) for n, v in dataset.values[names].items()
    ]
    changes = slopes * ranges
    most = max(np.abs(changes).max(), max(one.spread for one in shown))
    image = axes.imshow(changes, "RdBu_r", vmin=-most, vmax=most, aspect="auto")
    for (row, column), slope in np.ndenumerate(slopes):
        share = abs(changes[row, column]) / most
        text = f"{float(f'{slope:.2g}'):g}".replace("-", "−") if share > 1e-3 else "≈ 0"
        colour = "white" if share > 0.6 else palette.INK
        axes.text(column, row, text, ha="center", va="center", size=8, color=colour)
    across = [
        short_label(name, dataset.metadata_of(name), log=name in scan.logged) for name in names
    ]
    down = [
        short_label(one.observable, dataset.metadata_of(one.observable))
        + f" ({one.linear_share:.0%})" * (one.linear_share < 0.95)
        for one in shown
    ]
    axes.set_xticks(range(len(names)), across, rotation=45 * (max(map(len, across)) > 8))
    axes.set_yticks(range(len(shown)), down)
    axes.figure.colorbar(image, ax=axes, label=f"change / {unit}")
    return unit


def _grouped(analysis: Analysis, groups: PredictionGroups) -> tuple[pd.DataFrame, np.ndarray]:
    from phystour.scan.groups import group_codes

    values = analysis.dataset.values
    shown = values.sample(min(len(values), _MAX_DOTS), random_state=analysis.seed)
    return shown, group_codes(groups, shown[groups.observables].to_numpy())


def _plane(scan: Scan) -> list[str]:
    """The parameters that tell the groups apart; beside a single one, an observable."""
    assert scan.groups
    names = [*dict.fromkeys([*scan.groups.parameters, *scan.parameters])][:2]
    return [*sorted(names, key=scan.parameters.index), scan.groups.observables[0]][:2]


def _groups(analysis: Analysis, scan: Scan, groups: PredictionGroups) -> CaptionedFigure:
    shown, codes = grouped = _grouped(analysis, groups)
    # The strongest observable, against the one that varies most independently of it.
    scaled = shown[groups.observables].to_numpy() / groups.scales
    covariance = np.atleast_2d(np.cov(scaled.T))
    other = int(np.argmax(np.diag(covariance) - covariance[0] ** 2 / covariance[0, 0]))
    across = groups.observables[other] if other else _plane(scan)[0]
    planes = _plane(scan), [across, groups.observables[0]]
    figure, [panels] = new_figure(6.8, 3.3, 1, 2)
    for axes, names, title in zip(panels, planes, ("Parameters", "Predictions"), strict=True):
        _draw_groups(axes, analysis, scan, grouped, names)
        axes.set_title(title)
    unit = "error" if groups.in_errors else "standard deviation over the scan"
    caption = (
        f"Points of one colour have similar predictions, with each observable in units of its "
        f"{unit}. The groups cut up a continuum and are no clusters. Where their borders run along "
        "a direction in the parameters, the observables tell little about that direction."
    )
    numbers = shown[[*dict.fromkeys([*planes[0], *planes[1]])]].copy()
    numbers.insert(0, "group", codes + 1, allow_duplicates=True)
    numbers.insert(0, "row", shown.index, allow_duplicates=True)
    entry = Entry(GROUPS, "scan", "Points with similar predictions", caption)
    return CaptionedFigure(entry, figure, numbers.sort_index())


def _draw_groups(
    axes: Axes,
    analysis: Analysis,
    scan: Scan,
    grouped: tuple[pd.DataFrame, np.ndarray],
    names: list[str],
) -> None:
    shown, codes = grouped
    size, colours = np.clip(6000 / len(codes), 4, 18), [*map(palette.group_colour, codes)]
    axes.scatter(shown[names[0]], shown[names[1]], size, colours, linewidths=0)
    _set_up(axes, analysis, scan, names)

"""Each view beside the best pair of plain axes, and the searches' traces."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from phystour import palette
from phystour.arrays import Floats
from phystour.dataset import Groups
from phystour.figures.group_panels import group_panels
from phystour.figures.planes import LOADINGS_CAPTION, SQUARE, draw_loadings, shown_columns
from phystour.figures.plate import Entry, Plate
from phystour.figures.points import group_legend, scatter, with_rows, zoom_to_bulk
from phystour.figures.style import column_label, literal, new_figure
from phystour.findings.sentences.views import figure_name
from phystour.findings.sentences.wording import p_value_text
from phystour.findings.views import AxisPair, ReportedView, Views
from phystour.steps.results import Results
from phystour.tour.slices import distances_from

_TRACES_PER_ROW = 4


def draw(results: Results) -> Iterator[Plate]:
    stored = results.optional("views", Views)
    if stored is None or not stored.views:
        return
    columns = shown_columns(results)
    for view in stored.views:
        if view.is_drawn:
            yield _view(results, view, columns)
    of_groups = next((view for view in stored.views if view.groups), None)
    if of_groups and results.groups and len(results.groups.names) > 2:
        yield _each_group(results, of_groups, columns)
    if any(len(view.trace) > 1 for view in stored.views):
        yield _traces(stored.views)


def _view(results: Results, view: ReportedView, columns: Floats) -> Plate:
    weights = results.sample.weights
    groups = results.groups and results.groups.take(results.sample.rows)
    basis = np.array(list(view.basis.values()))
    xy = columns @ basis
    figure, [[plot, bars, other]] = new_figure(9.6, 3.6, 1, 3, width_ratios=[1, 0.42, 1])
    figure.set_layout_engine("constrained", wspace=0.04, h_pad=0.07)
    numbers = with_rows(pd.DataFrame(xy, columns=["u", "v"]), results, results.sample.rows, weights)
    if view.best_pair is None:
        distances = distances_from(results.sample_prepared @ view.space, view.path[-1])
        inside = np.flatnonzero(distances <= (view.slice_thickness or 0))
        if len(inside):
            scatter(plot, xy[inside], weights[inside], groups and groups.take(inside))
        scatter(other, xy, weights, groups)
        zoom_to_bulk(other, xy, weights)
        other.set(xlabel="$u$", ylabel="$v$", title="All rows in the same plane", **SQUARE)
        numbers["distance from the plane"] = distances
        beside = "Right: the projection of all rows, where the left shows those near the plane."
    else:
        scatter(plot, xy, weights, groups)
        pair = _draw_pair(other, results, view.best_pair, view.index, columns, groups)
        numbers = pd.concat([numbers, pair], axis=1)
        among = "pair of plain axes" if view.best_pair.among_all else "pair of this view's axes"
        beside = f"Right: the {among} that the same index scores highest."
        if view.best_pair.matches:
            beside = "Right: a pair of axes that shows about as much, or more."
    beyond = zoom_to_bulk(plot, xy, weights)
    test = "" if view.p_value is None else f", {p_value_text(view.p_value, view.p_is_bound)}"
    title = f"{literal(view.index)} {view.value:.3g}{test}"
    plot.set(xlabel="$u$", ylabel="$v$", title=f"Found view: {title}", **SQUARE)
    draw_loadings(figure, bars, results, basis, columns)
    group_legend(figure, groups)
    caption = f"Left: the view, about its mean. {LOADINGS_CAPTION} {beside}{beyond}"
    return Plate(Entry(figure_name(view), "views", view.title, caption), figure, numbers)


def _each_group(results: Results, view: ReportedView, columns: Floats) -> Plate:
    xy, labels = columns @ np.array(list(view.basis.values())), ["$u$", "$v$"]
    title = f"Each group in the best view by {view.index}"
    if view.is_pair and view.best_pair:
        (xy, labels), title = _plain(results, view.best_pair, columns), "Each group by itself"
    return group_panels(results, title, xy, labels)


def _plain(results: Results, pair: AxisPair, columns: Floats) -> tuple[Floats, list[str]]:
    """A pair of axes in their own units, and their labels."""
    preparation = results.preparation
    positions = [preparation.axes.index(name) for name in pair.axes]
    if not preparation.axes_are_columns:
        return results.sample_prepared[:, positions], pair.axes
    facts = {name: results.dataset.facts_of(name) for name in pair.axes}
    labels = [column_label(name, known, log=known.log) for name, known in facts.items()]
    return columns[:, positions] + preparation.centre[positions], labels


def _draw_pair(
    axes: Axes, results: Results, pair: AxisPair, index: str, columns: Floats, groups: Groups | None
) -> pd.DataFrame:
    (xy, labels), weights = _plain(results, pair, columns), results.sample.weights
    scatter(axes, xy, weights, groups)
    zoom_to_bulk(axes, xy, weights)
    title = f"Best pair of axes: {literal(index)} {pair.value:.3g}"
    axes.set(xlabel=labels[0], ylabel=labels[1], title=title, **SQUARE)
    axes.locator_params(nbins=5)
    return pd.DataFrame(xy, columns=list(map(results.preparation.transforms.term, pair.axes)))


def _traces(views: list[ReportedView]) -> Plate:
    indexes = list(dict.fromkeys(view.index for view in views))
    across = min(len(indexes), _TRACES_PER_ROW)
    down = -(-len(indexes) // across)
    figure, grid = new_figure(max(4.5, 2.5 * across), 2.5 * down, down, across)
    for axes in grid.flat[len(indexes) :]:
        axes.set_axis_off()
    for view in views:
        axes = grid.flat[indexes.index(view.index)]
        colour = (palette.INK, palette.ACCENT, palette.MUTED)[min(view.rank, 3) - 1]
        label = f"view {view.rank}: {view.agreeing} of {view.starts}"
        axes.plot(view.trace, "o-", ms=3, linewidth=1, color=colour, label=label)
        axes.set(xlabel="Accepted plane", ylabel=literal(view.index))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    for axes in grid.flat[: len(indexes)]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), fontsize=7.5, borderaxespad=0.2)
    caption = (
        "The index along the path of the start that won each search. The legend says how many "
        "starts ended near that view; when hardly any do, a better view may have been missed, and "
        "'pursue.effort' adds starts."
    )
    numbers = pd.DataFrame(
        [(view.name, step, value) for view in views for step, value in enumerate(view.trace)],
        columns=["view", "accepted plane", "index"],
    )
    return Plate(Entry("traces", "views", "Traces of the searches", caption), figure, numbers)

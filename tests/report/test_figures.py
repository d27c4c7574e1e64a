"""The figures beside the report, and the numbers behind them."""

import numpy as np
import pandas as pd
import pytest

from phystour.core.dataset import ColumnMetadata
from phystour.present.figures.parts.style import (
    clear_offsets,
    column_label,
    new_figure,
    short_label,
)
from phystour.settings.relations import RelationsSettings
from report.planted import KINDS, planted_table
from staged import drawn_figures, run_stage

LONG = "cosmological_parameters--omega_matter_h2_"


def power_law(names, groups, spread):
    rng = np.random.default_rng(0)
    x = np.exp(spread * rng.uniform(size=300))
    table = pd.DataFrame({names[0]: x, names[1]: x**3 * np.exp(0.02 * rng.normal(size=300))})
    table["kind"] = rng.choice(groups, 300)
    return run_stage("relations", RelationsSettings(), table, group="kind")


def test_long_names_do_not_squeeze_the_plots():
    def inches(names, groups):
        results = power_law(names, groups, 1)
        figures = drawn_figures(results, "relations") + drawn_figures(results, "overview.pca")
        return [captioned.figure.axes[0].bbox.width / captioned.figure.dpi for captioned in figures]

    long = inches([LONG + "a", LONG + "b"], [20 * "ATLAS jets, ", "CMS"])
    assert long == pytest.approx(inches("xy", ["a", "b"]), rel=0.2)


@pytest.mark.parametrize("label", [short_label, lambda *column: column_label(*column, letters=14)])
def test_long_names_keep_the_ends_that_tell_them_apart(label):
    first, second = (label(LONG + end, ColumnMetadata()) for end in "ab")
    assert first != second
    assert max(map(len, first.splitlines())) < len(LONG)
    assert label("m_1", ColumnMetadata()) == "m_1"


@pytest.mark.parametrize(("spread", "scale"), [(0.5, "linear"), (2, "log")])
def test_a_power_law_has_the_same_scale_on_both_axes(spread, scale):
    [captioned] = drawn_figures(power_law("xy", ["a", "b"], spread), "relations")
    assert (captioned.figure.axes[0].get_xscale(), captioned.figure.axes[0].get_yscale()) == (
        scale,
        scale,
    )


@pytest.mark.parametrize("cleared", [True, False])
def test_a_gps_times_offset_keeps_clear_of_the_label(cleared):
    figure, [[axes]] = new_figure(2.5, 2.5)
    axes.plot([1180097253, 1180097253.04], [0, 1])
    axes.set_xlabel("time of coalescence [s]")
    if cleared:
        clear_offsets(figure)
    figure.draw_without_rendering()
    label, offset = (one.get_window_extent() for one in (axes.xaxis.label, axes.xaxis.offsetText))
    assert label.overlaps(offset) != cleared


@pytest.mark.parametrize("name", ["view-entropy-1", "embeddings", "relation-1"])
def test_the_numbers_say_which_row_each_point_is(planted, name):
    numbers = pd.read_csv(planted.out / planted.folder() / f"figures/{name}.csv")
    rows = planted_table().iloc[numbers["row"] - 1]
    assert numbers["weight"].tolist() == rows["weight"].tolist()
    assert numbers["group"].tolist() == rows["kind"].replace(KINDS[1], "'" + KINDS[1]).tolist()

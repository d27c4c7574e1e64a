import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.present.figures.overview import corner
from phystour.settings.constraints import ContourSettings


def analysed(data, *stages, **keys):
    result = phystour.analyse(data, kind="posterior", clusters=False, **keys)
    return result._with("sample", "constraints", *stages)


def drawn(analysis, **settings):
    return next(corner.draw(analysis, ContourSettings(**settings)))


def normal(seed, names="abc", rows=4000):
    values = np.random.default_rng(seed).normal(size=(rows, len(names)))
    return pd.DataFrame(values, columns=list(names))


@pytest.fixture(scope="module")
def single():
    return analysed(normal(0))


def test_levels_set_the_contours_and_limits_only_crop_them(single):
    plain = drawn(single, columns=["a", "b"], levels=0.393)
    ring = plain.numbers.dropna(subset="y")
    assert np.hypot(ring["x"], ring["y"]).to_numpy() == pytest.approx(1, abs=0.15)
    cropped = drawn(single, columns=["a", "b"], levels=0.393, limits={"a": [0, 9]})
    pd.testing.assert_frame_equal(cropped.numbers, plain.numbers)
    (panel,) = cropped.figure.axes
    assert panel.get_xlim() == (0, 9)


def test_a_marker_is_shown_even_where_the_samples_miss_it(single):
    (panel,) = drawn(single, columns="a", markers={"a": 7}).figure.axes
    assert panel.get_xlim()[1] > 7
    assert [7, 7] in [list(line.get_xdata()) for line in panel.lines]
    assert "Dashed lines mark c = 7" in drawn(single, markers={"c": 7}).entry.caption


def test_dots_are_drawn_only_on_request(single):
    counts = [
        len(drawn(single, columns=["a", "b"], dots=dots).figure.axes[0].collections)
        for dots in (None, True)
    ]
    assert counts == [0, 1]


@pytest.mark.parametrize("settings", [{"columns": ["a", "B"]}, {"markers": {"B": 1}}])
def test_a_wrong_column_is_refused(single, settings):
    with pytest.raises(phystour.InputError, match="Did you mean 'b'"):
        drawn(single, **settings)


def test_nuisance_parameters_and_definitions_are_left_out():
    frame = normal(1, "abcn")
    frame["copy"], frame["total"] = np.exp(frame["a"] / 9), frame["b"] + frame["c"]
    roles = {"n": "nuisance", "copy": "derived", "total": "derived"}
    numbers = drawn(analysed(frame, "relations", columns={"roles": roles})).numbers
    assert set(numbers["x column"]) == {"a", "b", "c"}


def test_a_narrow_run_is_resolved_beside_a_wide_one():
    runs = analysed({"wide": normal(2, "ab"), "narrow": 1 + normal(3, "ab") / 500})
    captioned = drawn(runs)
    ring = captioned.numbers.query("group == 'narrow' and probability == 0.68")
    assert 500 * np.hypot(ring["x"] - 1, ring["y"] - 1).to_numpy() == pytest.approx(1.51, abs=0.2)
    headings = [text.get_text() for text in captioned.figure.axes[0].texts]
    assert sum(text.startswith(("$1.000", "$0.999")) for text in headings) == 2
    captioned.figure.savefig(io.BytesIO(), dpi=30)


def test_a_run_that_holds_a_parameter_fixed_is_drawn_in_the_others():
    runs = analysed({"free": normal(6, rows=600), "fixed": normal(7, rows=600).assign(c=-1.0)})
    captioned = drawn(runs, columns=["a", "b", "c"])
    pairs = captioned.numbers.dropna(subset="y").groupby("group")["y column"].agg(set)
    assert pairs.to_dict() == {"free": {"b", "c"}, "fixed": {"b"}}
    assert "fixed" in [text.get_text() for text in captioned.figure.axes[0].texts]


def test_a_second_call_overlays_in_another_colour(single):
    panel = Figure().subplots()
    corner.plot(panel, single, "a", "b", label="first")
    corner.plot(panel, analysed(normal(4) + 10), "a", "b", label="second")
    legend = panel.get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["first", "second"]
    assert len({line.get_color() for line in legend.get_lines()}) == 2
    assert panel.get_xlim()[0] < -2 < 12 < panel.get_xlim()[1]


def test_an_angle_is_labelled_in_the_range_of_the_input():
    frame = normal(5, "ab").assign(a=lambda table: (20 * table["a"] + 355) % 360)
    analysis = analysed(frame, columns={"periodic": {"a": 360}})
    captioned = drawn(analysis, columns=["a", "b"])
    ticks = [float(text.get_text()) for text in captioned.figure.axes[0].get_xticklabels()]
    assert 0 <= min(ticks) < 30 < 300 < max(ticks) < 360
    assert (
        captioned.numbers["x"].dropna()[captioned.numbers["x column"] == "a"].between(0, 360).all()
    )
    turned = drawn(analysis, columns=["a", "b"], limits={"a": [-90, 90]})
    assert turned.numbers.dropna(subset="y")["x"].between(-90, 90).all()


def test_the_ticks_of_a_gps_time_add_up_to_its_value():
    frame = normal(8, "t") / 500 + 1187008882.43
    (panel,) = drawn(analysed(frame), columns="t").figure.axes
    offset = float(panel.get_xlabel().partition("−")[2])
    ticks = [offset + float(text.get_text()) for text in panel.get_xticklabels()]
    assert ticks == pytest.approx(panel.get_xticks(), abs=1e-5, rel=0)

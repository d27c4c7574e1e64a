import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from notebook.simulated_tour import MARKUP, ROWS, clump_of, table, tour
from phystour import InputError

MASS_AND_STRAIN = {"mass": [1, 0], "strain": [0, 1]}
UPPER_RIGHT = [(0.65, 0.35), (0.65, 0.01), (0.99, 0.01), (0.99, 0.35)]
INVITATION = "Draw a loop in any plot to select rows."


def test_a_loop_arrives_in_python_as_input_rows(lab):
    display = lab.show(
        f"w = tour(frame)\nw.plane = {MASS_AND_STRAIN}\nseen = []\n"
        "w.observe(lambda change: seen.append(change.new.tolist()), 'selection')\nw"
    )
    display.points_along(0, 100, 0)
    display.loop(UPPER_RIGHT)
    lab.until("seen")
    clump = clump_of(table())
    assert lab.python(answer="[seen, w.selection.tolist()]") == [[clump.tolist()], clump.tolist()]
    assert clump.tolist() != clump_of(table().dropna()).tolist()
    assert lab.python(answer="w.plane") == MASS_AND_STRAIN
    display.says(".selected", f"{len(clump)} rows selected")


def test_displays_of_one_widget_agree_and_another_widget_is_left_alone(lab):
    first = lab.show("w = tour(frame)\nw.selection = [0, 1, 2]\nw")
    second, other = lab.show("w"), lab.show("other = tour(frame)\nother")
    # Row 0 has a gap.
    first.says(".selected", "2 rows selected")
    lab.python("w.selection = clump_of(frame); w.plane = {'spin': [0, -1], 'mass': [0.05, 0]}")
    for display in (first, second):
        display.says(".selected", f"{len(clump_of(table()))} rows selected")
        display.points_along(0, 100, 0)
    second.root.locator("[name=clear]").click()
    first.says(".selected", INVITATION)
    lab.until("w.selection.size == 0")

    lab.python("other.selection = [5]")
    other.says(".selected", "1 row selected")
    assert lab.python(answer="[w.selection.tolist(), other.plane == w.plane]") == [[], False]


def test_the_plane_in_python_is_the_picture_in_the_player(lab):
    display = lab.show("w = tour(frame)\nstart = w.plane\nw")
    plot = display.root.locator(".tour")
    plot.press("ArrowRight")
    lab.until("w.plane != start")
    plot.press("Home")
    lab.until("np.allclose(*(list(p.values()) for p in (w.plane, start)), rtol=1e-9, atol=0)")

    lab.python("before = w.plane")
    display.root.locator(".handle").first.press("ArrowUp")
    lab.until("w.plane != before")
    # The rows are centred, so the right half of the picture is where x is above its mean.
    display.root.locator("[name=zoom]").fill("-1")
    display.says(".status", f"{len(table().dropna())} rows")
    display.loop([(0.5, 0.01), (0.99, 0.01), (0.99, 0.99), (0.5, 0.99)])
    lab.until("w.selection.size")
    plane, selection = lab.python(answer="[w.plane, w.selection.tolist()]")
    x = table().dropna()[list(plane)] @ np.array(list(plane.values()))[:, 0]
    x = (x - x.mean()) / x.std()
    assert set(x.index[x > 0.05]) <= set(selection) <= set(x.index[x > -0.05])


def test_a_playing_tour_sends_no_planes_and_can_be_called_back(lab):
    display = lab.show(
        f"w = tour(frame)\nw.plane = {MASS_AND_STRAIN}\nseen = []\n"
        "w.observe(seen.append, 'plane')\nw"
    )
    display.points_along(0, 100, 0)
    play = display.root.locator("[name=play]")
    play.click()
    display.root.locator(".readout", has_text="%").filter(has_not_text="0%").wait_for()
    lab.until("w._frame is None")
    assert lab.python(answer="len(seen)") == 0
    lab.python("w.plane = w.plane")
    display.says("[name=play]", "Play")
    display.points_along(0, 100, 0)
    play.click()
    display.says("[name=play]", "Pause")
    play.click()
    lab.until("seen")
    assert lab.python(answer="len(seen)") == 1


def test_the_player_and_the_notebook_keep_to_themselves(lab):
    look = (
        "() => [document.body, document.querySelector('button')].map(e => getComputedStyle(e).font)"
    )
    before = lab.page.evaluate(look)
    display = lab.show("w = tour(frame, group='kind')\nw.selection = [1]\nw")
    assert lab.page.evaluate(look) == before
    assert MARKUP in display.root.locator(".legend").inner_text()
    assert display.root.locator("img").count() == 0

    # In a notebook, Escape leaves a cell and B adds one.
    cells = lab.page.locator(".jp-Cell").count()
    display.says(".selected", "1 row selected")
    for key in ("b", "Escape"):
        display.root.locator(".tour").press(key)
    display.says(".selected", INVITATION)
    assert lab.page.locator(".jp-Cell").count() == cells

    fits = """frame => Math.abs(frame.clientHeight - frame.contentDocument.body.scrollHeight) <= 1
        && frame.clientHeight"""
    folded = lab.page.wait_for_function(fits, arg=display.iframe).json_value()
    display.root.locator("summary").click()
    assert lab.page.wait_for_function(fits, arg=display.iframe).json_value() > folded

    lab.python("w.selection = [1, 2, 3]")
    lab.page.evaluate("jupyterapp.commands.execute('notebook:move-cell-up')")
    lab.display(-2).says(".selected", "3 rows selected")


@pytest.fixture(scope="module")
def widget():
    return tour(table())


@pytest.mark.parametrize(
    ("given", "positions"),
    [
        ([9, 0, 9, ROWS - 1], [0, 9, ROWS - 1]),
        ({3, 2}, [2, 3]),
        (4, [4]),
        (pd.Series(np.arange(ROWS) < 2), [0, 1]),
        (pd.Series(np.arange(ROWS) == 6, dtype="boolean"), [6]),
        (None, []),
    ],
)
def test_a_selection_reads_back_as_positions(widget, given, positions):
    widget.selection = given
    assert widget.selection.tolist() == positions
    assert widget.selection.dtype == np.int64


def test_a_view_sets_the_plane(widget):
    widget.plane = SimpleNamespace(basis={"spin": (1, 2), MARKUP: np.array([3, 4])})
    assert widget.plane == {"spin": [1, 2], MARKUP: [3, 4]}


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("selection", [ROWS], "no row 400. Positions run from 0 to 399"),
        ("selection", [-1], "no row -1"),
        ("selection", [1.5], "whole row positions"),
        ("selection", [[1], [2, 3]], "whole row positions"),
        ("selection", [True, False], "2 values, but the input has 400 rows"),
        ("plane", {"mas": [1, 0], "spin": [0, 1]}, "Did you mean 'mass'"),
        ("plane", {"mass": [1, 2], "spin": [2, 4]}, "parallel"),
        ("plane", {"mass": [1, 0]}, "one is zero"),
        ("plane", {"mass": [1, np.nan], "spin": [0, 1]}, "two finite numbers for 'mass'"),
        ("plane", {"mass": 1, "spin": [0, 1]}, "two finite numbers for 'mass'"),
        ("plane", np.eye(4, 2), "A plane is"),
    ],
)
def test_a_wrong_value_is_refused_and_changes_nothing(widget, name, given, message):
    widget.selection, widget.plane = [1], MASS_AND_STRAIN
    with pytest.raises(InputError, match=message):
        setattr(widget, name, given)
    assert (widget.selection.tolist(), widget.plane) == ([1], MASS_AND_STRAIN)


def test_principal_components_show_only_planes_among_them():
    widget = tour(table(), prepare={"components": 3})
    swapped = {column: [b, a] for column, (a, b) in widget.plane.items()}
    widget.plane = swapped
    assert widget.plane == swapped
    with pytest.raises(InputError, match="3 principal components"):
        widget.plane = MASS_AND_STRAIN


def _select_points(widget, points):
    """As the browser reports a loop."""
    widget.set_state({"_marked": list(points)})


def test_a_point_brings_all_its_repeats():
    points = table().dropna().reset_index(drop=True)
    frame = points.sample(1000, replace=True, random_state=0)
    widget = tour(frame)
    _select_points(widget, range(50))
    chosen = frame.index[widget.selection].unique()
    assert len(chosen) == 50 < len(widget.selection)
    assert widget.selection.tolist() == np.flatnonzero(frame.index.isin(chosen)).tolist()
    assert widget.weights.to_numpy() == pytest.approx(np.ones(1000))

    repeat = np.flatnonzero(frame.index.duplicated())[-1]
    widget.selection = [repeat]
    assert (widget.selection.tolist(), len(widget.get_state()["_marked"])) == ([repeat], 1)


def test_weights_make_up_for_the_subsample():
    rng = np.random.default_rng(5)
    frame = pd.DataFrame(rng.standard_normal((30_000, 3)), columns=["x", "y", "z"])
    frame["weight"] = np.where(frame["x"] > 0, 4.0, 1.0)
    widget = tour(frame, weight="weight")
    _select_points(widget, range(len(widget.weights)))
    chosen = frame.iloc[widget.selection]
    assert len(chosen) < len(frame)
    mean = pytest.approx(np.average(frame["x"], weights=frame["weight"]), abs=0.04)
    assert np.average(chosen["x"], weights=widget.weights.loc[widget.selection]) == mean
    assert np.average(chosen["x"], weights=chosen["weight"]) != mean


def test_one_column_has_no_tour():
    with pytest.raises(InputError, match="at least two"):
        tour(table()[["mass"]])


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(InputError, match=r"phystour\[notebook\]"):
        tour(table())

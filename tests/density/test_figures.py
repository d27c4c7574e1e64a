import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

from phystour.core.numbers import error_text, interval_latex
from phystour.prepare.axis_order import axis_order, telling_columns
from phystour.present.figures import density as density_figures
from phystour.present.figures.overview import corner, parallel
from staged import analysed, run_stage


def corner_numbers(results):
    return next(corner.draw(results)).numbers


def enclosed(numbers, probability, xy):
    inside = np.zeros(len(xy), bool)
    for _, line in numbers[numbers["probability"] == probability].groupby("line"):
        inside ^= Path(line[["x", "y"]].to_numpy()).contains_points(xy)
    return inside.mean()


def banana(rows, rng):
    x = rng.normal(size=rows)
    return np.column_stack([x, x**2 + rng.normal(0, 0.5, rows)])


@pytest.mark.parametrize(
    "simulate",
    [
        lambda rows, rng: rng.normal(size=(rows, 2)) @ [[1, 0.95], [0, 0.3]],
        lambda rows, rng: rng.exponential(size=(rows, 2)),
        lambda rows, rng: rng.normal(size=(rows, 2)) * [1e-27, 0.01] + [0, 1.1e9],
        banana,
    ],
    ids=["correlated", "bounded", "units", "banana"],
)
def test_contours_hold_their_share_of_fresh_rows(simulate, rng):
    numbers = corner_numbers(analysed(pd.DataFrame(simulate(8000, rng), columns=["a", "b"])))
    fresh = simulate(10_000, rng)
    assert enclosed(numbers, 0.68, fresh) == pytest.approx(0.68, abs=0.025)
    assert enclosed(numbers, 0.95, fresh) == pytest.approx(0.95, abs=0.015)


def test_contours_and_intervals_follow_the_weights(rng):
    frame = pd.DataFrame(rng.uniform(-4, 4, (30_000, 2)), columns=["a", "b"])
    frame["weight"] = np.exp(-(frame**2).sum(axis=1) / 2)
    numbers = corner_numbers(analysed(frame))
    ring = numbers[numbers["probability"] == 0.68]
    assert np.hypot(ring["x"], ring["y"]).to_numpy() == pytest.approx(1.51, abs=0.12)
    interval = numbers[(numbers["x column"] == "a") & numbers["y column"].isna()]
    assert interval["x"].to_numpy() == pytest.approx([-1, 0, 1], abs=0.05)


def test_contours_stop_at_a_bound_and_join_across_a_periodic_boundary(rng):
    angle = rng.vonmises(0, 4, 4000) % (2 * np.pi)
    frame = pd.DataFrame({"spin": np.abs(rng.normal(0, 0.2, 4000)), "angle": angle})
    columns = {"bounds": {"spin": [0, 1]}, "periodic": ["angle"]}
    numbers = corner_numbers(analysed(frame, columns=columns)).query("probability == 0.68")
    assert numbers["x"].min() == pytest.approx(0, abs=1e-3)
    assert numbers["line"].nunique() == 1
    linear = analysed(frame.rename(columns={"angle": "offset"}))
    assert corner_numbers(linear).query("probability == 0.68")["line"].nunique() == 2


def test_each_group_has_its_own_contours(rng):
    frame = pd.DataFrame(rng.normal(size=(2001, 2)), columns=["a", "b"])
    frame["run"] = ["near", "far"] * 1000 + ["alone"]
    frame["a"] += 5 * (frame["run"] == "far")
    captioned = next(corner.draw(analysed(frame, group="run")))
    centres = captioned.numbers.groupby("group")["x"].mean().to_dict()
    assert centres == pytest.approx({"near": 0, "far": 5}, abs=0.4)
    assert "too few distinct rows for contours in alone" in captioned.entry.caption


@pytest.mark.parametrize(
    ("rows", "columns", "groups"), [(25, 1, 0), (3, 2, 0), (12, 40, 0), (120, 3, 15)]
)
def test_awkward_tables_are_drawn(rows, columns, groups, rng):
    frame = pd.DataFrame(rng.lognormal(size=(rows, columns))).add_prefix(r"$\bad{_</script> é")
    first, options = frame.columns[0], {}
    if groups:
        frame["flag"] = rng.integers(2, size=rows) * 0.5
        frame["kind"], options = [f"_${row % groups}" for row in range(rows)], {"group": "kind"}
    results = run_stage("density", {first: {"components": 1}}, frame, **options)
    figures = [one for topic in (corner, parallel, density_figures) for one in topic.draw(results)]
    for captioned in figures:
        captioned.figure.savefig(io.BytesIO(), dpi=30)
    expected = ["corner", *["parallel"] * (columns > 2), "density", "mixture"]
    assert [captioned.entry.name.split("-")[0] for captioned in figures] == expected


def test_axes_follow_the_chain_of_dependence(rng):
    walk = np.cumsum(rng.normal(size=(3000, 6)), axis=1)
    shuffle = np.array([3, 0, 5, 1, 4, 2])
    order = shuffle[axis_order(walk[:, shuffle], np.ones(3000))].tolist()
    assert order in ([0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0])


def test_a_wide_table_shows_dependent_columns_but_no_copies(rng):
    values, ones = rng.normal(size=(2000, 20)), np.ones(2000)
    values[:, 11] += values[:, 4] ** 2
    values[:, 15] = np.exp(values[:, 4])
    assert telling_columns(values, ones, 2, None) == [4, 11]
    assert telling_columns(values, ones, 3, (values[:, 7] > 0).astype(int)) == [4, 7, 11]


def test_numbers_keep_the_digits_that_their_errors_allow():
    assert error_text(1180097253.01744, 0.0176) == "1180097253.017 ± 0.018"
    assert error_text(-6.2e-27, 3.4e-28) == "(−6.20 ± 0.34) × 10⁻²⁷"
    assert interval_latex(1.39, 1.466, 1.555) == "$1.466^{+0.089}_{-0.076}$"

"""Simulated scans, whose answers are known, and the published grid of b → sℓℓ observables."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.present.figures import scan as figures
from phystour.present.figures.overview import corner
from phystour.present.sentences.scan import describe, summary_entries
from phystour.scan.result import Scan

SLOPES = np.array([[1.0, 0.0], [20.0, 30.0], [0.3, -0.4]])
ERRORS = np.array([0.5, 40.0, 0.05])
BEST = np.array([0.23, -0.11])
WIDTHS = np.sqrt(np.diag(np.linalg.inv((SLOPES.T / ERRORS**2) @ SLOPES)))
ONLY_THE_SCAN = {"kind": "scan", "embed": False, "clusters": False, "relations": False}
OBSERVABLES = {"roles": {"O*": "observable"}}


def grid(steps, low=-1.5, high=1.5):
    axis = np.linspace(low, high, steps)
    return pd.DataFrame([(a, b) for a in axis for b in axis], columns=["a", "b"])


def scattered(rows, names="ab"):
    points = np.random.default_rng(0).uniform(-1.5, 1.5, (rows, len(names)))
    return pd.DataFrame(points, columns=list(names))


def chi2_of(points):
    return 7 + (((points[["a", "b"]].to_numpy() - BEST) @ SLOPES.T / ERRORS) ** 2).sum(axis=1)


def predicted(points):
    return points.assign(**{f"O{n}": points @ row for n, row in enumerate(SLOPES, 1)})


def analysed(frame, **keys):
    return phystour.analyse(frame, **ONLY_THE_SCAN | keys)


def scan_of(frame, **keys):
    return analysed(frame, **keys)._with("scan").result("scan", Scan)


@pytest.mark.parametrize("points", [grid(7), grid(61), scattered(60), scattered(20_000)])
@pytest.mark.parametrize(("name", "factor"), [("chi2", 1), ("loglike", -0.5), ("nll", 0.5)])
def test_intervals_are_those_of_the_covariance(points, name, factor):
    found = summary_entries(scan_of(points.assign(**{name: factor * chi2_of(points)})))
    for one, best, width in zip(found["constraints"].values(), BEST, WIDTHS, strict=True):
        ends = [one["lower"], one["upper"]]
        assert ends == pytest.approx([best - width, best + width], abs=0.05 * width)
        assert one["best"] == pytest.approx(best, abs=0.2 * width)


@pytest.mark.parametrize("seed", range(5))
def test_intervals_of_a_skewed_chi2_are_right_or_called_sparse(seed):
    points, rng = scattered(20_000, "abc"), np.random.default_rng(seed)
    root = 0.1 * rng.normal(size=(3, 5))
    covariance, pulls = root @ root.T, np.expm1(points.to_numpy())
    chi2 = np.einsum("ij,jk,ik->i", pulls, np.linalg.inv(covariance), pulls)
    fit = scan_of(points.assign(chi2=chi2)).fit
    for one, width in zip(fit.intervals.values(), np.sqrt(np.diag(covariance)), strict=True):
        is_right = np.allclose([one.lower, one.upper], np.log1p([-width, width]), atol=0.1 * width)
        assert is_right or fit.method == "sparse"


def test_an_edge_is_named_only_where_the_region_reaches_it():
    points = grid(61)
    points = points.assign(chi2=chi2_of(points))
    assert "edge" not in describe(scan_of(points))[0].sentence
    cut = scan_of(points[points.a < 0.4])
    assert (cut.fit.intervals["a"].lower_at_edge, cut.fit.intervals["a"].upper_at_edge) == (0, 1)
    assert "edge of the scan in a" in describe(cut)[0].sentence


def test_two_minima_give_two_intervals():
    points = grid(81)
    found = scan_of(points.assign(chi2=((points.a.abs() - 1) / 0.2) ** 2 + (points.b / 0.3) ** 2))
    assert found.fit.intervals["a"].gaps == [pytest.approx([-0.8, 0.8], abs=0.04)]
    assert found.fit.intervals["b"].gaps == []


def test_few_points_of_a_rough_surface_are_called_sparse():
    points = scattered(80, "abcde")
    found = scan_of(points.assign(chi2=30 * points.abs().sum(axis=1)))
    assert "too sparse" in describe(found)[0].sentence


def test_a_reduced_chi2_gives_no_intervals():
    points = grid(31)
    fit = scan_of(points.assign(reduced_chi2=chi2_of(points) / 7)).fit
    assert fit.point == pytest.approx({"a": BEST[0], "b": BEST[1]}, abs=0.15)
    assert not fit.intervals


def test_responses_are_in_units_of_the_given_errors():
    errors = {f"O{n}": float(error) for n, error in enumerate(ERRORS, 1)}
    found = scan_of(predicted(grid(15)), columns=OBSERVABLES | {"errors": errors})
    assert [one.observable for one in found.responses] == ["O3", "O1", "O2"]
    assert found.responses[0].slopes == pytest.approx({"a": 6, "b": -8})
    assert found.responses[1].main == ["a"]
    assert found.fit is None


def test_errors_are_inferred_only_where_chi2_fixes_them():
    points = grid(21)
    curved = points.assign(O1=np.exp(points.a), O2=np.sin(points.b) + points.a / 3)
    covariance = np.array([[0.04, 0.03], [0.03, 0.09]])
    pulls = curved[["O1", "O2"]].to_numpy() - [1.2, 0.1]
    chi2 = np.einsum("ij,jk,ik->i", pulls, np.linalg.inv(covariance), pulls)
    found = scan_of(curved.assign(chi2=chi2), columns=OBSERVABLES).responses
    assert {one.observable: one.unit for one in found} == pytest.approx({"O1": 0.2, "O2": 0.3})
    # Three linear observables of two parameters: many errors give the same χ².
    linear = scan_of(predicted(points).assign(chi2=chi2_of(points)), columns=OBSERVABLES)
    assert {one.basis for one in linear.responses} == {"size"}
    assert linear.likely_most_sensitive is None


def test_the_leading_observable_is_estimated_where_the_others_stay_open():
    points, rng = grid(21), np.random.default_rng(0)
    u, v = (points.to_numpy() @ rng.normal(size=(2, 14)) for _ in "uv")
    values = (1 + 0.2 * u + 0.03 * v**2) / (1 + 0.1 * v + 0.03 * u**2)
    errors = values.std(axis=0) * np.where(np.arange(14) == 5, 0.4, 1.5)
    frame = points.join(pd.DataFrame(values.round(7)).add_prefix("O"))
    chi2 = (((values - values[200]) / errors) ** 2).sum(axis=1).round(5)
    found = scan_of(frame.assign(chi2=chi2), columns=OBSERVABLES)
    first = found.likely_most_sensitive or found.responses[0]
    assert (first.observable, first.unit) == ("O5", pytest.approx(errors[5], rel=0.05))
    unrelated = scan_of(frame.assign(chi2=chi2_of(points)), columns=OBSERVABLES)
    assert unrelated.likely_most_sensitive is None


def test_groups_follow_the_parameter_that_the_observables_feel():
    points = grid(21)
    frame = points.assign(O1=points.a + 0.01 * points.b, O2=points.a**3 + 0.01 * points.b)

    def groups(error):
        return scan_of(frame, columns=OBSERVABLES | {"errors": {"O1": error, "O2": error}}).groups

    assert groups(0.5).parameters == ["a"]
    assert groups(50.0) is None


def test_good_points_are_told_apart_by_parameters():
    points = scattered(400, "abc")
    frame = points.assign(O1=np.hypot(points.a - 1, points.b - 1))
    keys = {"group": {"where": "chi2 < 2"}, "pursue": {"indexes": ["lda"]}, "columns": OBSERVABLES}
    (view,) = analysed(frame.assign(chi2=frame.O1**2), **keys).summary["views"]
    assert not any(view["basis"]["O1"])
    assert set(view["drivers"]) == {"a", "b"}


@pytest.mark.parametrize(("kind", "has_contours"), [("scan", False), ("table", True)])
def test_the_corner_plot_of_a_scan_has_no_contours(kind, has_contours):
    analysis = analysed(scattered(300), kind=kind)._with("sample", "scan")
    (drawn,) = corner.draw(analysis)
    assert drawn.numbers.empty != has_contours
    assert ("Contours" in drawn.entry.caption) == has_contours
    assert ("constraints" in summary_entries(analysis.result("scan", Scan))) != has_contours


def test_the_drawn_regions_have_the_thresholds_of_two_parameters():
    points = grid(61)
    axes = Figure().subplots()
    figures.plot(
        axes, analysed(points.assign(chi2=points.a**2 * 9 + points.b**2 * 9))._with("scan")
    )
    radii = [np.hypot(*path.vertices.T).max() for path in axes.collections[0].get_paths()]
    assert 1 - np.exp(-9 * np.square(radii) / 2) == pytest.approx([0.683, 0.954, 0.997], abs=0.003)


def test_the_published_grid(shared_data, require):
    folder = shared_data.parent / "known" / "scan"
    require(folder.is_dir(), "the published scan in ../shared/known")
    found = phystour.analyse(folder / "bsll.csv")._with("scan").result("scan", Scan)
    fit = found.fit
    assert found.likely_most_sensitive.observable == "O13"
    assert fit.point == pytest.approx({"C9": -0.8, "C10": 0.1})
    assert fit.value == pytest.approx(27.43, abs=0.005)
    for name, span in {"C9": [-1.0, -0.55], "C10": [-0.1, 0.3]}.items():
        one = fit.intervals[name]
        assert one.span == pytest.approx(span)
        assert [one.lower, one.upper] == pytest.approx(span, abs=0.05)
    errors = np.sqrt(np.diag(np.linalg.inv(np.loadtxt(folder / "cov_inv.csv", delimiter=","))))
    columns = {"errors": {f"O{n}": float(error) for n, error in enumerate(errors, 1)}}
    first = scan_of(folder / "bsll.csv", columns=columns).responses[0]
    assert first.observable == "O13"
    assert first.slopes == pytest.approx({"C9": 3.4, "C10": -4.1}, abs=0.05)


def test_the_inner_ends_of_two_intervals_are_interpolated_too():
    points = grid(61)
    chi2 = ((points.a.abs() - 0.8) / 0.19) ** 2 + (points.b / 0.3) ** 2
    [gap] = scan_of(points.assign(chi2=chi2)).fit.intervals["a"].gaps
    assert gap == pytest.approx([-0.61, 0.61], abs=0.005)


def test_one_observable_without_an_error_is_neither_ranked_nor_grouped():
    table = predicted(grid(15)).drop(columns=["O1", "O3"])
    assert not describe(scan_of(table))
    assert len(describe(scan_of(table, columns={"errors": {"O2": 10}}))) == 2


def test_a_fine_grid_is_drawn_without_holes():
    points, axes = grid(120), Figure().subplots()
    figures.plot(axes, analysed(points.assign(chi2=100 * chi2_of(points)))._with("scan"))
    dots = pd.DataFrame(axes.collections[-1].get_offsets())
    assert dots[0].nunique() < 60 and len(dots) > 0.99 * dots[0].nunique() * dots[1].nunique()

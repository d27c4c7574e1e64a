"""The published example, from its files to its report."""

import json

import numpy as np
import pandas as pd
import pytest

from phystour.jobs.layout import EXAMPLES

pytestmark = pytest.mark.published


@pytest.fixture(scope="module")
def out(tmp_path_factory, command, shared_data):
    folder = tmp_path_factory.mktemp("published")
    data = str(shared_data / "published")
    outcome = command("run", EXAMPLES["published"], cwd=folder, PHYSTOUR_DATA=data)
    assert outcome.returncode == 0, outcome.stdout
    return folder / "results"


def summary(out, dataset):
    return json.loads((out / dataset / "summary.json").read_text())


def sentences(out, dataset):
    return [finding["sentence"] for finding in summary(out, dataset)["findings"]]


def test_the_report_is_small_enough_to_send(out):
    assert 1e6 < (out / "report.html").stat().st_size < 25e6


@pytest.mark.parametrize(
    ("dataset", "share"), [("pdfsense", 0.5542), ("pdfsense_unit_rows", 0.6011)]
)
def test_six_components_of_pdfsense(out, dataset, share):
    assert sum(summary(out, dataset)["pca"]["explained"][:6]) == pytest.approx(share, abs=5e-5)


def test_pdfsenses_types_differ_in_direction_and_not_in_mean(out):
    values = {view["index"]: view["value"] for view in summary(out, "pdfsense")["views"]}
    assert values["lda"] < 0.06
    assert values["overlap"] > 0.35


def test_the_black_holes_sky_curve_and_arch_are_both_found(out):
    def told(*columns):
        return any(all(name in line for name in columns) for line in sentences(out, "bbh"))

    assert len(summary(out, "bbh")["columns"]) == 13 + len(["chirp_mass", "q"])
    assert told("time", "ra", "dec")
    assert told("distance", "theta_jn")


def test_a_view_that_is_called_a_pair_is_drawn_beside_that_pair(out):
    pairs = [view for view in summary(out, "bbh")["views"] if view["is_pair"]]
    assert pairs
    assert all(set(list(view["drivers"])[:2]) == set(view["best_pair"]["axes"]) for view in pairs)


def test_no_sentence_names_an_idle_column_or_an_angle_outside_its_range(out):
    for path in out.glob("*/summary.json"):
        views = json.loads(path.read_text())["views"]
        assert all(share > 0.005 for view in views for share in view["drivers"].values()), path
    [ra] = (
        one
        for one in json.loads((out / "bbh/density.json").read_text())["modes"]
        if one["column"] == "ra"
    )
    assert sorted(ra["peaks"]) == pytest.approx([2.5, 5.6], abs=0.1)


def test_gaias_noise_is_a_normal_and_two_log_normals(out):
    [mixture] = summary(out, "gaia")["mixtures"].values()
    assert sorted(one["family"] for one in mixture["components"]) == [*2 * ["lognormal"], "normal"]
    assert (mixture["excluded"], mixture["bic"] <= 28_445) == (9_045, True)


@pytest.mark.parametrize(
    ("dataset", "value"),
    [
        ("paper_gw170817_L1", 0.9868),
        ("paper_gw170817_L2", 0.9843),
        ("paper_bbh_sky", 0.9725),
        ("paper_bbh_spins", 0.7947),
    ],
)
def test_splines_beats_the_views_of_laa_and_cook(out, dataset, value):
    assert summary(out, dataset)["views"][0]["value"] >= value


def test_the_b_anomaly_fit_is_compared_without_a_p_value(out):
    rows = pd.read_parquet(out / "b_anomalies" / "rows.parquet")
    assert np.count_nonzero(rows.group == "within 1σ") == 34
    assert {view["p_value"] for view in summary(out, "b_anomalies")["views"]} == {None}


@pytest.mark.parametrize("dataset", ["pdfsense", "pdfsense_jets"])
def test_pdfsense_leads_with_who_constrains_which_eigenvector(out, dataset):
    found = summary(out, dataset)
    assert found["findings"][0]["kind"] == "residuals"
    assert len(found["residuals"]["directions"]) == 28


def test_the_b_anomaly_fit_is_a_scan_with_a_best_point(out):
    found = summary(out, "b_anomalies")
    assert (found["kind"], found["findings"][0]["kind"]) == ("scan", "scan")
    assert found["constraints"]["C9"]["best"] == pytest.approx(-1.13229)
    assert pd.read_csv(out / "b_anomalies/figures/corner.csv").empty
    assert not pd.read_csv(out / "gw170817/figures/corner.csv").empty

"""The views of Laa and Cook (arXiv:1902.00181), and PDFSense's types of experiment."""

import numpy as np
import pandas as pd
import pytest

import phystour

SKY = ["time", "ra", "dec"]


@pytest.fixture(scope="module")
def published(shared_data):
    return shared_data / "published"


def range_scaled(path, without):
    frame = pd.read_csv(path).drop(columns=without)
    return (frame - frame.min()) / (frame.max() - frame.min())


def main_columns(frame, view, count):
    sizes = frame.std() * np.linalg.norm(view.basis, axis=1)
    return set(sizes.nlargest(count).index)


@pytest.mark.parametrize(
    ("file", "without", "theirs"),
    [
        ("samples.csv", ["m2"], 0.9868),
        ("samples.csv", ["m2", "L1"], 0.9843),
        ("posterior_samples.csv", ["m2", "chi_eff"], 0.9725),
        ("posterior_samples.csv", ["m2", "chi_eff", *SKY], 0.7947),
    ],
)
def test_splines_reaches_the_papers_values(published, file, without, theirs):
    table = range_scaled(published / file, without).to_numpy()
    [view] = phystour.pursue(table, "splines", whiten=False)
    assert view.basis.T @ view.basis == pytest.approx(np.eye(2))
    assert phystour.score(table @ view.basis, "splines") >= theirs


def test_tic_ends_on_the_sky_position(published):
    frame = range_scaled(published / "posterior_samples.csv", ["m2", "chi_eff"])
    [view] = phystour.pursue(frame, "tic", whiten=False)
    assert main_columns(frame, view, 3) == set(SKY)


def test_entropy_finds_the_sky_curve_and_the_arch(published):
    frame = pd.read_csv(published / "posterior_samples.csv")
    curve, *later = phystour.pursue(frame, views=3)
    assert main_columns(frame, curve, 3) == set(SKY)
    assert {"distance", "theta_jn"} in [main_columns(frame, view, 2) for view in later]


def test_overlap_shows_scattering_and_jets_along_different_directions(published):
    columns = {"use": [f"X{number}" for number in range(1, 57)]}
    data = phystour.load(published / "pdfsense.rda", columns=columns, group="Type")
    centred = (data.values - data.values.mean()).to_numpy()
    table = centred @ np.linalg.svd(centred, full_matrices=False)[2][:6].T
    types = np.asarray(data.labels["Type"], dtype=float)
    [view], [linear] = (phystour.pursue(table, name, groups=types) for name in ("overlap", "lda"))
    scattering, jets = (
        np.linalg.eigh(np.cov((table @ view.basis)[types == kind].T))[1][:, -1] for kind in (1, 5)
    )
    assert abs(scattering @ jets) < np.cos(np.radians(70))
    assert view.value > 0.4
    assert linear.value == pytest.approx(0.05, abs=0.005)

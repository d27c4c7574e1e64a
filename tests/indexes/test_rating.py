"""The rating, on indexes whose faults are known by construction."""

import json

import numpy as np
import pandas as pd
import pytest

from phystour.analysis.analysis import Analysis
from phystour.core.errors import InputError
from phystour.present.stages import rating_stage
from phystour.projection.indexes.registry import get_index
from phystour.projection.rating import problems
from phystour.projection.rating.rate import rate
from phystour.settings.rating import RatingSettings
from phystour.settings.validation import validate

ROWS = 500


def ring(xy):
    return -np.var(np.sum(xy**2, axis=1))


def jittery_ring(xy):
    return ring(xy) + 0.2 * np.sin(1e9 * xy[0, 0])


def thin_ring(xy):
    return np.mean(np.abs(np.hypot(*xy.T) - np.sqrt(2)) < 0.02)


def upright_curve(xy):
    return np.mean(xy[:, 0] ** 2 * xy[:, 1])


def variance(xy):
    """The same for every whitened view."""
    return np.var(xy)


@pytest.fixture(scope="module")
def rated():
    own = [ring, jittery_ring, thin_ring, upright_curve, variance]
    indexes = map(get_index, [*own, "entropy", "splines", "convex", "lda", "overlap"])
    return {one.index: one for one in rate(list(indexes), ROWS, seed=0)[0].indexes}


def trial(rating, shape):
    return next(one for one in rating.trials if one.shape == shape)


def seen(rating):
    return {one.shape for one in rating.trials if one.seen}


def test_jitter_is_measured_at_its_true_size(rated):
    smooth, jittery = (trial(rated[name], "pipe") for name in ("ring", "jittery_ring"))
    # The squared radius has variance 4 in noise, and next to none on a ring.
    assert jittery.roughness == pytest.approx(0.2 / np.sqrt(2) / 4, rel=0.3)
    assert smooth.roughness < 1e-6


def test_the_squint_angle_is_where_the_trace_meets_the_threshold(rated):
    # Tilting a ring by θ gives the squared radius a variance of 4 (1 − cos⁴θ).
    expected = np.degrees(np.arccos((1 + rated["ring"].threshold / 4) ** 0.25))
    assert trial(rated["ring"], "pipe").squint_angle == pytest.approx(expected, abs=4)
    assert trial(rated["thin_ring"], "pipe").squint_angle < 0.7 * expected


def test_rotation_matters_only_to_an_index_of_the_axes(rated):
    assert rated["ring"].rotation_change.value < 1e-9
    # Half a turn changes its sign.
    change = trial(rated["upright_curve"], "parabola").rotation_change
    assert change == pytest.approx(2, rel=0.3)
    assert rated["splines"].rotation_change.mark == "poor"


def test_each_index_sees_only_its_own_shapes(rated):
    assert {"sine", "wave", "parabola"} <= seen(rated["splines"])
    assert "pipe" not in seen(rated["splines"])
    assert seen(rated["lda"]) == {"shifted"}
    assert {"shifted", "crossed", "nested"} <= seen(rated["overlap"])


def test_low_convex_is_what_counts(rated):
    assert rated["convex"].threshold < rated["convex"].noise_mean
    assert "pipe" in seen(rated["convex"])


def test_entropy_meets_the_four_criteria_that_are_not_timed(rated):
    one = rated["entropy"]
    scores = one.roughness, one.squint_angle, one.share_seen, one.rotation_change
    assert [score.mark for score in scores] == ["good"] * 4


def test_a_blind_index_is_not_called_smooth(rated):
    one = rated["variance"]
    assert (one.share_seen.value, one.share_seen.mark) == (0, "poor")
    assert one.roughness.mark is one.squint_angle.mark is one.rotation_change.mark is None


def test_a_shape_in_a_slice_shows_to_section_pursuit_alone():
    rng, weights = np.random.default_rng(0), np.ones(2000)
    sliced, noise = (
        problems.shape_table("slices", "pipe", 2000, rng),
        problems.noise_table(2000, rng),
    )
    plane, section = problems.plane_at(0, 0), get_index("section")
    assert problems.family_of(section) == "slices"
    assert section.at(sliced, plane, weights) > 2 * section.at(noise, plane, weights)
    assert get_index("entropy").at(sliced, plane, weights) < 0.06


def test_the_stage_repeats_exactly_and_keeps_the_speed_apart(tmp_path, monkeypatch):
    (tmp_path / "own_rated.py").write_text("def flat(xy):\n    return 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    settings = RatingSettings(indexes=["holes", "own_rated:flat"], rows=200)
    stored = []
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        Analysis({"rating": rating_stage(settings)}, seed).store("rating", tmp_path / name)
        stored.append((tmp_path / name / "rating.json").read_bytes())
    assert stored[0] == stored[1] != stored[2]
    assert "'own_rated:flat' tells none" in json.loads(stored[0])["notes"][-1]

    figures = tmp_path / "other" / "figures"
    entries = json.loads((figures / "rating.json").read_text())
    table, sees, traces, turns = (pd.read_csv(figures / f"{one['name']}.csv") for one in entries)
    marks = table.set_index(["index", "measure"])["mark"]
    assert marks["holes", "roughness"] == "good"
    assert pd.isna(marks["own_rated:flat", "roughness"])
    assert (table.query("measure == 'milliseconds'")["value"] > 0).all()
    assert sees["pipe"].notna().tolist() == [True, False]
    pipe = traces.query("index == 'holes' and shape == 'pipe'").set_index("angle")["value"]
    assert pipe[0] > 0.99 > 0.85 > pipe[90]
    assert turns.query("index == 'own_rated:flat'")["value"].eq(1).all()


def test_a_misspelt_index_is_refused_with_a_hint():
    with pytest.raises(InputError, match="Did you mean 'splines'"):
        validate(RatingSettings, {"indexes": ["spline"]})

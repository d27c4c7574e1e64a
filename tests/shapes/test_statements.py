"""Shapes are stated truly, in the user's columns, and their rows can be had."""

import re

import numpy as np
import pandas as pd
import pytest

import phystour
import shapes as planted
from phystour.core.wording import p_value_text
from phystour.present.sentences.shapes import shape_sentences
from phystour.present.sentences.views import sentence
from phystour.projection.shapes import combinations
from phystour.projection.shapes.description import Description, Edge
from phystour.projection.shapes.naming import name_shape
from staged import drawn_figures

QUICK = {"pursue": {"views": 1}, "relations": False, "clusters": False}


def stripes_of(values, normal):
    """The sentence for a plane that holds the normal, at some angle."""
    rng, weights = np.random.default_rng(0), np.ones(len(values))
    points = values @ np.column_stack([normal, rng.standard_normal(3)]) @ planted.rotation(rng, 2)
    parts = name_shape(points, weights, rng).part_of(points)
    columns = combinations.Columns(list("xyz"), values[parts > 0], weights[parts > 0])
    stated = combinations.of_stripes(columns, parts[parts > 0])
    return shape_sentences(
        "stripes", Description([], [], 1.0, [*{*parts} - {0}], stripes=stated), ""
    )[0]


def test_the_planes_of_randu_have_whole_coefficients_and_no_others_do():
    numbers = np.array([pow(65539, step, 2**31) for step in range(1, 15_001)]) / 2**31
    triples, normal = numbers.reshape(-1, 3), np.array([9, -6, 1])
    assert stripes_of(triples, np.add(normal, [0.01, 0, -0.01])) == (
        "The rows lie on 15 parallel planes: 9 x − 6 y + z is a whole number"
    )
    scales = np.array([1.02, 1, 1])
    said = stripes_of(triples * scales, normal / scales)
    assert "x − 0.68 y + 0.1133" in said
    assert "is a multiple of 0.1133" in said


def test_an_edge_loses_the_columns_that_only_blur_it():
    values = np.random.default_rng(0).uniform(0, 50, (6_000, 3))
    values = values[values[:, 0] + values[:, 1] < 60]
    columns = combinations.Columns(list("abc"), values, np.ones(len(values)))
    stated = combinations.of_edge(columns, np.array([-1.03, -0.98, 0.04]))
    assert Edge({"a": 1, "b": 1}, 60, is_lower=False, beyond=0) == stated


def test_the_rows_of_each_part_are_input_rows_also_after_saving(tmp_path):
    rng = np.random.default_rng(0)
    ray, radius = rng.integers(3, size=900), rng.uniform(0.3, 3, 900)
    values = np.column_stack([planted.polar(radius, 2.1 * ray), rng.standard_normal(900)])
    frame = pd.DataFrame(rng.normal(values, 0.04) @ planted.rotation(rng, 3), columns=list("abc"))
    frame.loc[:4, "a"] = np.nan
    picked = np.append(np.arange(900), rng.integers(5, 900, 400))
    off = dict.fromkeys(("embed", "outliers", "density", "overview", "tours"), False)
    result = phystour.analyse(frame.iloc[picked].reset_index(drop=True), **QUICK, **off)
    view = result.views[0]
    assert sentence(view).startswith("The rows form three rays from a common centre")
    assert sorted(np.unique(ray[picked[rows]]).tolist() for rows in view.parts.values()) == [
        [0],
        [1],
        [2],
    ]
    assert [part.rows for part in view.description.parts] == [*map(len, view.parts.values())]
    assert sum(map(len, view.parts.values())) > 1_250
    assert len(view.plot().lines) == 3
    assert set(drawn_figures(result._with(), "views")[0].numbers["part"]) >= {1, 2, 3}
    result.save(tmp_path)
    stored = phystour.open(tmp_path)
    assert stored.summary["views"][0]["shape"] == "rays"
    assert np.array_equal(stored.views[0].parts[2], view.parts[2])


def test_a_ring_in_two_columns_is_measured_in_their_units():
    rng = np.random.default_rng(0)
    ring = planted.polar(rng.normal(5, 0.2, 1_000), rng.uniform(0, 2 * np.pi, 1_000))
    frame = pd.DataFrame({"x": ring[:, 0] + 20, "y": ring[:, 1] - 3, "z": rng.normal(size=1_000)})
    said = sentence(phystour.analyse(frame, **QUICK).views[0])
    radius, scatter = re.search(r"radius ([\d.]+) .* by ([\d.]+)% of its radius", said).groups()
    assert (float(radius), float(scatter)) == (pytest.approx(5, abs=0.03), 4)
    assert "x = 20" in said
    assert "y = −3" in said


def test_groups_say_how_many_rows_can_be_told_apart():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((2_000, 3)), columns=list("abc"))
    frame["kind"] = np.where(rng.random(2_000) < 0.2, "rare", "usual")
    frame["a"] += 2 * (frame["kind"] == "rare")
    [view] = phystour.analyse(frame, group="kind", **QUICK | {"pursue": {"indexes": ["lda"]}}).views
    # Gaussians 2σ apart are told apart in Φ(1) = 84% of cases.
    assert view.told_apart == [pytest.approx(0.84, abs=0.06), 0.5]
    assert "against 50% by guessing" in sentence(view)
    assert "index" not in sentence(view)


@pytest.mark.parametrize(
    ("p_value", "is_bound", "text"),
    [
        (0.024, False, "p = 0.024"),
        (0.0034, False, "p = 0.003"),
        (0.0034, True, "p < 0.004"),
        (3.2e-12, False, "p = 3 × 10⁻¹²"),
        (1e-12, True, "p < 10⁻¹²"),
    ],
)
def test_small_p_values_have_one_digit(p_value, is_bound, text):
    assert p_value_text(p_value, is_bound) == text


def test_the_radii_of_gw170817_scatter_more_at_larger_mass(shared_data):
    frame = pd.read_csv(shared_data / "published" / "samples.csv")
    view = phystour.analyse(frame, clusters=False).views[0]
    assert sentence(view).startswith("The scatter of R1 − R2 grows with m1")
    gap, (narrow, wide) = frame.R1 - frame.R2, view.description.funnel.scatters
    assert narrow == pytest.approx(gap[frame.m1 < frame.m1.quantile(0.1)].std(), rel=0.15)
    assert wide == pytest.approx(gap[frame.m1 > frame.m1.quantile(0.9)].std(), rel=0.15)


def test_the_black_holes_lie_along_a_curve_on_the_sky(shared_data):
    source = shared_data / "published" / "posterior_samples.csv"
    view = phystour.analyse(source, columns={"use": ["ra", "dec"]}, **QUICK).views[0]
    assert sentence(view).startswith("The rows lie along a thin curve")


def test_the_rays_of_pdfsense_belong_to_kinds_of_experiment(shared_data):
    view = phystour.analyse(
        shared_data / "published" / "pdfsense.rda",
        kind="residuals",
        columns={"use": ["X1:X56"]},
        group={"column": "Type", "names": {1: "deep inelastic", 2: "vector boson", 5: "jets"}},
        prepare={"scale": "none", "components": 6, "rescale": "range"},
        **QUICK | {"pursue": {"indexes": ["entropy"], "views": 1}},
    ).views[0]
    assert view.shape == "rays"
    assert {part.group for part in view.description.parts} >= {"deep inelastic", "jets"}

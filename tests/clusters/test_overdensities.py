"""Compact overdensities, on simulated fields."""

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.present.figures.clusters import draw
from phystour.projection.tours.tour import Tours

CENTRE = {"b": 0.8, "d": -0.5, "e": 0.3}


def field(seed, rows=4_000):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 5)), columns=[*"abcde"])


def with_clump(frame, centre=CENTRE, first=0):
    rows = np.random.default_rng(first).normal([*centre.values()], 0.04, (120, len(centre)))
    frame.loc[first : first + 119, [*centre]] = rows
    return frame


@pytest.fixture(scope="module")
def planted():
    frame = with_clump(field(1)).assign(source_id=np.arange(4_000) * 7 + 10**12)
    return frame, phystour.analyse(frame, pursue=False, embed=False)


def test_a_clump_is_found_in_its_own_columns(planted):
    frame, result = planted
    _, clump = result.clusters
    assert clump.centre == pytest.approx(CENTRE, abs=0.02)
    assert clump.widths == pytest.approx(dict.fromkeys(CENTRE, 0.04), rel=0.25)
    assert clump.rows == pytest.approx(120, abs=8)
    assert (result.clusters.labels[:120] == 2).mean() > 0.95
    assert (result.clusters.predict(frame) == result.clusters.labels).all()
    assert result.clusters.predict_proba(frame).sum(axis=1) == pytest.approx(1)
    first = result.summary["findings"][0]
    assert (first["kind"], {*first["columns"]}) == ("clusters", {*CENTRE})


def test_members_are_listed_with_their_identifiers(planted):
    frame, result = planted
    members = result._with("clusters").table("clusters", "members")
    assert len(members) == result.clusters[1].rows
    assert members["probability"].between(0.5, 1).all()
    assert [*members["source_id"]] == [*frame["source_id"][members["row"] - 1]]


def test_the_figure_and_the_tour_show_it(planted):
    _, result = planted
    analysis, clump = result._with("tours"), result.clusters[1]
    (figure,) = draw(analysis)
    assert len(figure.numbers) == clump.rows
    assert result.clusters.plot().get_xlabel() == clump.columns[0]
    tour = analysis.result("tours", Tours).tours[0]
    end = analysis.preparation.in_columns(tour.space @ tour.planes[-1])
    shown = np.array(analysis.dataset.columns)[np.linalg.norm(end, axis=1) > 1e-6]
    assert {*shown} == {*clump.columns[:2]}


def test_two_clumps_in_different_columns_are_both_found():
    frame = with_clump(with_clump(field(2)), {"a": -1.0, "c": 1.2}, first=500)
    found = phystour.analyse(frame).clusters
    assert sorted(sorted(one.columns) for one in found) == [[], [*"ac"], [*"bde"]]


@pytest.mark.parametrize(
    "made",
    [
        np.exp,
        lambda frame: frame.round(1),
        lambda frame: frame.div(frame.pop("a"), axis=0),
        lambda frame: frame.assign(b=np.sin(3 * frame.a) + frame.b / 50),
        lambda frame: frame.assign(a=frame.a.mask(frame.e > 2, 0), b=frame.b.mask(frame.e > 2, 0)),
    ],
    ids=["skewed", "rounded", "heavy-tailed", "curved", "default values"],
)
def test_a_smooth_field_has_none(made):
    assert not any(one.significance for one in phystour.analyse(made(field(3))).clusters)


def test_a_posterior_is_not_searched():
    assert len(phystour.analyse(with_clump(field(1)), kind="posterior").clusters) == 1

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.present.sentences.views import describe
from phystour.projection.statement import formula
from phystour.projection.tours.geodesic import principal_angles
from phystour.projection.tours.tour import Tours
from phystour.projection.views import Views
from phystour.simulate.planted import planted
from staged import drawn_figures, run_stage


def reported(frame, indexes=("entropy",), count=1, preparation=None, **options):
    search = {"indexes": indexes, "views": count, "effort": 0.5}
    results = run_stage("views", search, frame, preparation, relations=True, **options)
    return results.result("views", Views), results


def ring_table():
    table, plane = planted("pipe", 800, 5, np.random.default_rng(0))
    return pd.DataFrame(table, columns=list("abcde")), table @ plane


def test_a_view_is_stated_in_the_inputs_own_units():
    frame, ring = ring_table()
    frame = frame.assign(a=1e-27 * frame.a, b=1.1e9 + 0.01 * frame.b, c=np.exp(frame.c))
    frame["sum"] = frame.d + frame.e
    stored, results = reported(frame, ("entropy", "holes"), columns={"log": ["c"]})
    view, twin = stored.views
    columns = frame.assign(c=np.log(frame.c))[list(view.basis)]
    xy = (columns - columns.mean()).to_numpy() @ np.array(list(view.basis.values()))
    assert np.degrees(principal_angles(xy, ring)).max() < 3
    assert phystour.score(xy, "entropy") == pytest.approx(view.value, abs=1e-3)
    assert view.transforms == ["c is its natural logarithm"]
    assert len(stored.set_aside) == 1
    assert view.significant
    assert not view.is_pair
    assert view.best_pair.value < view.value / 2
    assert twin.same_as == view.name
    assert view.scores["holes"] == pytest.approx(twin.value, abs=0.01)
    [finding] = describe(stored)
    assert finding.sentence.startswith("The rows lie on a ring of radius 1.4")
    assert finding.figure in [captioned.entry.name for captioned in drawn_figures(results, "views")]


def test_a_view_that_is_only_a_pair_of_axes_says_so():
    frame, ring = ring_table()
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(800, 5)), columns=frame.columns)
    frame[["b", "d"]] = ring
    stored, _ = reported(frame)
    assert stored.views[0].best_pair.axes == ["b", "d"]
    assert "A corner plot shows it too." in describe(stored)[0].sentence


def test_a_view_that_fails_is_no_finding():
    frame = pd.DataFrame(np.random.default_rng(0).random((600, 5)), columns=list("abcde"))
    stored, _ = reported(frame, count=2)
    assert describe(stored) == []
    assert "nothing beyond the single columns and their correlations" in stored.views[0].verdict


@pytest.mark.parametrize(("group", "tested"), [("side", True), ("a > 0", False)])
def test_groups_cut_from_the_columns_get_no_p_value(group, tested):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 4)), columns=list("abcd"))
    frame["side"] = np.where(frame.a > 0, "right", "left")
    [view] = reported(frame, ("overlap",), group=group)[0].views
    assert (view.p_value is not None) == tested
    assert "a" in list(view.drivers)[:2]


def test_groups_are_driven_only_by_the_columns_in_which_they_differ():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 6)), columns=list("abcdef"))
    run = np.arange(900) % 3
    frame = frame.assign(c=frame.c + 2 * (run == 1), run=np.array(list("xyz"))[run])
    [finding] = describe(reported(frame, ("lda",), group="run")[0])
    assert "differ mainly in c (" in finding.sentence
    frame["e"] += 2 * (run == 2)
    [view] = reported(frame, ("lda",), group="run")[0].views
    assert [view.drivers[name] for name in "ce"] == pytest.approx([0.5, 0.5], abs=0.1)


def test_every_kind_of_tour_is_made_and_the_guided_one_ends_on_the_view():
    kinds = ["grand", "guided", "little", "local", "radial", "planned"]
    given = {"mine": {"a": (1, 0), "b": (0, 2)}, "other": {"c": (1, 1), "d": (0, 1)}}
    tours = {"kinds": kinds, "slice": 0.1, "edges": [(1, 3)]}
    stored, results = reported(ring_table()[0], planes=given, tours=tours)
    made = results.result("tours", Tours).tours
    assert [tour.kind for tour in made] == [*kinds, "grand"]
    assert made[1].space @ made[1].planes[-1] == pytest.approx(stored.views[0].prepared_basis)
    assert made[1].index_values[-1] == pytest.approx(stored.views[0].value)
    assert results.table("tours", "edges").to_numpy().tolist() == [[0, 2]]
    mine = drawn_figures(results, "planes")[0].numbers
    assert mine.v.to_numpy() == pytest.approx(
        2 * (results.dataset.values.b - results.dataset.values.b.mean()).to_numpy()
    )


def test_terms_that_cancel_keep_the_digits_they_need():
    independent, locked = np.eye(2), np.array([[1, 0.999999], [0.999999, 1]])
    direction = np.array([-1234.5678, 1234.1111])
    assert formula(["a", "b"], direction / 1e3, independent) == "−1.23 a + 1.23 b"
    assert formula(["a", "b"], direction, locked) == "−1234.57 a + 1234.11 b"


def test_a_light_group_is_drawn_and_compared():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40_500, 3)), columns=list("abc"))
    signal = frame.index >= 40_000
    frame = frame.assign(a=frame.a + 8 * signal, kind=np.where(signal, "signal", "background"))
    frame["weight"] = np.where(signal, 1e-4, 1.0)
    stored, results = reported(frame, ("overlap",), group="kind")
    assert signal[results.sample.rows].sum() > 400
    assert "a" in stored.views[0].best_pair.axes
    assert stored.views[0].best_pair.value > 0.9


def test_a_whitened_axis_does_not_pass_for_a_column():
    frame, ring = ring_table()
    frame[["b", "d"]] = ring
    [view] = reported(frame, preparation={"rescale": "whiten"})[0].views
    assert all(axis.endswith("(whitened)") for axis in view.best_pair.axes)
    assert not view.is_pair

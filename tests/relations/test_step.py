import re

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from phystour.present.labelled_relations import labelled_relations
from phystour.present.sentences.relations import describe
from phystour.relations.relation import Relations
from phystour.settings.relations import RelationsSettings
from staged import drawn_figures, run_stage, table


def run(frame, settings=None, **options):
    results = run_stage("relations", settings or RelationsSettings(), frame, **options)
    return results, results.optional("relations", Relations)


def test_only_tight_relations_set_a_column_aside():
    a, b, c, d = np.random.default_rng(0).standard_normal((4, 500))
    frame = pd.DataFrame({"a": a, "b": b, "tight": a + 0.1 * c, "loose": b + 0.25 * d})
    found = run(frame)[1]
    assert [relation.target for relation in found.relations] == ["tight", "loose"]
    assert list(found.set_aside) == ["tight"]
    assert "linear law in a with held-out R² = 0.99" in found.set_aside["tight"]


def test_every_form_is_stored_told_and_drawn_under_awkward_names():
    a, b, c, noise = np.random.default_rng(0).standard_normal((4, 300))
    columns = {"a $x_": a, "</script>{": b, "é/%": a - b / 3, "c": c, "e^c": np.exp(c)}
    frame = pd.DataFrame(columns | {"arch": 0.1 * noise - (c - 0.2) ** 2})
    results, found = run(frame)
    assert {relation.target for relation in found.relations} == {"é/%", "e^c", "arch"}
    for relation in found.relations:
        assert np.std(relation.predict(frame) - frame[relation.target]) < 0.11
    findings = describe(found)
    assert findings[-1].sentence.startswith("arch follows an arch in c")
    names = [captioned.entry.name for captioned in drawn_figures(results, "relations")]
    assert names == [finding.figure for finding in findings]


def test_labels_reach_the_latex_but_not_the_stored_relations():
    a, b, noise = np.random.default_rng(0).lognormal(0, 0.3, (3, 200))
    frame = pd.DataFrame({"a": a, "b": b, "y": a**2 * b * noise**0.05})
    unlabelled = run(frame)[0]
    plain = labelled_relations(unlabelled).relations[0]
    columns = {"labels": {"a": r"$\Omega h^2$"}, "units": {"a": "km"}}
    labelled = run(frame, columns=columns)[0]
    (law,) = labelled_relations(labelled).relations
    assert labelled.output("relations").result == unlabelled.output("relations").result
    assert r"\left(\Omega h^2\right)" in law.latex
    assert r"\Omega" in law.alternatives[0].latex
    assert r"\mathrm{a}" in plain.latex


def test_a_periodic_column_is_unwrapped_first():
    x, noise = np.random.default_rng(0).standard_normal((2, 400))
    frame = pd.DataFrame({"x": x, "angle": (20 * x + noise) % 360})
    options = {"columns": {"periodic": {"angle": 360}}}
    found = run(frame, **options)[1]
    (law,) = found.relations
    assert (law.form, law.terms["x"]) == ("linear", pytest.approx(20, abs=0.2))
    assert "angle modulo 360" in describe(found)[0].sentence
    as_a_term = frame[["angle", "x"]]
    assert "angle wrapped into [" in describe(run(as_a_term, **options)[1])[0].sentence
    off_the_boundary = as_a_term.assign(angle=180 + 20 * x + noise)
    assert "wrapped" not in describe(run(off_the_boundary, **options)[1])[0].sentence


def test_two_angles_that_go_round_together_keep_their_slope_and_scatter():
    rng = np.random.default_rng(0)
    a = np.degrees(rng.vonmises(1, 0.5, 2000)) % 360
    frame = pd.DataFrame({"a": a, "b": (100 - a + 3 * rng.standard_normal(2000)) % 360})
    circles = {"periodic": {"a": 360, "b": 360}}
    (law,) = run(frame, columns=circles)[1].relations
    assert law.terms["a"] == pytest.approx(-1, abs=0.003)
    assert law.scatter == pytest.approx(3, rel=0.1)
    assert np.sqrt(np.mean(law.residual(frame) ** 2)) == pytest.approx(law.scatter, rel=0.01)
    a = rng.uniform(0, 720, 2000)
    twice_round = pd.DataFrame({"a": a, "b": (a + rng.standard_normal(2000)) % 360})
    (finding,) = describe(run(twice_round, columns={"periodic": {"b": 360}})[1])
    assert re.search(r"b ≈ a \(mod 360\) \(scatter (1|0.99),", finding.sentence)
    faster = twice_round.assign(b=(1.3 * a + rng.standard_normal(2000)) % 360)
    (finding,) = describe(run(faster, columns={"periodic": {"b": 360}})[1])
    assert "b follows a round its whole period" in finding.sentence


def test_a_curve_is_named_for_what_most_rows_do():
    rng = np.random.default_rng(0)
    x, noise = rng.standard_normal((2, 1000))
    turn, mode = rng.uniform(0, 360, 1000), 30 * rng.integers(2, size=1000)

    def told(a, b, **options):
        return describe(run(pd.DataFrame({"a": a, "b": b}), **options)[1])[0].sentence

    assert "rising curve" in told(x, np.tanh(2 * x) + 0.02 * noise)
    assert "winding curve" in told(mode + x, mode - x + 0.1 * noise)
    assert "arch" not in told(x, np.where(turn < 30, -999, 2 * x + 0.05 * noise))
    assert "straight line" in told(x, np.where(turn < 2, 20, 2 * x + 0.2 * noise))


def test_many_near_copies_make_one_finding():
    values = np.random.default_rng(0).standard_normal((300, 16))
    values[:, 1::2] = 0.1 * values[:, 1::2] - values[:, ::2]
    found = run(table(values))[1]
    assert len(found.set_aside) == 8
    (finding,) = describe(found)
    assert "near copies" in finding.sentence
    assert "Of 8 relations" in found.notes[0]


def test_one_column_is_skipped_with_a_note():
    found = run(table(np.random.default_rng(0).random((25, 1))))[1]
    assert (found.relations, len(found.notes)) == ([], 1)


def test_a_question_names_its_columns_once():
    settings = RelationsSettings(ask=[{"target": "y", "from": ["a", "b"]}])
    assert settings.columns_named() == ["y", "a", "b"]
    with pytest.raises(ValidationError, match="twice"):
        RelationsSettings(ask=[{"target": "y", "from": ["y"]}])


@pytest.mark.parametrize(
    ("shift", "slope", "noise", "related"),
    [
        ((5, 5), 0, 1, False),
        ((9, 9), 1, 1.2, False),
        ((5, 0), 1, 0.7, False),
        ((5, 5), 1, 0.1, True),
    ],
    ids=["two blobs", "mere correlations on one line", "a zigzag", "one law in both"],
)
def test_a_relation_must_hold_within_the_sources(tmp_path, shift, slope, noise, related):
    rng = np.random.default_rng(0)
    paths = [str(tmp_path / f"{name}.csv") for name in "abc"]
    for number, path in enumerate(paths):
        x = rng.standard_normal(500)
        values = np.column_stack([x, rng.normal(slope * x, noise)])
        table(values + number * np.array(shift)).to_csv(path, index=False)
    assert bool(run(paths)[1].relations) == related

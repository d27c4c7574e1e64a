"""What leads: degeneracies before definitions, and each phenomenon once."""

import re

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.present.merging import merged
from phystour.present.naming import named
from phystour.present.ranking import ranked
from phystour.present.sentences.finding import Finding
from phystour.read.columns.formulas import evaluate
from phystour.relations.relation import Relations

QUICK = {"pursue": False, "clusters": False, "density": False, "outliers": False}


def analyse(source, **keys):
    return phystour.analyse(source, **QUICK | {"constraints": False} | keys)


def told(result):
    return [finding for finding in result.findings if finding.kind == "relation"]


def defined(result):
    return {relation.target for relation in result.relations if relation.definition}


def cosmology(seed, exponent=-3.0, scatter=0.004, rows=2000):
    """Simulated: `matter` follows `h` to the given power, and is defined by a sum of products."""
    normal = np.random.default_rng(seed).standard_normal((5, rows))
    h, baryons = 0.7 * np.exp(0.015 * normal[0]), 0.022 * np.exp(0.01 * normal[1])
    matter = 0.3 * (h / 0.7) ** exponent * np.exp(scatter * normal[2])
    cold = matter * h**2 - baryons
    angle = cold**0.12 * baryons**-0.05 * h**0.19
    sampled = {"baryons": baryons, "cold": cold, "angle": angle, "tilt": normal[3]}
    return pd.DataFrame(sampled | {"h": h, "matter": matter, "percent": 100 * h})


@pytest.mark.parametrize("seed", range(2))
def test_a_degeneracy_is_found_behind_the_definitions(seed):
    roles = dict.fromkeys(["h", "matter", "percent"], "derived")
    result = analyse(cosmology(seed), kind="posterior", columns={"roles": roles})
    assert defined(result) == set(roles)
    finding = told(result)[0]
    assert finding.columns[:2] == ("matter", "h")
    law = result.relations[0]
    assert (law.form, law.terms["h"]) == ("power", pytest.approx(-3, abs=0.03))
    assert law.degeneracy.formula in finding.sentence
    assert law.degeneracy.standard_deviation == pytest.approx(0.3 * 0.004, rel=0.1)


def test_definitions_are_recognised_where_the_file_names_none():
    result = analyse(cosmology(0).drop(columns="angle"), kind="posterior")
    assert len(defined(result)) == 2
    (finding,) = told(result)
    assert {"h", "matter"} <= set(finding.columns)
    assert re.search(r"matter ≈ [\d.]+ \(h/0.7\)\^-(3|2\.99)", finding.sentence)


def test_a_tight_degeneracy_of_sampled_parameters_is_no_definition():
    a, b, noise = np.random.default_rng(0).standard_normal((3, 1000))
    result = analyse(pd.DataFrame({"a": a, "b": b, "c": a - b + 0.004 * noise}), kind="posterior")
    assert (defined(result), len(told(result))) == (set(), 1)


def test_a_derived_column_that_only_follows_its_inputs_is_no_finding():
    a, b, c = np.random.default_rng(0).lognormal(0, [[0.3], [0.05], [0.3]], (3, 1000))
    frame = pd.DataFrame({"a": a, "b": b, "c": c})
    result = analyse(frame, kind="posterior", derive={"x": "a * b", "y": "a * (1 + b * b)"})
    assert (defined(result), told(result)) == ({"x", "y"}, [])
    assert set(result._with().result("relations", Relations).set_aside) == {"x", "y"}


def test_derived_columns_without_their_inputs_are_plain_parameters():
    frame = cosmology(0)[["tilt", "h", "matter"]]
    result = analyse(frame, kind="posterior", columns={"roles": {"h": "derived", "m*": "derived"}})
    assert (defined(result), told(result)[0].columns) == (set(), ("matter", "h"))


@pytest.mark.parametrize(
    ("kind", "correlation", "count"),
    [("posterior", 0.85, 1), ("posterior", 0.6, 0), ("table", 0.85, 0)],
)
def test_a_moderate_correlation_is_a_degeneracy_only_in_a_posterior(kind, correlation, count):
    a, b, c = np.random.default_rng(0).standard_normal((3, 1000))
    frame = pd.DataFrame({"a": a, "b": correlation * a + (1 - correlation**2) ** 0.5 * b, "c": c})
    assert len(told(analyse(frame, kind=kind))) == count


def test_in_a_plain_table_an_exact_law_is_a_finding_but_a_change_of_unit_is_not():
    axis, other = np.random.default_rng(0).lognormal(size=(2, 200))
    frame = pd.DataFrame({"axis": axis, "other": other, "period": axis**1.5, "km": 1.5e8 * axis})
    result = analyse(frame.assign(logarithm=np.log10(other)))
    assert len(defined(result)) == 2
    assert [finding.columns for finding in told(result)] == [("period", "axis")]


def test_a_relation_of_pooled_runs_holds_in_each():
    def run(seed, slope):
        a, b = np.random.default_rng(seed).standard_normal((2, 1000))
        return pd.DataFrame({"a": a, "b": a + 0.1 * b} if slope else {"a": a / 20, "b": b / 20})

    assert told(analyse({"x": run(0, 1), "y": run(1, 1)}, kind="posterior"))
    assert not told(analyse({"x": run(0, 1), "y": run(1, 0)}, kind="posterior"))


def test_only_the_tension_says_that_runs_differ():
    normal = np.random.default_rng(0).standard_normal((2, 500, 2))
    runs = {name: pd.DataFrame(normal[at] + 7 * at).add_prefix("p") for at, name in enumerate("AB")}
    findings = phystour.analyse(runs, kind="posterior", pursue={"indexes": ["lda"]}).findings
    assert [finding.kind for finding in findings] == ["tension"]
    assert findings[0].plot().has_data()


def test_derive_evaluates_each_expression_to_the_stated_scatter():
    rng = np.random.default_rng(0)
    (a, b), (t, mag, turn, noise) = rng.lognormal(0, 0.3, (2, 400)), rng.normal(size=(4, 400))
    columns = {"a b": a, "in": b, "t": 1e9 + t, "mag": 20 + mag, "angle": (20 * turn) % 360}
    frame = pd.DataFrame(columns).assign(
        power=-3e-12 * a**2.5 / b * np.exp(0.02 * noise),
        line=4 - 2 * t + 0.05 * rng.permutation(noise),
        flux=3631 * 10 ** (-0.4 * (20 + mag)),
        turn=turn + 0.03 * rng.permutation(noise),
        arch=np.cos(t),
    )
    laws = list(analyse(frame, columns={"periodic": {"angle": 360}}).relations)
    assert {law.target for law in laws if law.expression} == {"power", "line", "flux", "turn"}
    assert [law.target for law in laws if law.expression is None] == ["arch"]
    for law in (law for law in laws if law.expression):
        target, value = frame[law.target], evaluate(law.expression, dict(frame.items()))
        residual = np.log(target / value) if law.in_logarithms else target - value
        assert np.sqrt(np.mean(residual**2)) == pytest.approx(law.scatter, rel=1e-3, abs=1e-9)


def finding(kind, columns, strength=0.95):
    return Finding(kind, f"{kind} of {columns}.", None, strength, columns=tuple(columns))


def test_one_phenomenon_is_one_finding():
    found = [
        *(finding("relation", "ab"), finding("view", "ba", 0.0), finding("modes", "a")),
        finding("modes", "b"),
        *(finding("clusters", "cd"), finding("modes", "c"), finding("mixture", "c")),
        *(finding("view", "abe"), finding("modes", "e"), finding("view", "ae", 0.0)),
    ]
    assert [one.sentence for one in merged(found)] == [
        f"relation of ab. modes of a. The histogram of {named('b')} has several peaks too.",
        "clusters of cd. modes of c. mixture of c.",
        *(one.sentence for one in found[-3:]),
    ]


@pytest.mark.parametrize(
    ("kind", "peaked", "joins"),
    [
        *(("modes", peaked, False) for peaked in ("z", "a", "zn")),
        ("modes", "az", True),
        ("clusters", "zn", False),
        ("clusters", "az", True),
    ],
)
def test_peaks_join_a_relation_only_if_both_of_its_sides_have_them(kind, peaked, joins):
    guests = [finding(kind, columns) for columns in (peaked if kind == "modes" else [peaked])]
    found = [finding("relation", "azn", 1.0), *guests]
    assert len(merged(found)) == (1 if joins else len(found))


def test_runs_lead_and_nuisance_parameters_come_last():
    found = [
        *(finding("relation", "mn", 1.0), finding("outliers", "a", 0.1)),
        *(finding("relation", "ab"), finding("shift", "a"), finding("tension", "ab", 0.6)),
    ]
    assert ranked(found, "posterior", ["m", "n"]) == [found[at] for at in (4, 3, 2, 1, 0)]


@pytest.mark.parametrize(
    ("file", "columns", "term"),
    [
        ("../known/chains/Planck18TTTEEE_1.txt", ("omegam", "H0"), -2.94),
        ("formats/cobaya/DES_shear.1.txt", ("sigma8", "omegam"), -0.54),
        ("formats/montepython/2019-01-24_200000__1.txt", ("tau_reio", "A_s"), 0.5),
        ("published/samples.csv", ("m2", "m1"), -0.965),
    ],
)
def test_published_degeneracies_lead(shared_data, require, file, columns, term):
    require((shared_data / file).exists(), "the chains in ../shared")
    result = analyse(shared_data / file)
    (lead,) = [
        one
        for one in list(result.findings)[:3]
        if one.formula and {*columns} <= {*one.columns} and one.columns[0] == columns[0]
    ]
    (law,) = [
        one for one in result.relations if one.degeneracy and one.degeneracy.formula == lead.formula
    ]
    assert list(law.terms.values()) == pytest.approx([term], abs=0.02)


def test_a_definition_is_not_offered_as_a_closer_law(shared_data):
    result = analyse(shared_data / "formats/montepython/2019-01-24_200000__1.txt")
    [degeneracy] = (one for one in result.relations if one.target == "tau_reio")
    assert any(other.target == "z_reio" for other in degeneracy.alternatives)
    assert not any("z_reio ≈" in finding.sentence for finding in result.findings)


def test_gw170817s_mass_ratio_is_degenerate_with_its_spin(shared_data):
    file = shared_data / "formats/gwtc/GW170817_GWTC-1.hdf5"
    result = analyse(file, table="IMRPhenomPv2NRT_highSpin_posterior")
    assert ("chi_eff", "q") in [finding.columns for finding in told(result)]


def test_the_best_constrained_combination_is_not_told_again_as_a_relation():
    rng = np.random.default_rng(0)
    prior = pd.DataFrame(rng.lognormal(0, 0.3, (4000, 3)), columns=list("abc"))
    frame = prior[:2000].assign(c=lambda one: rng.lognormal(0, 0.01, 2000) / one.a / one.b)
    assert len(told(analyse(frame, kind="posterior"))) == 1
    result = analyse(frame, kind="posterior", prior=prior, constraints=True)
    assert [finding.kind for finding in result.findings] == ["constrained"]
    assert len(result.relations) == 1

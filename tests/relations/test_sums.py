import numpy as np
import pandas as pd
import pytest

import feynman
import phystour
from phystour import find_relations
from phystour.present.sentences.relations import describe
from phystour.read.columns.formulas import evaluate
from phystour.relations.relation import Relations
from phystour.relations.sums import finder
from phystour.settings.relations import RelationsSettings
from staged import drawn_figures, run_stage, table

TURN = 2 * np.pi


def simulated(formula, noise=0.0, rows=500, **ranges):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.uniform(*ends, rows) for name, ends in ranges.items()})
    y = evaluate(formula, dict(frame.items()))
    return frame.assign(y=rng.normal(y, noise * y.std()))


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize(
    ("expression", "ranges"),
    [
        ("sqrt(a**2 + b**2)", {"a": (-3, 3), "b": (0, 4)}),
        ("1 / (1 / a + 1 / b)", {"a": (10, 900), "b": (10, 900), "unused": (1, 2)}),
        ("a * cos(tilt)", {"a": (0, 1), "tilt": (0, np.pi)}),
        ("(s + t * q) / (1 + q)", {"s": (-1, 1), "t": (-1, 1), "q": (0.1, 1)}),
        ("(a - 2 * b) % 360.0", {"a": (0, 360), "b": (0, 360), "unused": (0, 360)}),
    ],
)
def test_a_formula_comes_back_as_it_was_written(expression, ranges, noise):
    (law,) = find_relations(simulated(expression, noise, **ranges))
    assert (law.target, law.form, law.expression) == ("y", "sum", expression)
    assert law.exact == (noise == 0)


def test_exponents_are_fractions_only_where_the_data_allow():
    rng = np.random.default_rng(0)
    a, b, noise = rng.lognormal(0, [[0.5], [0.5], [0.02]], (3, 500))

    def found(y):
        return find_relations(pd.DataFrame({"a": a, "b": b, "y": y}))[0]

    assert found(a ** (1 / 3) / b).formula == "y = a^(1/3) / b"
    snapped = found(3 * a**1.5 / b**2 * noise)
    assert snapped.formula == "y ≈ 3 a^1.5 b^-2"
    assert 0 < abs(snapped.terms["a"] - 1.5) < 3 * snapped.errors["a"]
    assert "Left free, the exponents are 1." in describe(Relations([snapped], {}, []))[0].sentence
    assert float(found(a**1.47 / b**2 * noise).rounded.terms["a"]) == pytest.approx(1.47, abs=0.005)


def test_a_noisy_power_law_is_not_solved_for_one_of_its_factors():
    rng = np.random.default_rng(0)
    m, k = rng.uniform(1, 5, 1500), rng.lognormal(0, 0.5, 1500)
    y = 3 * k**1.5 / m ** (1 / 3) * rng.lognormal(0, 0.03, 1500)
    (law,) = find_relations(pd.DataFrame({"y": y, "k": k, "m": m}))
    assert (law.target, law.form) == ("y", "power")


def test_a_product_is_found_though_noise_carries_it_below_zero():
    frame = simulated("a**3 / b**2", 0.02, a=(1, 9), b=(1, 9))
    assert frame.y.min() < 0
    (law,) = find_relations(frame)
    assert (law.formula, law.terms) == ("y ≈ a^3 / b^2", {"a": 3, "b": -2})


@pytest.mark.parametrize("noise", [0, 0.001])
@pytest.mark.parametrize("formula", ["a * tanh(b * c)", "arctan(a / b) + log(c + a)"])
def test_an_approximation_is_not_stated_as_a_formula(formula, noise):
    frame = simulated(formula, noise, a=(1, 3), b=(0.3, 2), c=(0.3, 2))
    assert not any(law.sum for law in find_relations(frame))


def test_a_bend_within_noise_stays_a_curve_and_names_its_polynomial():
    (curve,) = find_relations(simulated("x**2", 0.1, x=(-2, 2)))
    assert (curve.form, curve.alternatives[0].formula) == ("curve", "y ≈ x^2")


def test_unrelated_or_linearly_related_columns_are_not_searched(monkeypatch):
    searches = []
    monkeypatch.setattr(finder, "shortest_sum", lambda *arguments: searches.append(arguments))
    rng = np.random.default_rng(0)
    find_relations(table(rng.lognormal(size=(1000, 12))))
    find_relations(table(rng.standard_normal((1000, 8)) @ rng.standard_normal((8, 8))))
    assert not searches
    find_relations(simulated("a * b", a=(-1, 1), b=(-1, 1)))
    assert searches


def test_a_question_gets_a_sum_only_if_that_uses_all_of_its_columns():
    frame = simulated("a * b + c", a=(-1, 1), b=(1, 2), c=(0, 1), d=(0, 1))
    for terms in (None, ["a", "b", "c"]):
        assert find_relations(frame, target="y", terms=terms)[0].formula == "y = c + a b"
    assert find_relations(frame, target="y", terms=[*"abcd"])[0].form != "sum"


def test_sums_are_stored_told_drawn_and_derived_again():
    rng = np.random.default_rng(0)
    phi, psi = rng.uniform(-np.pi, np.pi, 400), rng.uniform(0, np.pi, 400)
    frame = pd.DataFrame({"p T": rng.lognormal(size=400), "phi": phi, "psi": psi})
    frame["px"] = frame["p T"] * np.cos(phi) + 0.01 * rng.standard_normal(400)
    frame["phase"] = (2 * psi - phi + 1 + 0.05 * rng.standard_normal(400)) % TURN
    columns = {"periodic": {"phi": TURN, "psi": np.pi, "phase": TURN}}
    results = run_stage("relations", RelationsSettings(), frame, columns=columns)
    found = results.optional("relations", Relations)
    phase, px = found.relations
    assert (phase.terms, px.formula) == ({"phi": -1, "psi": 2}, "px ≈ (p T) cos(phi)")
    assert phase.scatter == pytest.approx(0.05, rel=0.1)
    assert "(mod 2π)" in describe(found)[0].sentence
    assert set(found.set_aside) == {"phase", "px"}
    titles = [one.figure.axes[0].get_title() for one in drawn_figures(results, "relations")]
    assert titles == [f"${law.latex}$" for law in found.relations]
    again = phystour.load(frame, derive={"a": phase.expression, "b": px.expression}).values
    assert np.median(np.abs(again.a - again.phase)) < 0.05
    assert np.sqrt(np.mean((again.b - again.px) ** 2)) == pytest.approx(px.scatter, rel=1e-3)


def test_the_kinematics_of_real_muons_are_found(shared_data):
    muons = phystour.load(shared_data / "formats/root/uproot-Zmumu.root").values
    found = find_relations(muons[["pt1", "eta1", "phi1", "px1", "py1", "pz1"]])
    assert {law.expression for law in found} == {
        "pt1 * cos(phi1)",
        "pt1 * sin(phi1)",
        "pt1 * sinh(eta1)",
    }


@pytest.mark.parametrize(
    ("expression", "recovered"),
    [
        ("1.001 * m / sqrt(1 - 0.999 * v**2)", True),
        ("0.0001 + m / sqrt(1 - v**2)", True),
        ("1.05 * m / sqrt(1 - v**2)", False),
        ("m * (1 + 0.5 * v**2 + 0.4 * v**4)", False),
    ],
)
def test_the_benchmark_takes_no_approximation_for_the_formula(expression, recovered):
    truth, rng = "m / sqrt(1 - v**2)", np.random.default_rng(0)
    points = feynman.outside(truth, {"m": (1, 5), "v": (0.05, 0.1)}, rng)
    assert feynman.is_recovered(expression, truth, points, noise=0.01) == recovered

"""A formula is judged as a reader would judge it: from the characters that are printed."""

import re

import numpy as np
import pandas as pd
import pytest

from cases import simulated
from phystour import find_relations
from phystour.present.sentences.relations import describe, quality
from phystour.read.columns.formulas import evaluate
from phystour.relations.relation import Relations
from phystour.settings.relations import RelationsSettings
from phystour.simulate.planted import planted
from staged import drawn_figures, run_stage, table

LATEX = {r"\left": "", r"\right": "", r"\,": " ", r"\times": "×", r"\approx": "≈", r"^{\circ}": "°"}
FUNCTIONS = {name: getattr(np, name) for name in ("exp", "sqrt", "sin", "cos", "sinh", "cosh")}


def from_latex(latex):
    text = re.sub(r"\\mathrm\{(\w+)\}", r"\1", latex)
    for command, plain in LATEX.items():
        text = text.replace(command, plain)
    text = text.replace("}{", ")/(").replace(r"\dfrac", "").replace("\\", "")
    return text.translate(str.maketrans("{}", "()"))


def evaluated(formula, frame, curve=None):
    """Both sides, by the usual rules of arithmetic. A space between two operands multiplies."""
    target, right = re.split(" [=≈] ", formula)
    code = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", right).replace("×", "*").replace("^", "**")
    code = code.replace("°", f"*{np.pi / 180}")
    names = {name: column.to_numpy() for name, column in frame.items()} | FUNCTIONS | {"ln": np.log}
    if curve:
        names["f"] = lambda x: np.interp(x, curve.combination, curve.values)
    return names[target], eval(re.sub(r"\b10\*\*", "10.0**", code), {"__builtins__": {}}, names)


def assert_true_as_printed(law, frame, formula, weights=None):
    target, predicted = evaluated(formula, frame, law.curve)
    if law.in_logarithms:
        target, predicted = np.log(np.abs(target)), np.log(predicted * np.sign(target))
    scatter = np.sqrt(np.average((target - predicted) ** 2, weights=weights))
    spread = np.sqrt(np.cov(target, aweights=weights, ddof=0))
    float_noise = 4 * np.spacing(np.abs(target).max()) + 1e-11 * spread
    assert scatter == pytest.approx(law.scatter, rel=1e-3, abs=float_noise), formula
    words = quality(law)
    if law.exact:
        parts = int(re.search(r"1 part in ([\d,]+)", words)[1].replace(",", ""))
        assert parts >= 1000
        assert scatter <= 1.01 * spread / parts + float_noise, (formula, words)
    else:
        number, percent = re.search(r"scatter ([\d.e+-]+)(%?)", words).groups()
        stated = float(number) / (100 if percent else 1)
        assert scatter == pytest.approx(stated, rel=0.051, abs=float_noise), (formula, words)


def assert_all_true(laws, frame, weights=None):
    for lead in laws:
        for law in (lead, *lead.alternatives):
            for formula in (law.formula, from_latex(law.latex)):
                assert_true_as_printed(law, frame, formula, weights)
            if law.expression:
                derived = evaluate(law.expression, dict(frame.items()))
                np.testing.assert_allclose(derived, law.as_printed().predict(frame), rtol=1e-6)


def random_law(rng):
    """y follows from up to three columns, which may be nearly collinear or in awkward units."""
    form, rows = rng.choice(["linear", "power"]), int(rng.choice([60, 300]))
    count = int(rng.integers(1, 4))
    normal = rng.standard_normal((rows, count))
    normal[:, 1:] = normal[:, :1] + rng.choice([3, 0.1, 0.01]) * normal[:, 1:]
    terms = rng.choice([-1, 1], count) * rng.uniform(0.5, 3, count)
    if rng.random() < 0.3:
        terms = np.round(2 * terms) / 2
    signal = normal @ terms
    # Far below the least that any one column adds to the others.
    own = np.abs(terms) / np.sqrt(np.diag(np.linalg.inv(np.atleast_2d(np.cov(normal.T)))))
    noise = rng.choice([0, 0, 1e-4, 0.01, 0.05]) * own.min()
    values = np.column_stack([normal, signal + noise * rng.standard_normal(rows)])
    if form == "power":
        values = np.exp(rng.choice([0.3, 0.003]) * values)
        values *= rng.choice([1, 7.3, 1e-27, 2e30], count + 1)
    else:
        units = np.array([(1, 0), (1e-27, 0), (3e12, 0), (1, 412.7), (0.01, 1.1e9)])
        scale, offset = rng.choice(units, count + 1).T
        values = values * scale + offset
    frame = pd.DataFrame(values, columns=[*"abc"[:count], "y"])
    return frame.assign(unused=rng.lognormal(size=rows))


@pytest.mark.parametrize("seed", range(5))
def test_any_law_has_the_scatter_that_it_states_in_text_and_latex(seed):
    rng = np.random.default_rng(seed)
    for _ in range(10):
        frame = random_law(rng)
        weights = rng.uniform(0.2, 1, len(frame)) if rng.random() < 0.3 else None
        found = find_relations(frame, weights)
        assert found
        assert not any("unused" in (law.target, *law.terms) for law in found)
        (asked,) = find_relations(frame, weights, target="y", terms=list(frame)[:-2])
        assert_all_true([*found, asked], frame, weights)
        # Rounding must not buy its honesty with a worse fit.
        best = np.sqrt(np.average(asked.residual(frame) ** 2, weights=weights))
        if not asked.exact:
            assert asked.scatter <= 1.02 * best


SUMS = [
    "a * b + k * c**2",
    "a / sqrt(b**2 + k * c**2)",
    "1 / (1 / a + k * b / c)",
    "a**(2 / 3) * b / (b + c)",
    "a * (b - k * c) * cos(turn)",
    "a * exp(-k * b / c)",
    "a**1.37 + k * b * c",
    "a * b * sin(radians(tilt))",
    "a * ln(b / c)",
]


@pytest.mark.parametrize("shape", SUMS)
def test_any_sum_has_the_scatter_that_it_states_in_text_latex_and_expression(shape):
    rng = np.random.default_rng(SUMS.index(shape))
    frame = pd.DataFrame(rng.uniform(1, 6, (500, 3)), columns=[*"abc"])
    frame = frame.assign(turn=rng.uniform(0, 6, 500), tilt=rng.uniform(0, 180, 500))
    truth = evaluate(shape.replace("k", str(rng.uniform(0.3, 1))), dict(frame.items()))
    noise = (0, 1e-4, 0.003)[SUMS.index(shape) % 3] * rng.standard_normal(500)
    frame["y"] = truth * (1 + noise) if rng.random() < 0.5 else truth + noise * truth.std()
    frame[["a", "y"]] *= rng.choice([1, 7.3, 1e-27, 2e30], 2)
    weights = rng.uniform(0.2, 1, 500) if rng.random() < 0.4 else None
    (law,) = find_relations(frame, weights)
    assert (law.target, law.form) == ("y", "sum")
    assert law.r2 > 0.9999
    assert_all_true([law], frame, weights)


def test_a_curve_and_an_exponential_are_true_as_printed():
    a, t, mag, noise = np.random.default_rng(0).standard_normal((4, 400))
    frame = pd.DataFrame({"a": 1e-27 * a, "t": 1.1e9 + t / 100, "mag": 20 + mag})
    frame = frame.assign(flux=3631 * 10 ** (-0.4 * frame.mag), y=(a - t / 3) ** 2 + 0.01 * noise)
    found = find_relations(frame)
    assert [(law.target, law.exponential) for law in found] == [("flux", True), ("y", False)]
    assert found[1].scatter == pytest.approx(0.01, rel=0.3)
    assert_all_true(found, frame)


def test_the_chirp_mass_of_a_real_posterior_holds_wherever_it_is_printed(shared_data):
    frame = pd.read_csv(shared_data.parent / "cases" / "exact_digits.csv")
    results = run_stage("relations", RelationsSettings(), frame)
    found = results.optional("relations", Relations)
    assert any(law.exact and "mc" in (law.target, *law.terms) for law in found.relations)
    assert_all_true(found.relations, frame)
    told = zip(found.relations, describe(found), drawn_figures(results, "relations"), strict=True)
    for law, finding, captioned in told:
        assert f": {law.formula} ({quality(law)})" in finding.sentence
        assert captioned.entry.caption.startswith(f"{law.formula}: {quality(law)}")
        assert captioned.figure.axes[0].get_title() == f"${law.latex}$"
    (chirp,) = find_relations(frame, target="mc", terms=["mtotal", "af", "mf"])
    with pytest.raises(AssertionError):
        assert_true_as_printed(chirp, frame, "mc = 0.57 mtotal^1.06 af^0.715 mf^-0.06")


@pytest.mark.parametrize(("seed", "noise"), [(0, 0), (1, 0), (2, 0.2)])
def test_a_derived_sum_is_found_whole_and_set_aside(seed, noise):
    rng = np.random.default_rng(seed)
    frame = simulated.derived_sum(rng)
    frame["total"] += noise * rng.standard_normal(len(frame))
    results = run_stage("relations", RelationsSettings(), frame)
    found = results.optional("relations", Relations)
    (law,) = found.relations
    assert law.terms == pytest.approx({"a": 0.2, "c": 2.5, "d": -0.8, "e": 1}, abs=0.03)
    assert list(found.set_aside) == ["total"]
    assert_all_true([law], frame)


@pytest.mark.parametrize("shape", ["pipe", "clusters", "cross", "parabola"])
def test_a_thin_direction_that_holds_a_shape_stays_in_the_search(shape):
    values, plane = planted(shape, 1_000, 6, np.random.default_rng(0))
    others = np.linalg.svd(plane)[0][:, 2:]
    across, along = (values @ plane).T
    frame = table(np.column_stack([along, values @ others]))
    frame["total"] = frame.sum(axis=1) + 0.01 * across
    results = run_stage("relations", RelationsSettings(), frame)
    found = results.optional("relations", Relations)
    assert [len(law.terms) for law in found.relations] == [5]
    assert found.set_aside == {}

import numpy as np
import pandas as pd
import pytest

from phystour import InputError, find_relations


@pytest.fixture
def normal():
    return np.random.default_rng(0).standard_normal((7, 600))


def relations_of(weights=None, **columns):
    return find_relations(pd.DataFrame(columns), weights)


def test_exact_laws_are_written_as_a_physicist_would(normal):
    m1, m2, flux = np.exp(0.3 * normal[:3])
    frame = pd.DataFrame({"m1": m1, "m2": m2, "mag": 25 - 2.5 * np.log10(flux), "flux": flux})
    frame = frame.assign(q=m2 / m1, M=m1 + m2, noise=normal[3], fixed=1.0)
    found = find_relations(frame)
    assert {law.formula for law in found} == {
        "q = m2 / m1",
        "M = m1 + m2",
        "flux = 1e+10 × 10^(-0.4 mag)",
    }
    for law in found:
        assert law.exact
        np.testing.assert_allclose(law.predict(frame), frame[law.target], rtol=1e-9)


def test_huge_values_make_no_law_exact(normal):
    x, z = np.exp(5 * normal[0]), np.exp(0.5 * normal[1])
    assert [law.formula for law in relations_of(x=x, z=z, y=x + z)] == ["y = x + z"]
    (noisy,) = relations_of(x=x, y=x + normal[2])
    assert (noisy.exact, noisy.scatter) == (False, pytest.approx(1, rel=0.1))


def test_exact_laws_are_written_in_the_columns_that_stay(normal):
    m, r = np.exp(0.5 * normal[:2])
    found = relations_of(m=m, r=r, g=m / r**2, rho=m / r**3)
    assert {law.formula for law in found} == {"g = m r^-2", "rho = m r^-3"}


def test_rows_without_weight_do_not_rule_out_a_power_law(normal):
    a, b = np.exp(0.5 * normal[:2])
    counted = np.arange(600) > 4
    (law,) = relations_of(1.0 * counted, a=a, b=b, y=np.where(counted, a**2 * b, -1))
    assert law.formula == "y = a^2 b"


def test_an_idle_term_of_an_exact_law_reads_zero(normal):
    frame = pd.DataFrame({"a": normal[0], "b": normal[1], "y": 2 * normal[0]})
    assert find_relations(frame, target="y", terms=["a", "b"])[0].formula == "y = 2 a + 0 b"


def test_a_power_law_is_recovered_with_its_scatter(normal):
    a, b = np.exp(0.5 * normal[:2])
    (law,) = relations_of(a=a, y=-3 * a**1.5 / b**0.7 * np.exp(0.05 * normal[2]), b=b, c=normal[3])
    assert (law.target, law.form, law.exact) == ("y", "power", False)
    assert law.terms == pytest.approx({"a": 1.5, "b": -0.7}, abs=0.015)
    assert law.constant == pytest.approx(-3, rel=0.01)
    assert law.scatter == pytest.approx(0.05, rel=0.1)
    assert law.errors["a"] == pytest.approx(0.05 / 0.5 / 600**0.5, rel=0.25)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_law_of_five_terms_is_found_whole(normal, noise):
    columns = dict(zip("abcde", normal, strict=False))
    (law,) = relations_of(**columns, y=[1, 1, -1, 1, 1] @ normal[:5] + noise * normal[5])
    assert law.terms == pytest.approx(dict(zip("abcde", [1, 1, -1, 1, 1], strict=True)), abs=0.02)
    assert law.exact == (noise == 0)


def test_a_curve_of_a_combination_has_no_linear_trace(normal):
    a, b, c, noise = normal[:4]
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "y": (b - a / 2) ** 2 + 0.05 * noise})
    (curve,) = find_relations(frame)
    assert (curve.target, curve.form) == ("y", "curve")
    assert curve.terms == pytest.approx({"b": 1, "a": -0.5}, abs=0.01)
    assert np.std(curve.predict(frame) - frame["y"]) < 0.06


def test_units_and_offsets_change_nothing(normal):
    a, t, noise = normal[:3]
    y = 2 * a - t + 0.05 * noise
    (plain,), (odd,) = (
        relations_of(a=a, t=t, y=y),
        relations_of(a=1e-27 * a, t=1.1e9 + t / 100, y=y),
    )
    assert odd.r2 == pytest.approx(plain.r2, abs=1e-6)
    assert odd.terms["a"] * 1e-27 == pytest.approx(plain.terms["a"], rel=1e-5)
    assert "(t - 1100000000)" in odd.formula


def test_weight_three_is_three_copies(normal):
    frame = pd.DataFrame({"x": normal[0], "y": normal[0] + 0.1 * normal[1]})
    counts = np.where(normal[1] * normal[0] > 0, 3, 1)
    (weighted,) = find_relations(frame, counts, weight_kind="counts")
    (copied,) = find_relations(frame.loc[frame.index.repeat(counts)])
    assert weighted.terms == pytest.approx(copied.terms, rel=1e-9)
    assert weighted.terms != pytest.approx(find_relations(frame)[0].terms, abs=0.01)


def test_copies_of_rows_do_not_shrink_the_errors_but_ties_do(normal):
    x, noise = (np.repeat(column[:200], 20) for column in normal[:2])
    frame = pd.DataFrame({"x": x, "y": x + 0.1 * noise})
    chain = find_relations(frame, weight_kind="chain")
    for (law,) in (chain, find_relations(frame.sample(frac=1, random_state=0))):
        assert law.errors["x"] == pytest.approx(0.1 / 200**0.5, rel=0.4)
    x = (4 * normal[0]).round()
    (tied,) = relations_of(x=x, y=x + (0.5 * normal[1]).round())
    assert tied.errors["x"] == pytest.approx(tied.scatter / 4 / 600**0.5, rel=0.25)


def test_a_weak_relation_is_given_only_when_asked_for(normal):
    frame = pd.DataFrame({"x": normal[0], "y": normal[0] + 2 * normal[1], "z": normal[2]})
    assert find_relations(frame) == []
    (asked,) = find_relations(frame, target="y", terms=["x"])
    assert asked.asked
    assert asked.terms["x"] == pytest.approx(1, abs=3 * asked.errors["x"])
    assert list(find_relations(frame, target="y")[0].terms) == ["x"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"y": np.nan}, {}, "'y' has gaps"),
        ({"y": "text"}, {}, "'y' must hold numbers"),
        ({}, {"target": "X"}, "Did you mean 'x'"),
        ({}, {"terms": ["x"]}, "needs a 'target'"),
        ({}, {"weights": [-1] * 600}, "negative"),
        ({"z": 1.0}, {"target": "z"}, "constant"),
        ({"z": lambda frame: 2 * frame.x}, {"target": "y", "terms": ["x", "z"]}, "depend linearly"),
    ],
)
def test_bad_input_names_its_cause(normal, change, options, message):
    frame = pd.DataFrame({"x": normal[0], "y": normal[1]}).assign(**change)
    with pytest.raises(InputError, match=message):
        find_relations(frame, **options)

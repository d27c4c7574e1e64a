import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.core.errors import InputError
from phystour.laws.fit import Points, fit_plane
from phystour.laws.result import Laws


def laws_of(source, **keys):
    return phystour.analyse(source, **keys)._with("laws").result("laws", Laws).laws


def orbits(scatter, rows=600):
    rng = np.random.default_rng(0)
    a, mass = rng.lognormal(0, 1.5, rows), rng.lognormal(0, 0.5, rows)
    period = 365 * a**1.5 * mass**-0.5 * 10 ** rng.normal(0, scatter, rows)
    period[:10] *= 30
    a[100:500] = np.nan
    other = rng.normal(size=(2, rows))
    return pd.DataFrame({"period": period, "a": a, "mass": mass, "u": other[0], "v": other[1]})


def cepheids(rows=400):
    rng = np.random.default_rng(0)
    host, period = rng.integers(4, size=rows), 10 ** rng.uniform(0.5, 2, rows)
    magnitude = 25 + 1.5 * host - 3 * np.log10(period) + rng.normal(0, 0.2, rows)
    names = np.array(["M1", "M2", "N 3", "N4"])[host]
    return pd.DataFrame({"host": names, "m": magnitude, "m_err": 0.15, "period": period})


@pytest.mark.parametrize("orthogonal", [False, True])
def test_errors_on_every_axis_do_not_flatten_the_slope(orthogonal):
    rng, rows, pulls = np.random.default_rng(0), 500, []
    direction = np.array([1, -2]) / 5 if orthogonal else np.array([1, 0])
    for _ in range(60):
        errors = rng.uniform(0.2, 0.6, (rows, 2))
        values = rng.exponential(size=(rows, 1)) * [2, 1] + errors * rng.normal(size=(rows, 2))
        values += rng.normal(0, 0.5, (rows, 1)) * direction
        covariances = errors[:, :, None] ** 2 * np.eye(2)
        points = Points(values, covariances, np.ones(rows), np.zeros(rows, int))
        plane = fit_plane(points, orthogonal)
        pulls.append((plane.slopes[0] - 2) / plane.covariance[0, 0] ** 0.5)
    assert abs(np.mean(pulls)) < 0.5 and 0.7 < np.std(pulls) < 1.4
    assert np.polyfit(values[:, 1], values[:, 0], 1)[0] < 1.85


@pytest.mark.parametrize("scatter", [0, 0.01])
def test_a_power_law_in_a_gappy_column_lists_its_bad_rows(scatter):
    (law,) = laws_of(orbits(scatter), kind="catalogue")
    assert (law.target, law.form, law.rows) == ("period", "power", 200)
    assert law.terms == pytest.approx({"a": 1.5, "mass": -0.5}, abs=0.015)
    assert law.fractions["a"] == "3/2"
    assert sorted(law.bad_rows) == list(range(1, 11))


def test_offsets_and_one_logarithm_are_found_and_can_be_derived():
    frame = cepheids()
    result = phystour.analyse(frame, kind="catalogue")
    law = result.relations[0]
    assert (law.target, law.logarithms, law.offsets_by) == ("m", ["period"], "host")
    assert law.terms["period"] == pytest.approx(-3, abs=0.1)
    assert law.offsets["N4"] - law.offsets["M1"] == pytest.approx(4.5, abs=0.12)
    assert law.intrinsic_scatter == pytest.approx(0.132, abs=0.04)
    derived = phystour.analyse(frame, derive={"fit": law.expression})._with("dataset").dataset
    assert derived.valid_rows(["fit"])[0]["fit"].to_numpy() == pytest.approx(law.predict(frame))


def test_a_law_can_be_asked_for():
    question = {"target": "m", "from": ["period"], "offsets": "host"}
    (law,) = laws_of(cepheids(), kind="table", relations={"ask": [question]})
    assert law.asked and law.terms["period"] == pytest.approx(-3, abs=0.1)
    with pytest.raises(InputError, match="hots"):
        laws_of(cepheids(), relations={"ask": [question | {"offsets": "hots"}]})
    ask = {"ask": [{"target": "a", "from": ["period", "mass"]}]}
    law = phystour.analyse(orbits(0.01), kind="catalogue", relations=ask).relations[0]
    assert law.terms["period"] == pytest.approx(2 / 3, abs=0.01)


def test_independent_columns_clumps_and_bends_obey_no_law():
    rng = np.random.default_rng(0)
    clump, x = 20 * rng.integers(2, size=500), rng.uniform(-1, 3, 500)
    frame = pd.DataFrame(rng.lognormal(size=(500, 4)), columns=[*"abcd"]).assign(
        u=clump + rng.normal(size=500),
        v=clump + rng.normal(size=500),
        x=x,
        y=x**2 + x - 2 + rng.normal(0, 0.1, 500),
    )
    assert laws_of(frame, kind="catalogue") == []
    assert laws_of(cepheids(), kind="table") == []


@pytest.mark.parametrize(
    ("file", "target", "terms", "tolerance"),
    [
        ("FP6dFGS.txt", "logRe_J", {"logsigma": 1.51, "logIe_J": -0.85}, 0.05),
        (
            "open_exoplanet_catalogue.txt",
            "period",
            {"semimajoraxis": 1.5, "hoststar_mass": -0.5},
            0.02,
        ),
    ],
)
def test_published_laws(shared_data, require, file, target, terms, tolerance):
    require((path := shared_data.parent / "known" / file).exists(), file)
    law = laws_of(str(path))[0]
    assert law.target == target and law.terms == pytest.approx(terms, abs=tolerance)


@pytest.mark.parametrize(("stem", "form"), [("mag", "linear"), ("magnetisation", "power")])
def test_no_logarithm_is_taken_of_a_magnitude(stem, form):
    rng = np.random.default_rng(0)
    blue = rng.uniform(5, 13, 300)
    red = rng.lognormal(0, 0.01, 300) * blue**0.95
    table = pd.DataFrame({f"B{stem}": blue, f"R{stem}": red})
    assert [law.form for law in laws_of(table, kind="catalogue")] == [form]


@pytest.mark.parametrize(("name", "written"), [("B-V", "(B-V)"), ("3.6um", "(3.6um)"), ("c", "c")])
def test_a_name_that_reads_as_an_expression_is_bracketed(name, written):
    rng = np.random.default_rng(0)
    colour = rng.normal(size=200)
    table = pd.DataFrame({name: colour, "M": rng.normal(2 * colour + 5, 0.1)})
    [law] = laws_of(table, kind="catalogue")
    assert f" {written} + " in law.formula
    assert ("(" in law.latex) == ("(" in written)


def test_a_label_that_few_rows_have_gives_no_offsets():
    table = cepheids()
    shift = 1.5 * pd.factorize(table.host, sort=True)[0]
    table["m"] -= np.where(table.index < 80, 0.6 * shift, shift)
    [law] = laws_of(table.assign(host=table.host[:80]))
    assert (law.offsets_by, law.rows) == (None, 400)


@pytest.mark.parametrize(("flag", "marks"), [("l_y", ("<", "")), ("ylim", (1, 0))])
def test_upper_limits_do_not_flatten_a_law(flag, marks):
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    y, depth = rng.normal(2 * x, 0.2), rng.uniform(-2, 0, 400)
    table = pd.DataFrame({"x": x, "y": np.maximum(y, depth), flag: np.where(y < depth, *marks)})
    keys = {"kind": "catalogue", "relations": {"ask": [{"target": "y", "from": ["x"]}]}}
    law = laws_of(table, **keys)[0]
    assert (law.rows, law.terms["x"]) == ((y >= depth).sum(), pytest.approx(2, abs=0.04))
    assert laws_of(table, **keys, columns={"missing": False})[0].rows == 400
    assert laws_of(table.assign(**{flag: depth}), **keys)[0].rows == 400
